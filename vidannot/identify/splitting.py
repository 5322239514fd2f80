"""Splitting a cluster in which the user has told several people apart."""

from dataclasses import dataclass, field

import numpy as np

from vidannot.identify.people import CLUSTERER, across_files, comparable, represent
from vidannot.scan.observations import Observations, TrackId
from vidannot.settings import Settings

TRACKS_AT_ONCE = 256

Split = list[int | None]
"""For each track, the number of its person."""


@dataclass
class Splitter:
    """`earlier` holds the `splits` of the last time, by key, so that edits stay quick."""

    seen: Observations
    settings: Settings
    earlier: dict[str, Split]
    splits: dict[str, Split] = field(default_factory=dict)

    def share(self, free: list[TrackId], people: list[list[TrackId]]) -> list[list[TrackId]]:
        """Each person's share of the free tracks, given the tracks known to be theirs."""
        key = CLUSTERER.key(free, people, self.settings)
        self.splits[key] = self.earlier.get(key) or self._split(free, people)
        chosen = list(zip(free, self.splits[key], strict=True))
        return [[track for track, owner in chosen if owner == n] for n in range(len(people))]

    def _split(self, free: list[TrackId], people: list[list[TrackId]]) -> Split:
        """For each track, the nearest person who is not already in one of its frames."""
        seen = self.seen
        usable = [comparable(seen, own, self.settings) for own in people]
        known = {number: represent(seen, own) for number, own in enumerate(usable) if own}
        if not known or not comparable(seen, free[:1], self.settings):
            return [None] * len(free)
        clusterer = across_files(self.settings.identify)
        frames = {number: set(group.frames) for number, group in known.items()}
        owners: Split = []
        for first in range(0, len(free), TRACKS_AT_ONCE):
            groups = [represent(seen, [t]) for t in free[first : first + TRACKS_AT_ONCE]]
            ranks = np.array(list(known))[clusterer.gaps(groups, list(known.values())).argsort(1)]
            for group, ranked in zip(groups, ranks.tolist(), strict=True):
                owners.append(next((n for n in ranked if not frames[n] & group.frames), None))
                if (owner := owners[-1]) is not None:
                    frames[owner] |= group.frames
        return owners
