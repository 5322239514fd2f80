"""Find shot boundaries in a stream of frame miniatures."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.results import TransitionKind

MINIATURE_SIZE = (64, 36)
"""Width and height."""


@dataclass(frozen=True)
class Boundary:
    """Frames `start` to `end - 1` are mid-transition, and the new shot begins at `frame`."""

    kind: TransitionKind
    start: int
    end: int
    frame: int


class BoundaryFinder:
    """Takes every frame in order and reports boundaries as they become certain."""

    def __init__(self, frame_rate: float) -> None:
        self.boundaries: list[Boundary] = []
        self.settled = 0
        self._previous: NDArray[np.uint8] | None = None
        self._usual = 255.0

    def push(self, miniature: NDArray[np.uint8]) -> None:
        """Add the next frame: Y, U and V planes of shape (3, height, width)."""
        if self._previous is not None:
            change = float(cv2.absdiff(miniature[0], self._previous[0]).mean())
            if change > 10 + 2 * self._usual:
                self.boundaries.append(Boundary("cut", self.settled, self.settled, self.settled))
            self._usual = change
        self._previous = miniature
        self.settled += 1

    def finish(self) -> None:
        """Settle the last frames."""
