"""Searches by name, by face and by text."""

from collections import Counter
from functools import reduce
from itertools import combinations

import numpy as np

from vidannot.identify.blocks import NEIGHBOURS, nearest_pairs
from vidannot.identify.clustering import Group
from vidannot.identify.people import across_files, comparable, represent
from vidannot.people.assignment import Identity
from vidannot.publish.screen_time import Span, intersection, seconds, union
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection, Match
from vidannot.text.lines import letters

DOUBT = 1.15
"""People further apart than this many thresholds are not worth a question."""
SPARE, MOST_IN_VAIN = 20, 200
"""Pairs come in a rough order, so some more are measured than are asked for, but not all."""


def together(collection: Collection, every: list[str], some: list[str]) -> list[Match]:
    """The shots that show `every` one and one of `some`, longest together first; then photos."""
    found: dict[object, Match] = {}
    for people in [[*dict.fromkeys([*every, one])] for one in some] or [every]:
        for match in _matches(collection, people, {}):
            other = found.get(place := (match.input, match.shot, match.photo), match)
            found[place] = match.replace(
                people=[*dict.fromkeys(other.people + people)],
                seconds=max(match.seconds, other.seconds),
            )
    return sorted(found.values(), key=lambda match: -match.seconds * bool(match.people))


def like_face(snapshot: Snapshot, collection: Collection, face: Group) -> list[Match]:
    """The shots and photos of the people who match a face, most like it first."""
    clusterer = across_files(snapshot.setup.settings.identify)
    people = _comparable(snapshot)
    matches: list[Match] = []
    frames = frozenset[object]()
    for _, _, index in clusterer.matches([face], [group for _, group in people]):
        person, group = people[index]
        if frames & group.frames:  # Seen beside a better match, so someone else.
            continue
        frames |= group.frames
        gaps = clusterer.gaps([face], [represent(snapshot.seen, [t]) for t in group.tracks])[0]
        distances = {
            t.id: round(float(gap) ** 0.5, 3) for t, gap in zip(group.tracks, gaps, strict=True)
        }
        matches += _matches(collection, [person.id], distances)
    return sorted(matches, key=lambda match: np.inf if match.distance is None else match.distance)


def closest_pairs(snapshot: Snapshot, limit: int) -> list[tuple[str, str]]:
    people = _comparable(snapshot)
    if len(people) < 2:
        return []
    clusterer = across_files(snapshot.setup.settings.identify)
    sketches = clusterer.sketches([group for _, group in people])
    # Those with names are known to differ, and each no lets one more neighbour in.
    settled = np.array([-1 if person.name else n for n, (person, _) in enumerate(people)])
    noes = Counter(
        id for p, _ in people if p.entry for other in p.entry.not_same_as for id in (p.id, other)
    )
    asked: dict[tuple[str, str], float] = {}
    doubtful = []
    for pair in nearest_pairs(sketches, -1, settled, NEIGHBOURS + max(noes.values(), default=0)):
        (first, ours), (second, theirs) = people[min(pair)], people[max(pair)]
        if (first.id, second.id) in asked or ours.frames & theirs.frames or first.is_not(second):
            continue
        asked[first.id, second.id] = clusterer.distances(ours, [theirs]).item()
        if asked[first.id, second.id] <= DOUBT * clusterer.threshold:
            doubtful.append((first.id, second.id))
        if len(doubtful) >= limit + SPARE or len(asked) - len(doubtful) > MOST_IN_VAIN:
            break
    namesakes = _namesakes(snapshot)
    return list(dict.fromkeys(namesakes + sorted(doubtful, key=asked.__getitem__)))[:limit]


def _namesakes(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Those to whom captions give one name, or a name that the other has."""
    by_name: dict[str, list[str]] = {}
    for person in snapshot.assignment.people:
        suggestion = snapshot.suggestions.get(person.id)
        if name := suggestion.name if suggestion else person.name:
            by_name.setdefault(letters(name), []).append(person.id)
    pairs = (pair for people in by_name.values() for pair in combinations(people, 2))
    return [pair for pair in pairs if not snapshot.suggestions.keys().isdisjoint(pair)]


def _comparable(snapshot: Snapshot) -> list[tuple[Identity, Group]]:
    return [
        (person, represent(snapshot.seen, tracks))
        for person in snapshot.assignment.people
        if not person.hidden
        and (tracks := comparable(snapshot.seen, person.tracks, snapshot.setup.settings))
    ]


def _matches(collection: Collection, people: list[str], distances: dict[str, float]) -> list[Match]:
    def nearest(faces: list[str]) -> float | None:
        return min((distances[face] for face in faces if face in distances), default=None)

    matches = []
    for video in collection.videos:
        spans: dict[tuple[int, str | None], list[Span]] = {}
        faces: dict[int, list[str]] = {}
        for track in (track for track in video.tracks if track.person in people):
            spans.setdefault((track.shot, track.person), []).append((track.start, track.end))
            faces.setdefault(track.shot, []).append(track.id)
        matches += [
            Match(
                input=video.id,
                source=video.source,
                people=people,
                shot=number,
                shot_id=shot.shot_id,
                start=shot.start,
                end=shot.end,
                picture=shot.keyframe,
                distance=nearest(faces.get(number, [])),
                seconds=seconds(
                    reduce(
                        intersection,
                        (union(spans.get((number, p), [])) for p in people),
                        [(shot.start, shot.end)],
                    )
                ),
            )
            for number, shot in enumerate(video.shots)
            if set(people) <= set(shot.people)
        ]
    for album in collection.albums:
        matches += [
            Match(
                input=album.id,
                source=album.source,
                people=people,
                photo=photo.path,
                picture=photo.preview,
                distance=nearest([face.id for face in photo.faces]),
            )
            for photo in album.photos
            if set(people) <= {face.person for face in photo.faces}
        ]
    return matches
