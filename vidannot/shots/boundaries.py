"""Find shot boundaries in a stream of frame miniatures. `docs/shots.md` gives the method."""

from dataclasses import replace

from vidannot.shots.buffer import BLANK, Boundary, FrameBuffer
from vidannot.shots.cuts import find_cuts
from vidannot.shots.dissolves import find_dissolves
from vidannot.shots.fades import find_fades
from vidannot.shots.samples import Samples
from vidannot.shots.similarity import Match, Matcher, Miniature
from vidannot.shots.wipes import find_wipes

__all__ = ["MINIATURE_SIZE", "Boundary", "BoundaryFinder"]

MINIATURE_SIZE = (64, 36)
"""Width and height."""

# Each search sees   | behind | batch | ahead |   and settles the batch.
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
            max(3, int(seconds * self._rate))
            for seconds in (BEHIND_SECONDS, BATCH_SECONDS, AHEAD_SECONDS)
        )
        self._frames: list[Miniature] = []
        self._first = 0
        """The index in the video of the first frame that is still held."""
        self._matcher = Matcher(*MINIATURE_SIZE)
        self._matches: dict[tuple[int, int], Match] = {}

    def push(self, miniature: Miniature) -> None:
        """Add the next frame: Y, U and V planes, of shape (3, height, width)."""
        self._frames.append(miniature.copy())
        count = self._first + len(self._frames)
        if count - self.settled >= self._batch + self._ahead:
            self._settle(count - self._ahead, closes=False)

    def finish(self) -> None:
        """Settle the last frames."""
        if self._frames:
            self._settle(self._first + len(self._frames), closes=True)

    def _settle(self, horizon: int, closes: bool) -> None:
        first = self._first
        buffer = FrameBuffer(self._frames, self._rate, self._match, opens=first == 0, closes=closes)
        last = self.boundaries[-1] if self.boundaries else Boundary("cut", 0, 0, 0)
        for found in _search(
            buffer, range(self.settled - first, horizon - first), last.end - first
        ):
            start, frame = max(first + found.start, self.settled), first + found.frame
            if start < horizon and frame >= start and frame > last.frame:
                last = replace(found, start=start, end=first + found.end, frame=frame)
                self.boundaries.append(last)
                self.settled = last.end
        self.settled = max(self.settled, horizon)
        self._first = max(self.settled - self._behind, 0)
        del self._frames[: self._first - first]
        self._matches = {k: match for k, match in self._matches.items() if min(k) >= self._first}

    def _match(self, a: int, b: int) -> Match:
        key = (self._first + a, self._first + b)
        if key not in self._matches:
            self._matches[key] = self._matcher.match(self._frames[a], self._frames[b])
        return self._matches[key]


def _search(buffer: FrameBuffer, batch: range, last_end: int) -> list[Boundary]:
    """The boundaries, in order. Fades overrule cuts; other transitions lie between both."""
    cuts, fades = list(find_cuts(buffer)), []
    taken = buffer.contrast < BLANK
    taken[: max(last_end, 0)] = True
    for span, parts_shots in find_fades(buffer, [cut.frame for cut in cuts]):
        cuts = [cut for cut in cuts if not span.start <= cut.frame <= span.end]
        taken[span.start : span.end] = True
        if parts_shots:
            fades.append(span)
    taken[[cut.frame for cut in cuts]] = True
    samples = Samples(buffer, taken, batch)
    found = [*cuts, *fades, *find_wipes(samples), *find_dissolves(samples)]
    return sorted(found, key=lambda boundary: boundary.frame)
