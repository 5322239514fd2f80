"""One person who is twice in a picture, as in a collage, a mirror or a call's thumbnail."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from vidannot.identify.clustering import Clusterer, Group
from vidannot.scan.observations import Observations, TrackId

CERTAIN = 0.85
"""The share of the threshold within which a likeness can outweigh a shared frame."""
RARELY = 0.2
"""Twins are as alike as that, but are seen together in more than this share of their pictures."""


def join_doubles(seen: Observations, people: list[Group], clusterer: Clusterer) -> list[Group]:
    """Join people who were kept apart by a few shared frames, against all other evidence."""
    current, homes = dict(enumerate(people)), list(range(len(people)))
    pairs = [pair for pair in clusterer.likely_pairs(people) if _meet(*(people[i] for i in pair))]
    while True:  # A join adds evidence for the next, as in a collage of many pictures.
        before = len(current)
        for pair in pairs:
            kept, gone = sorted(homes[index] for index in pair)
            if kept != gone and _is_one(seen, current[kept], current[gone], clusterer):
                current[kept] = Group.join([current[kept], current.pop(gone)])
                homes = [kept if home == gone else home for home in homes]
        if len(current) == before:
            return list(current.values())


def _meet(first: Group, second: Group) -> bool:
    return not first.frames.isdisjoint(second.frames)


def _is_one(seen: Observations, first: Group, second: Group, clusterer: Clusterer) -> bool:
    return (
        _share_seen_twice(seen, first.tracks + second.tracks) <= RARELY
        and clusterer.distances(first, [second]).item() <= CERTAIN * clusterer.threshold
    )


def _share_seen_twice(seen: Observations, tracks: Sequence[TrackId]) -> float:
    """Of their tracks. Each file counts alike, since a long video is still one occasion."""
    counts = Counter(frame for track in tracks for frame in seen.frames([track]))
    files: dict[str, list[bool]] = {}
    for track in tracks:
        files.setdefault(track.scan, []).append(any(counts[f] > 1 for f in seen.frames([track])))
    return fmean(map(fmean, files.values()))
