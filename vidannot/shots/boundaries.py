"""Find shot boundaries in a stream of frame miniatures. `docs/shots.md` gives the method."""

import numpy as np

from vidannot.shots.blends import find_blends
from vidannot.shots.cuts import find_cuts
from vidannot.shots.fades import BLANK, find_fades
from vidannot.shots.likeness import Match, Matcher, Miniature
from vidannot.shots.reel import Boundary, Reel

__all__ = ["MINIATURE_SIZE", "Boundary", "BoundaryFinder"]

MINIATURE_SIZE = (64, 36)
"""Width and height."""

# Each search sees:  | behind | batch | ahead |  and settles the batch.
BEHIND_SECONDS = 1.0
BATCH_SECONDS = 2.25
AHEAD_SECONDS = 3.75


class BoundaryFinder:
    """Takes every frame in order, and reports boundaries at most six seconds later."""

    def __init__(self, frame_rate: float) -> None:
        self.boundaries: list[Boundary] = []
        """In order, without overlap. Final once appended."""
        self.settled = 0
        """Frames below this index have their final shot, and are finally mid-transition or not."""
        self._rate = float(frame_rate)
        self._behind, self._batch, self._ahead = (
            max(4, int(seconds * self._rate))
            for seconds in (BEHIND_SECONDS, BATCH_SECONDS, AHEAD_SECONDS)
        )
        self._frames: list[Miniature] = []
        self._first = 0
        self._matcher = Matcher(*MINIATURE_SIZE)
        self._matches: dict[tuple[int, int], Match] = {}

    def push(self, miniature: Miniature) -> None:
        """Add the next frame: Y, U and V planes, of shape (3, height, width)."""
        self._frames.append(miniature.copy())
        count = self._first + len(self._frames)
        if count - self.settled >= self._batch + self._ahead:
            self._settle(count - self._ahead, at_end=False)

    def finish(self) -> None:
        """Settle the last frames."""
        if self._frames:
            self._settle(self._first + len(self._frames), at_end=True)

    def _settle(self, horizon: int, at_end: bool) -> None:
        for found in self._search(horizon, at_end):
            start, end, frame = (self._first + i for i in (found.start, found.end, found.frame))
            last = self.boundaries[-1] if self.boundaries else Boundary("cut", 0, 0, 0)
            if start < horizon and frame >= max(self.settled, last.frame + 1):
                self.boundaries.append(Boundary(found.kind, max(start, self.settled), end, frame))
                self.settled = end
        self.settled = max(self.settled, horizon)
        first = max(self.settled - self._behind, 0)
        del self._frames[: first - self._first]
        self._first = first
        self._matches = {k: v for k, v in self._matches.items() if min(k) >= first}

    def _search(self, horizon: int, at_end: bool) -> list[Boundary]:
        """Every boundary among the frames held. Fades overrule cuts, and both bar blends."""
        reel = Reel(np.array([frame[0] for frame in self._frames]), self._rate, self._match)
        found = list(find_cuts(reel))
        taken = reel.contrast < BLANK
        for span, is_boundary in find_fades(
            reel, [c.frame for c in found], self._first == 0, at_end
        ):
            found = [b for b in found if b.kind != "cut" or not span.start <= b.frame <= span.end]
            taken[span.start : span.end] = True
            if is_boundary:
                found.append(span)
        taken[[boundary.frame for boundary in found]] = True
        if self.boundaries:
            taken[: max(self.boundaries[-1].end - self._first, 0)] = True
        return sorted(
            [
                *found,
                *find_blends(reel, taken, range(self.settled - self._first, horizon - self._first)),
            ],
            key=lambda boundary: boundary.frame,
        )

    def _match(self, a: int, b: int) -> Match:
        key = (self._first + a, self._first + b)
        if key not in self._matches:
            self._matches[key] = self._matcher.match(self._frames[a], self._frames[b])
        return self._matches[key]
