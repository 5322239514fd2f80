"""Dividing a cluster in which the user has told several people apart."""

import numpy as np

from vidannot.people.identify import across_files, is_comparable, represent
from vidannot.store.contents import Contents
from vidannot.store.fingerprints import digest
from vidannot.store.places import TrackKey

TRACKS_AT_ONCE = 256


class Divider:
    """Answers are stored, so that edits stay quick."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self._store = contents, contents.store
        self._used: set[str] = set()

    def divide(self, free: list[TrackKey], people: list[list[TrackKey]]) -> list[list[TrackKey]]:
        """Each person's share of the free tracks, given the tracks known to be theirs."""
        key = digest(free, people, self._contents.preferences.settings)
        choices = self._store.get("division", key) or self._choose(free, people)
        self._store.put("division", key, choices)
        self._used.add(key)
        chosen = list(zip(free, choices, strict=True))
        return [[track for track, choice in chosen if choice == n] for n in range(len(people))]

    def forget_unused(self) -> None:
        self._store.delete("division", self._store.keys("division") - self._used)

    def _choose(self, free: list[TrackKey], people: list[list[TrackKey]]) -> list[int | None]:
        """For each track, the nearest person who is not already in one of its frames."""
        contents = self._contents
        usable = [[track for track in own if is_comparable(contents, track)] for own in people]
        known = {number: represent(contents, own) for number, own in enumerate(usable) if own}
        if not known or not is_comparable(contents, free[0]):
            return [None] * len(free)
        clusterer = across_files(contents.preferences.settings.identify)
        frames = {number: set(group.frames) for number, group in known.items()}
        choices: list[int | None] = []
        for first in range(0, len(free), TRACKS_AT_ONCE):
            groups = [represent(contents, [t]) for t in free[first : first + TRACKS_AT_ONCE]]
            ranks = np.array(list(known))[clusterer.gaps(groups, list(known.values())).argsort(1)]
            for group, ranked in zip(groups, ranks.tolist(), strict=True):
                choices.append(next((n for n in ranked if not frames[n] & group.frames), None))
                if (choice := choices[-1]) is not None:
                    frames[choice] |= group.frames
        return choices
