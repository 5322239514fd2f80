"""Names that captions on screen give to people. A suggestion is no name until it is accepted."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from vidannot.people.assignment import Assignment, Identity
from vidannot.results import Box
from vidannot.scan.observations import Observations, Scan, TrackId
from vidannot.text.lines import Caption, Line, are_alike, letters

ENOUGH, LEAST, PLAIN = 0.95, 0.65, 1.5
"""Weights: for a suggestion; for a caption to count at all; and for one that leaves no doubt."""
LEAD = 1.5
"""How many times more evidence a name needs than any other for the same person."""
MOSTLY = 0.75
"""The share of a name's time on screen that belongs to its person. A banner's is less."""
PROMINENT = 0.6
"""A face that is smaller than this share of the largest is a bystander's."""
SHOWN = 5
SHORTEST, LONGEST = 0.4, 15
"""Seconds for which a caption is shown. Only one with a job may stay longer."""


class Clue(NamedTuple):
    scan: str
    line: Line
    caption: Caption


class Suggestion(NamedTuple):
    name: str
    role: str | None
    clues: list[Clue]
    """The best few."""


def suggest(seen: Observations, assignment: Assignment) -> dict[str, Suggestion]:
    """By person id, best supported first."""
    clues = {p: own for p, own in captions_of(seen, assignment).items() if not (p.name or p.hidden)}
    found = {person: best for person, own in clues.items() if (best := _best(person, own))}
    holders = {letters(n): [person] for person in assignment.people for n in person.names}
    suggestions = {}
    for person in sorted(found, key=lambda person: -_weight(found[person].clues)):
        namesakes = holders.setdefault(letters(found[person].name), [])
        if not any(other.hidden or _are_apart(seen, person, other) for other in namesakes):
            namesakes.append(person)
            suggestions[person.id] = found[person]
    return suggestions


def captions_of(seen: Observations, assignment: Assignment) -> dict[Identity, list[Clue]]:
    owners = {track: person for person in assignment.people for track in person.tracks}
    false_faces, clues = set(assignment.false_faces), dict[Identity, list[Clue]]()
    for scan in seen.scans:
        for person, clue in _clues(seen, scan, owners, false_faces):
            clues.setdefault(person, []).append(clue)
    return clues


def _clues(
    seen: Observations, scan: str, owners: dict[TrackId, Identity], false_faces: set[TrackId]
) -> Iterator[tuple[Identity, Clue]]:
    if not (named := [line for line in seen.scans[scan].lines if line.caption]):
        return
    tracks = sorted(set(seen.tracks_of(scan)) - false_faces, key=lambda t: (seen.track(t).start, t))
    starts = [seen.track(track).start for track in tracks]
    reaches = list(accumulate((seen.track(track).end for track in tracks), max))
    found, idle, total = [], Counter[str](), Counter[str]()
    for line in named:
        assert line.caption
        shown = tracks[bisect_left(reaches, line.start) : bisect_left(starts, line.end + 1e-6)]
        person, trust = _labelled(seen, line, shown, owners, named)
        caption = line.caption.replace(weight=line.caption.weight * trust)
        name, fits = letters(caption.name), SHORTEST <= line.length <= LONGEST or not line.end
        total[name] += int(line.length * 1000)
        if person and caption.weight >= (LEAST if fits else ENOUGH) and (fits or _has_job(line)):
            found.append((person, Clue(scan, line, caption)))
        else:
            idle[name] += int(line.length * 1000)
    for person, clue in found:
        name = letters(clue.caption.name)
        is_plain = clue.caption.weight >= PLAIN and clue.caption.has_job
        if is_plain or idle[name] <= (1 - MOSTLY) * total[name]:
            yield person, clue


def _has_job(line: Line) -> bool:
    return bool(line.caption and line.caption.has_job and line.length > SHORTEST)


def _labelled(
    seen: Observations,
    line: Line,
    tracks: list[TrackId],
    owners: dict[TrackId, Identity],
    named: list[Line],
) -> tuple[Identity | None, float]:
    """Whose face a caption belongs to, and how far to trust that."""
    shots: dict[Identity | TrackId, dict[int, float]] = {}
    boxes: dict[Identity | TrackId, Box] = {}
    for key in tracks:
        track, who = seen.track(key), owners.get(key, key)
        if min(track.end, line.end) > max(track.start, line.start) or not line.length:
            shots.setdefault(who, {})[track.shot] = _share_of(
                line, seen.scans[key.scan], track.shot
            )
            boxes[who] = track.box_at(line.start)
    shares = {who: sum(own.values()) for who, own in shots.items()}
    largest = max((boxes[who][3] for who in shares if shares[who] > 0.3), default=1)
    rivals = [w for w in shares if shares[w] > 0.3 and boxes[w][3] >= PROMINENT * largest]
    if not rivals:
        return None, 0
    x, _, width, _ = line.box
    gaps = {who: abs(boxes[who][0] + boxes[who][2] / 2 - x - width / 2) for who in rivals}
    first, *others = sorted(rivals, key=gaps.__getitem__)
    if not isinstance(first, Identity) or shares[first] < 0.5:
        return None, 0
    if not others:
        return first, 1
    if gaps[first] > 0.2 or gaps[others[0]] < gaps[first] + 0.15 or shares[first] < MOSTLY:
        return None, 0
    # A lone caption stands at the left whoever speaks, but one of several is under its own face.
    beside = (other for other in named if other.start <= line.end and line.start <= other.end)
    in_a_row = sum(abs(other.box[1] - line.box[1]) < line.box[3] for other in beside)
    return first, 1 if in_a_row > 1 or x > 0.2 else 0.4


def _share_of(line: Line, scan: Scan, shot: int) -> float:
    """The share of its time in a shot. That counts, as someone who turns away is still there."""
    if not line.length:
        return 1
    span = scan.structure.shots[shot]
    return (min(span.end, line.end) - max(span.start, line.start)) / line.length


def _best(person: Identity, clues: list[Clue]) -> Suggestion | None:
    rejected = person.entry.not_called if person.entry else []
    names: dict[str, list[Clue]] = {}
    for clue in sorted(clues, key=lambda clue: -clue.caption.weight * clue.line.confidence):
        name = next((n for n in names if _are_one(n, clue.caption.name)), clue.caption.name)
        if not any(_are_one(name, other) for other in rejected):
            names.setdefault(name, []).append(clue)
    best, *others = sorted(names.values(), key=_weight, reverse=True) or [[]]
    if _weight(best) < max([ENOUGH, *(LEAD * _weight(other) for other in others)]):
        return None
    [(name, _)] = Counter(clue.caption.name for clue in best).most_common(1)
    return Suggestion(
        name, next(filter(None, (clue.caption.role for clue in best)), None), best[:SHOWN]
    )


def _are_one(first: str, second: str) -> bool:
    """But for a slip or a title."""
    short, long = sorted((first, second), key=len)
    return are_alike(first, second) or (" " in short and letters(long).endswith(letters(short)))


def _weight(clues: list[Clue]) -> float:
    return sum(clue.caption.weight for clue in clues)


def _are_apart(seen: Observations, first: Identity, second: Identity) -> bool:
    together = seen.frames(first.tracks) & seen.frames(second.tracks)
    return bool(together) or first.is_not(second)
