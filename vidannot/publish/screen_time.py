"""Screen time: for how long a person's face is seen, and with whom."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from vidannot.results import Company, FirstAppearance, Person

Span = tuple[float, float]
Presence = Mapping[str, list[Span]]
"""Who is in one shot and when; with no spans in a photo, or if their face is not seen."""


def union(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def intersection(first: list[Span], second: list[Span]) -> list[Span]:
    """Of two results of `union`."""
    shared, index = [], 0
    for start, end in first:
        while index < len(second) and second[index][1] <= start:
            index += 1
        for other in range(index, bisect_left(second, (end,), index)):
            shared.append((max(start, second[other][0]), min(end, second[other][1])))
    return [(start, end) for start, end in shared if start < end]


def seconds(spans: Iterable[Span]) -> float:
    return round(sum(end - start for start, end in spans), 3)


@dataclass
class _Count:
    seconds: float = 0
    shots: int = 0
    photos: int = 0

    def add(self, other: "_Count") -> None:
        self.seconds = round(self.seconds + other.seconds, 3)
        self.shots += other.shots
        self.photos += other.photos


@dataclass
class _Record:
    first: FirstAppearance
    own: _Count = field(default_factory=_Count)
    company: dict[str, _Count] = field(default_factory=dict)


class Tally:
    """Adds up shots and photos, in order of appearance."""

    def __init__(self) -> None:
        self._records: dict[str, _Record] = {}

    def add_picture(
        self, presence: Presence, input_id: str, photo: str | None = None, start: float = 0
    ) -> None:
        spans = {person: union(times) for person, times in presence.items()}
        shots, photos = (1, 0) if photo is None else (0, 1)
        for person, times in spans.items():
            if person not in self._records:
                time = (times[0][0] if times else start) if photo is None else None
                self._records[person] = _Record(
                    FirstAppearance(input=input_id, time=time, photo=photo)
                )
            self._records[person].own.add(_Count(seconds(times), shots, photos))
        for person, other in permutations(spans, 2):
            together = _Count(seconds(intersection(spans[person], spans[other])), shots, photos)
            self._records[person].company.setdefault(other, _Count()).add(together)

    def people(
        self, names: Mapping[str, Mapping[str, Any]], thumbnails: Mapping[str, str]
    ) -> list[Person]:
        """Most seen first. `names` holds each one's name, and any suggestion, by field."""
        records = self._records
        return [
            Person(
                id=person,
                thumbnail=thumbnails[person],
                first_appearance=records[person].first,
                appears_with=[
                    Company(person=other, **vars(count))
                    for other, count in _ranked(records[person].company)
                ],
                **names[person],
                **vars(own),
            )
            for person, own in _ranked({person: record.own for person, record in records.items()})
        ]


def _ranked(counts: dict[str, _Count]) -> list[tuple[str, _Count]]:
    return sorted(
        counts.items(),
        key=lambda item: (-item[1].seconds, -item[1].photos, -item[1].shots, int(item[0][1:])),
    )
