"""A few seconds of video, measured for the boundary searches, and what those searches report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vidannot.results import TransitionKind
from vidannot.shots.similarity import NOISE, Array, Match, Miniature, picture_area

BLANK = 3.0
"""The highest contrast of a blank frame, which may have grain or a faint watermark."""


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


class FrameBuffer:
    """Consecutive frames, indexed from 0."""

    def __init__(
        self,
        frames: list[Miniature],
        rate: float,
        match: Callable[[int, int], Match],
        *,
        opens: bool,
        closes: bool,
    ) -> None:
        self.rate = rate
        self.match = match
        """Compares two frames by optical flow. It is costly, so it is kept for candidates."""
        self.opens, self.closes = opens, closes
        """Whether the video begins, and ends, with this buffer."""
        stack = np.array(frames)
        self.pictures = _pictures(stack[:, 0])
        """Luma at half size, without black bars."""
        pixels = self.pictures.reshape(len(stack), -1)
        weights = _without_corners(*self.pictures.shape[1:])
        centred = pixels - pixels.mean(axis=1, keepdims=True)
        squares = centred**2
        self.contrast: Array = np.sqrt(np.abs(squares @ weights - (centred @ weights) ** 2))
        """The standard deviation of each picture."""
        self._levelled = centred / (np.sqrt(squares.mean(axis=1, keepdims=True)) + NOISE)
        # Blank frames differ only in the colour that levelling takes away.
        colours = stack[:, :, stack.shape[2] // 2].mean(axis=2)
        recoloured = np.abs(np.diff(colours, axis=0)).mean(axis=1) / (10 * NOISE)
        blank = np.maximum(self.contrast[:-1], self.contrast[1:]) < BLANK
        self.steps: Array = np.r_[
            0, np.where(blank, recoloured, self.distance(np.s_[:-1], np.s_[1:]))
        ]
        """The distance of each frame from the one before."""

    def __len__(self) -> int:
        return len(self.pictures)

    def frames(self, seconds: float) -> int:
        return max(1, round(seconds * self.rate))

    def distance(self, a: int | slice, b: slice) -> Array:
        """A cheap measure of change that ignores exposure: 0 if alike, about 1 if unrelated."""
        change: Array = np.abs(self._levelled[a] - self._levelled[b]).mean(axis=1)
        return change

    def mismatch(self, a: int, b: int) -> float:
        """See `Match.mismatch`. An index past either end means the frame at that end."""
        a, b = (min(max(index, 0), len(self) - 1) for index in (a, b))
        return self.match(a, b).mismatch if a != b else 0


def _pictures(luma: Array) -> Array:
    count, height, width = luma.shape
    halved = cv2.resize(luma.reshape(-1, width), None, None, 0.5, 0.5, cv2.INTER_AREA)
    halved = halved.reshape(count, height // 2, width // 2)
    rows, columns = picture_area(halved.max(axis=0))
    return halved[:, rows, columns].astype(np.float32)


def _without_corners(height: int, width: int) -> Array:
    """Weights that average a picture apart from its corners, where a logo outlasts a fade."""
    y, x = (np.abs(np.linspace(-1, 1, size)) < 0.55 for size in (height, width))
    inside = (y[:, None] | x).ravel()
    weights: Array = (inside / inside.sum()).astype(np.float32)
    return weights
