"""Choosing the frames in which to look for faces, in the same pass that finds the shots.

A boundary is only certain some seconds after it, so a few frames a second are held until then.
Each shot is then divided into windows, one for each sample:

    shot      |-------------------------|~~~~dissolve~~~~|--------|
    windows   |   1 s   |   1 s   |   the rest    |   the rest    |
    held      x  x  x  x  x  x  x  x  x                   x  x  x

A gap in the recording belongs to no window. An empty one at its end keeps tracks from crossing it.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2

from vidannot.errors import InputError
from vidannot.media.frame import Frame
from vidannot.media.pixels import Pixels
from vidannot.media.segments import WHOLE, Segment
from vidannot.media.timing import MOVING_STEP, is_gap
from vidannot.results import ShotSpan, Transition
from vidannot.shots.boundaries import BoundaryFinder
from vidannot.shots.buffer import Boundary
from vidannot.shots.similarity import MINIATURE_SIZE

HELD_PER_SECOND = 4
PLACES = (0.5, 0.3, 0.7, 0.1, 0.9)
"""Where a window's frames lie in it: the sample, and those that show when a face comes and goes."""
MAX_HELD_PIXELS = 150_000_000


@dataclass(frozen=True)
class ShotStart:
    time: float
    frame: int
    transition: Transition | None

    def until(self, time: float, frame: int) -> ShotSpan:
        return ShotSpan(
            start=round(self.time, 6),
            end=round(time, 6),
            start_frame=self.frame,
            end_frame=frame,
            transition=self.transition,
        )


@dataclass(frozen=True)
class Window:
    """The stretch of a shot that one sample stands for. The last one's `end` is infinite."""

    shot: ShotStart
    start: float
    end: float
    frames: list[Frame]
    """Held frames outside any transition, spread over the window. The first is the sample."""
    stand_in: Frame
    """The held frame nearest the middle, for a shot that is all transition."""

    def moments(self) -> list[tuple[Frame, float, float]]:
        """Its frames in order, each with the start and end of the part that it is nearest to."""
        frames = sorted(self.frames, key=lambda frame: frame.time)
        edges = [self.start, *((a.time + b.time) / 2 for a, b in pairwise(frames)), self.end]
        return list(zip(frames, edges, edges[1:], strict=False))


@dataclass(frozen=True, eq=False)
class _Held:
    index: int
    frame: Frame
    novelty: float


