"""Following the text of a video, at the cost of OCR only where the picture gained some.

Text is dense, sharp, upright edges. A line that was read lasts while its edges do. A band of the
picture is read when it has new ones that stand still; those that move are left to a regular sweep.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.faces.framing import box_between
from vidannot.media.pixels import Pixels, shrink
from vidannot.text.lines import SWEEP, Line
from vidannot.text.ocr import Corners, Ocr

SIDE = 640
"""The long side at which video is searched. Lines are read at full size."""
EDGE = 40
"""The least step in luma across two pixels."""
DENSE, PATCH = 0.15, (40, 6)
"""The share of a patch of this width and height that edges take, in a line of text."""
MARGIN, BAND_STEP = 24, 96
"""Rows that are searched on each side of new edges; and bands are a multiple of this high."""
KEPT = 0.6
"""The share of its edges that every stretch of a line keeps, while it is the same line."""
WAITS = {True: 0.4, False: 1.0}
"""Seconds until the next search, by whether the last found something."""
TICKER_ROWS = 0.15, 0.75
"""Above and below these shares of the height, text that moves is taken for a ticker."""
SLIDE = 1.0
"""Seconds."""
APART = 0.12
"""Seconds between two frames that show whether text moves."""
MIN_CONFIDENCE = 0.8

Edges = NDArray[np.int16]
Area = tuple[slice, slice]


@dataclass(frozen=True)
class _Look:
    start: float
    edges: Edges


@dataclass
class _Followed:
    line: Line
    end: float
    area: Area
    edges: Edges


def _lasts(line: Edges, other: Edges) -> bool:
    """Whether a line's edges are in the same place of another frame."""
    own = np.abs(line) > np.abs(line).max() // 3
    kept = own & (3 * other * np.sign(line) > np.abs(line))
    stretches = np.arange(0, max(1, own.shape[1] - len(own)), 2 * len(own))
    found, wanted = (np.add.reduceat(each.sum(axis=0), stretches) for each in (kept, own))
    return bool((found + len(own) / 2 >= KEPT * wanted).all() and found.sum() > wanted.sum() / 2)


def read_line(ocr: Ocr, pixels: Pixels, corners: Corners) -> Line | None:
    """None unless it is legible."""
    text, confidence = ocr.read(pixels, corners)
    if confidence < MIN_CONFIDENCE or sum(map(str.isalnum, text)) < 2:
        return None
    box = box_between(corners.min(0), corners.max(0), pixels.shape[1::-1])
    return Line(text=text, start=0, end=0, box=box, confidence=round(confidence, 3))


