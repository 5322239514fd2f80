"""A few seconds of video, measured for the boundary searches, and what those searches report."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from vidannot.results import TransitionKind
from vidannot.shots.similarity import NOISE, Array, Match, Miniature, match
from vidannot.shots.window import picture_area

BLANK = 3.0
"""The highest contrast of a blank frame, which may have grain or a faint watermark."""
SNOW = 0.5
"""The least distance between two frames of snow."""


@dataclass(frozen=True)
class Boundary:
    """Frames `start` to `end - 1` are mid-transition, and the new shot begins at `frame`."""

    kind: TransitionKind
    start: int
    end: int
    frame: int

    @classmethod
    def over(cls, kind: TransitionKind, start: int, end: int) -> Self:
        """A transition split at its middle."""
        return cls(kind, start, end, (start + end) // 2)

    @property
    def is_abrupt(self) -> bool:
        return self.kind in ("cut", "jump")

    def joined(self, later: Self) -> Self:
        """One transition over both. A cut inside it is where the new shot begins."""
        kinds = {piece.kind for piece in (self, later) if not piece.is_abrupt}
        whole = self.over(kinds.pop() if len(kinds) == 1 else "wipe", self.start, later.end)
        return replace(whole, frame=next((p for p in (self, later) if p.is_abrupt), whole).frame)


class FrameBuffer:
    """Consecutive frames, indexed from 0."""

    def __init__(
        self,
        frames: list[Miniature],
        first: int,
        rate: float,
        matches: dict[tuple[int, int], Match],
        opens: bool,
        closes: bool,
    ) -> None:
        """`first` is the place of the frames in the video, by which `matches` are remembered."""
        self.rate, self._first, self._matches = rate, first, matches
        self.opens, self.closes = opens, closes
        """Whether the video begins, and ends, with this buffer."""
        stack = np.array(frames)
        self._miniatures = stack = stack[..., *picture_area(stack[:, 0])]
        self.lumas: Array = stack[:, 0]
        """Without black bars or a fixed surround."""
        self.pictures = _halved(self.lumas)
        pixels = self.pictures.reshape(len(stack), -1)
        weights = _without_corners(*self.pictures.shape[1:])
        centred = pixels - pixels.mean(axis=1, keepdims=True)
        squares = centred**2
        self.contrast: Array = np.sqrt(np.abs(squares @ weights - (centred @ weights) ** 2))
        """The standard deviation of each picture. Snow is no picture, so it has none."""
        self._levelled = centred / (np.sqrt(squares.mean(axis=1, keepdims=True)) + NOISE)
        colours = stack[:, :, stack.shape[2] // 2].mean(axis=2)
        moves = self.distance(np.s_[:-1], np.s_[1:])
        for step in np.flatnonzero(moves > SNOW).tolist():
            snow = [frame for frame in (step, step + 1) if is_grain(self.pictures[frame])]
            self.contrast[snow] = 0
            colours[snow] = 128
            moves[step] *= len(snow) < 2
        # Blank frames differ only in the colour that levelling takes away.
        recoloured = np.abs(np.diff(colours, axis=0)).mean(axis=1) / (10 * NOISE)
        blank = np.maximum(self.contrast[:-1], self.contrast[1:]) < BLANK
        self.steps: Array = np.r_[0, np.maximum(blank * recoloured, moves)]
        """The distance of each frame from the one before."""
        self.taken: Array = self.contrast < BLANK
        """The frames that are blank or that a boundary leads into. Later searches keep clear."""

    def take(self, boundary: Boundary) -> Boundary:
        self.taken[boundary.start : boundary.end + 1] = True
        return boundary

    def __len__(self) -> int:
        return len(self.pictures)

    def frames(self, seconds: float) -> int:
        return max(1, round(seconds * self.rate))

    def distance(self, a: int | slice, b: slice) -> Array:
        """A cheap measure of change that ignores exposure: 0 if alike, about 1 if unrelated."""
        change: Array = np.abs(self._levelled[a] - self._levelled[b]).mean(axis=1)
        return change

    def match(self, a: int, b: int) -> Match:
        """Compare two frames by optical flow. It is costly, so it is kept for candidates."""
        key = (self._first + a, self._first + b)
        if key not in self._matches:
            near = self.frames(0.5)
            # Bars and surrounds also come and go within a buffer.
            area = picture_area(self.lumas[max(min(a, b) - near, 0) : max(a, b) + near + 1])
            self._matches[key] = match(*self._miniatures[[a, b]][..., *area])
        return self._matches[key]

    def mismatch(self, a: int, b: int) -> float:
        """See `Match.mismatch`. An index past either end means the frame at that end."""
        a, b = (min(max(index, 0), len(self) - 1) for index in (a, b))
        return self.match(a, b).mismatch if a != b else 0

    def lasting_mismatch(self, a: int, b: int) -> float:
        """The mismatch of the likest pair from the second before a span and the second after.

        It is low when the old picture comes back, as it does after someone passes the lens.
        """
        first = max(a - self.frames(1), 0)
        before = edges(self.pictures[first : a + 1])
        after = edges(self.pictures[b : b + self.frames(1) + 1])
        sizes = np.outer(*(np.linalg.norm(side, axis=1) + 1 for side in (before, after)))
        i, j = divmod(int((before @ after.T / sizes).argmax()), len(after))
        return self.mismatch(first + i, b + j)


def edges(pictures: Array) -> Array:
    """A row for each picture."""
    return np.hstack([np.diff(pictures, axis=i).reshape(len(pictures), -1) for i in (1, 2)])


def _halved(lumas: Array) -> Array:
    count, height, width = len(lumas), *(size // 2 for size in lumas.shape[1:])
    rows = lumas[:, : 2 * height, : 2 * width].reshape(-1, 2 * width)
    halved = cv2.resize(rows, None, None, 0.5, 0.5, cv2.INTER_AREA)
    return halved.reshape(count, height, width).astype(np.float32)


def is_grain(picture: Array) -> bool:
    """Whether a pixel says next to nothing of the one below, and little of the one beside it."""
    unrelated = 2 * picture.size * cv2.meanStdDev(picture)[1].item() ** 2
    down = cv2.norm(picture[1:], picture[:-1], cv2.NORM_L2SQR)
    across = cv2.norm(picture[:, 1:], picture[:, :-1], cv2.NORM_L2SQR)
    return bool(down > 0.65 * unrelated and across > 0.2 * unrelated)


def _without_corners(height: int, width: int) -> Array:
    """Weights that average a picture apart from its corners, where a logo outlasts a fade."""
    y, x = (np.abs(np.linspace(-1, 1, size)) < 0.55 for size in (height, width))
    inside = (y[:, None] | x).ravel()
    weights: Array = (inside / inside.sum()).astype(np.float32)
    return weights