class Sampler:
    def __init__(self, frame_rate: float, sample_rate: float, segment: Segment = WHOLE) -> None:
        opens, closes = (entry is None for entry in segment)
        self._finder = BoundaryFinder(frame_rate, opens=opens, closes=closes)
        self._segment = segment
        self._own = range(0)
        """The indices of the segment's frames so far. Those around them only inform the finder."""
        self._length = 1 / sample_rate
        self._spacing = min(self._length / 2, 1 / HELD_PER_SECOND)
        self._period = 1 / frame_rate
        self._times: list[float] = []
        self._numbers: list[int] = []
        self._gaps_sought = 0
        self.after: ShotStart | None = None
        """Where the next segment begins, once that has been read."""
        self._held: deque[_Held] = deque()
        self._last_held: _Held
        self._shots_done = 0
        self._last_miniature: Pixels | None = None
        self._last_change = 0.0

    def windows(self, frames: Iterable[Frame]) -> Iterator[Window]:
        for frame in frames:
            miniature = frame.miniature(MINIATURE_SIZE)
            if frame.time >= self._segment.end:
                self.after = self.after or ShotStart(frame.time, frame.number, None)
            elif frame.time >= self._segment.start:
                self._take(frame, miniature)
            self._finder.push(miniature)
            self._times.append(frame.time)
            self._numbers.append(frame.number)
            yield from self._settled_windows()
        if not self._own:
            raise InputError("no frame lies in one of its segments")
        self._finder.finish()
        yield from self._settled_windows()
        yield self._close_window(self.after.time if self.after else float("inf"))

    def _take(self, frame: Frame, miniature: Pixels) -> None:
        index, change = len(self._times), 255.0
        if self._last_miniature is None:
            self._start, self._shot = frame.time, ShotStart(frame.time, frame.number, None)
            self._own, self._gaps_sought = range(index, index), index
        else:
            change = cv2.norm(miniature, self._last_miniature, cv2.NORM_L1) / miniature.size
        self._own = range(self._own.start, index + 1)
        # Whatever might begin a shot is held too, so that the shortest shot has a frame.
        sudden = change > 1.25 * self._last_change + 1
        if sudden or frame.time - self._last_held.frame.time >= self._spacing - 0.02:
            self._last_held = _Held(index, frame, change)
            self._held.append(self._last_held)
            room = MAX_HELD_PIXELS // (frame.stored.width * frame.stored.height)
            if len(self._held) > max(12, room):
                self._drop_one()
        self._last_miniature, self._last_change = miniature, change

    def _drop_one(self) -> None:
        """Bound memory: let go of the frame that is closest to its neighbours and least new."""
        held = list(self._held)
        worth = {
            middle: (after.frame.time - before.frame.time) * (10 + middle.novelty)
            for before, middle, after in zip(held, held[1:], held[2:], strict=False)
        }
        self._held.remove(min(worth, key=worth.__getitem__))

    def _settled_windows(self) -> Iterator[Window]:
        settled, boundaries = min(self._finder.settled, self._own.stop), self._finder.boundaries
        while self._shots_done < len(boundaries) and boundaries[self._shots_done].frame < settled:
            boundary = boundaries[self._shots_done]
            if boundary.frame > self._own.start:
                time = self._times[boundary.frame]
                yield from self._windows_before(boundary.frame)
                yield self._close_window(time)
                self._shot = ShotStart(time, self._numbers[boundary.frame], self._timed(boundary))
            elif boundary.end >= self._own.start:  # The segment before may have put it later.
                self._shot = replace(self._shot, transition=self._timed(boundary))
            self._shots_done += 1
        if settled > self._own.start:
            yield from self._windows_before(settled - 1)

    def _windows_before(self, index: int) -> Iterator[Window]:
        for last in range(self._gaps_sought, index):
            if is_gap(self._times, last):
                stop = self._times[last] + min(self._period, MOVING_STEP)
                yield from self._whole_windows(stop)
                final = self._close_window(stop)
                self._start = self._times[last + 1]
                yield final
                yield replace(final, start=self._start, end=self._start, frames=[])
        self._gaps_sought = index
        yield from self._whole_windows(self._times[index])

    def _whole_windows(self, until: float) -> Iterator[Window]:
        """Those that leave the shot at least half a window more."""
        while until - self._start >= 1.5 * self._length:
            # A frame that stays on screen for long is one window, however long.
            following = self._times[bisect_right(self._times, self._start)]
            if (end := max(self._start + self._length, following)) >= until:
                return
            yield self._close_window(end)

    def _timed(self, boundary: Boundary) -> Transition:
        start = self._times[boundary.start]
        end = self._times[min(boundary.end, len(self._times) - 1)]
        return Transition(kind=boundary.kind, start=round(start, 6), end=round(end, 6))

    def _close_window(self, end: float) -> Window:
        inside = []
        while self._held and self._held[0].frame.time < end:
            inside.append(self._held.popleft())
        length = min(end, self._times[-1]) - self._start
        times = [self._start + place * length for place in PLACES]
        inside.sort(key=lambda held: abs(held.frame.time - times[0]))
        nearby = self._finder.boundaries[max(0, self._shots_done - 1) : self._shots_done + 1]
        clean = [h.frame for h in inside if not any(b.start <= h.index < b.end for b in nearby)]
        stand_in = (inside or self._held or [self._last_held])[0].frame
        spread = dict.fromkeys(_nearest(clean, time) for time in times if clean)
        window = Window(self._shot, self._start, end, list(spread), stand_in)
        self._start = end
        return window


def _nearest(frames: list[Frame], time: float) -> Frame:
    return min(frames, key=lambda frame: abs(frame.time - time))