class Watcher:
    def __init__(self, ocr: Callable[[], Ocr], noted: Callable[[Line, Pixels], Line]) -> None:
        """`ocr` is called only once there is something to read. `noted` may add to a new line."""
        self._ocr, self._noted = ocr, noted
        self._looks: deque[_Look] = deque(maxlen=14)
        self._followed: list[_Followed] = []
        self._ended: list[_Followed] = []
        self._searched: Edges = np.empty(0, np.int16)
        """Each row's edges when it was last searched."""
        self._next_search = self._next_sweep = -np.inf

    def look(self, start: float, end: float, luma: Pixels, picture: Callable[[], Pixels]) -> None:
        """Take a frame that stands for the time from `start` to `end`."""
        edges: Any = cv2.Sobel(luma, cv2.CV_16S, 1, 0, ksize=1)
        if edges.shape != self._searched.shape:
            self.interrupt()
            self._searched = np.zeros_like(edges)
        self._follow(edges, end)
        # A frame that stays for long, as a slide does, has no other to be compared with.
        earlier = (look.edges for look in reversed(self._looks) if look.start <= start - APART)
        before = next(earlier, None)
        is_last = end == np.inf and self._looks
        before = (
            edges if (start - self._looks[-1].start if is_last else end - start) > SLIDE else before
        )
        self._looks.append(_Look(start, edges))
        if before is None or start < self._next_search:
            return
        sweeps = start >= self._next_sweep
        self._next_sweep = start + SWEEP if sweeps else self._next_sweep
        gained = self._gained(edges, before)
        if sweeps:
            moving = self._gained(edges, edges)
            gained = np.union1d(gained, moving[~_may_be_ticker(moving, len(edges))])
        if bands := list(_bands(gained)):
            known = len(self._followed)
            for rows in bands:
                self._search(rows, before, picture(), end)
            self._next_search = start + WAITS[len(self._followed) > known] - 0.05

    def interrupt(self) -> None:
        """End every line, as at a gap in the recording."""
        self._ended += self._followed
        self._followed, self._searched = [], np.empty(0, np.int16)
        self._looks.clear()

    def finish(self, end: float) -> list[Line]:
        self.interrupt()
        return [each.line.replace(end=round(min(each.end, end), 3)) for each in self._ended]

    def _follow(self, edges: Edges, end: float) -> None:
        followed, self._followed = self._followed, []
        for each in followed:
            if _lasts(each.edges, edges[each.area]):
                each.end = end
                self._followed.append(each)
            else:
                self._searched[each.area] = 0
                each.edges = np.empty(0, np.int16)
                self._ended.append(each)

    def _gained(self, edges: Edges, before: Edges) -> NDArray[np.intp]:
        """The rows with dense new edges that stand where they stood before."""
        strength = np.abs(edges)
        new = (strength > EDGE) & (2 * cv2.absdiff(edges, self._searched) > strength)
        new &= 3 * cv2.absdiff(edges, before) < strength
        for each in self._followed:
            new[each.area] = False
        density = cv2.boxFilter(new.view(np.uint8), -1, PATCH, normalize=False)
        return np.flatnonzero(density.max(axis=1) > DENSE * PATCH[0] * PATCH[1])

    def _search(self, rows: slice, before: Edges, picture: Pixels, end: float) -> None:
        edges = self._looks[-1].edges
        height, width = edges.shape
        top = max(0, min(rows.start, height - (rows.stop - rows.start)))
        rows = np.s_[top : top + rows.stop - rows.start]
        self._searched[rows] = edges[rows]
        scale = np.divide(picture.shape[1::-1], (width, height), dtype=np.float32)
        for corners in self._ocr().find(shrink(picture, (width, height))[rows]):
            corners += (0, top)
            (left, upper), (right, lower) = corners.min(0).astype(int), corners.max(0).astype(int)
            area = np.s_[upper:lower, left:right]
            if not edges[area].size or self._is_known(area):
                continue
            is_cut = 0 < top >= upper - 1 or height > rows.stop <= lower + 1
            may_crawl = _may_be_ticker((upper + lower) // 2, height)
            if is_cut or (may_crawl and not _lasts(edges[area], before[area])):
                self._searched[area] = 0
            else:
                self._read(picture, corners * scale, area, end)

    def _is_known(self, area: Area) -> bool:
        """Whether lines that are followed take up its length. One that has grown is read again."""
        rows, columns = area
        covered = sum(
            max(0, min(columns.stop, other.stop) - max(columns.start, other.start))
            for above, other in (each.area for each in self._followed)
            if above.start < (rows.start + rows.stop) / 2 < above.stop
        )
        return bool(
            covered and columns.stop - columns.start - covered < (rows.stop - rows.start) / 2
        )

    def _read(self, picture: Pixels, corners: Corners, area: Area, end: float) -> None:
        if not (line := read_line(self._ocr(), picture, corners)):
            return
        *earlier, first = self._looks
        new = _Followed(line, end, area, first.edges[area].copy())
        while earlier and _lasts(new.edges, earlier[-1].edges[area]):
            first = earlier.pop()
        new.line = self._noted(line.replace(start=round(first.start, 3)), picture)
        rows, columns = area
        for part in list(self._followed):  # It replaces what was read of it while it grew.
            middle = [(span.start + span.stop) / 2 for span in part.area]
            if rows.start < middle[0] < rows.stop and columns.start < middle[1] < columns.stop:
                part.end = max(first.start, part.line.start + 0.001)
                self._followed = [each for each in self._followed if each is not part]
                self._ended.append(part)
        self._followed.append(new)


def _bands(rows: NDArray[np.intp]) -> Iterator[slice]:
    """Stretches that hold the rows, with room around them. They may reach past the picture."""
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > BAND_STEP + MARGIN) + 1):
        if len(run):
            length = int(run[-1] - run[0]) + 2 * MARGIN
            length += -length % BAND_STEP
            start = int(run[0] + run[-1] - length) // 2
            yield np.s_[start : start + length]


def _may_be_ticker(rows: NDArray[np.intp] | int, height: int) -> Any:
    return (rows < TICKER_ROWS[0] * height) | (rows > TICKER_ROWS[1] * height)
