"""Find shot boundaries in a stream of frame miniatures. `docs/shots.md` gives the method."""

from vidannot.shots.buffer import Boundary, FrameBuffer
from vidannot.shots.bursts import LONGEST_SECONDS, LULL_SECONDS, find_bursts
from vidannot.shots.cuts import find_cuts
from vidannot.shots.dissolves import find_dissolves
from vidannot.shots.fades import find_fades
from vidannot.shots.samples import Samples
from vidannot.shots.similarity import Match, Miniature
from vidannot.shots.wipes import find_wipes

# Each search sees   | behind | batch | ahead |   and settles the batch.
BEHIND_SECONDS = 1.0
BATCH_SECONDS = 2.25
AHEAD_SECONDS = 3.75


class BoundaryFinder:
    """Takes every frame in order, and reports boundaries at most six seconds later."""

    def __init__(self, frame_rate: float, *, opens: bool = True, closes: bool = True) -> None:
        """`opens` and `closes` say whether the video begins, and ends, with these frames."""
        self._opens, self._closes = opens, closes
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
            self._settle(self._first + len(self._frames), closes=self._closes)

    def _settle(self, horizon: int, closes: bool) -> None:
        first = self._first
        opens = self._opens and first == 0
        buffer = FrameBuffer(self._frames, first, self._rate, self._matches, opens, closes)
        known, final = self.boundaries, len(self.boundaries)
        batch = range(self.settled - first, horizon - first)
        for found in _search(buffer, batch, known[-1].end - first if known else 0):
            start = max(first + found.start, self.settled)
            new = Boundary(found.kind, start, first + found.end, first + found.frame)
            if new.frame < max(start, known[-1].frame + 1 if known else 1):
                continue
            if known and _are_pieces(known[-1], new, buffer):
                if len(known) > final:
                    known[-1] = known[-1].joined(new)
            elif start < horizon:
                known.append(new)
            self.settled = max(self.settled, known[-1].end if known else 0)
        self.settled = max(self.settled, horizon)
        self._first = max(self.settled - self._behind, 0)
        del self._frames[: self._first - first]
        self._matches = {k: match for k, match in self._matches.items() if min(k) >= self._first}


def _search(buffer: FrameBuffer, batch: range, last_end: int) -> list[Boundary]:
    """The boundaries, in order. Fades overrule cuts; later searches keep clear of earlier ones."""
    cuts, fades = list(find_cuts(buffer)), []
    buffer.taken[: max(last_end, 0)] = True
    for span, parts_shots in find_fades(buffer, [cut.frame for cut in cuts]):
        cuts = [cut for cut in cuts if not span.start <= cut.frame <= span.end]
        buffer.take(span)
        if parts_shots:
            fades.append(span)
    samples = Samples(buffer, batch)
    found = [
        *fades,
        *map(buffer.take, cuts),
        *find_wipes(samples),
        *find_dissolves(samples),
        *find_bursts(buffer, batch),
    ]
    return sorted(found, key=lambda boundary: boundary.frame)


def _are_pieces(a: Boundary, b: Boundary, buffer: FrameBuffer) -> bool:
    """Whether they are one elaborate transition, such as a light that sweeps in and out again."""
    return (
        not (a.is_abrupt and b.is_abrupt)
        and not a.kind == b.kind == "dissolve"  # A quick montage.
        and b.start - a.end <= buffer.frames(LULL_SECONDS)
        and b.end - a.start <= buffer.frames(LONGEST_SECONDS)
    )
