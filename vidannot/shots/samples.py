"""A buffer thinned to a steady rate, on which gradual transitions are sought."""

import numpy as np

from vidannot.results import TransitionKind
from vidannot.shots.buffer import Boundary, FrameBuffer, edges
from vidannot.shots.similarity import Array

PER_SECOND = 12
"""The lowest rate in common use, so that all footage looks alike and repeated frames drop out."""
UNLIKE = 0.4
"""Ends whose edges correlate better than 1 minus this are not worth a closer look."""


class Samples:
    """Every few frames of a buffer. Indices count samples, and a span includes both its ends."""

    def __init__(self, buffer: FrameBuffer, starts: range) -> None:
        """Spans may begin on the frames in `starts`."""
        self._buffer = buffer
        self._stride = buffer.frames(1 / PER_SECOND)
        self.pictures = buffer.pictures[:: self._stride]
        frames = np.arange(0, len(buffer), self._stride)
        self.starts = np.flatnonzero((frames >= starts.start) & (frames < starts.stop))
        rows = edges(self.pictures)
        products = rows @ rows.T
        energy = products.diagonal() + 1
        self.apart: Array = energy[:, None] + energy - 2 * products
        """The squared distance between the edges of each two samples."""
        self.unlike: Array = 1 - products / np.sqrt(energy[:, None] * energy)
        """One minus their correlation."""

    def is_free(self, a: int | Array, b: int | Array) -> Array:
        """Whether no known boundary or blank frame lies between two samples."""
        stretch = np.cumsum(self._buffer.taken)[:: self._stride]
        return np.asarray(stretch[a] == stretch[b])

    def changed(self, a: Array, b: Array) -> Array:
        """Which spans fit in the buffer, are free, and end unlike they begin."""
        last = np.minimum(b, len(self.pictures) - 1)
        changed: Array = (b == last) & self.is_free(a, last) & (self.unlike[a, last] > UNLIKE)
        return changed

    def mismatch(self, a: int, b: int) -> float:
        return self._buffer.mismatch(a * self._stride, b * self._stride)

    def lasting_mismatch(self, a: int, b: int) -> float:
        return self._buffer.lasting_mismatch(a * self._stride, b * self._stride)

    def drift(self, a: int, b: int) -> float:
        """How many miniature pixels the middle picture's parts lie from their place in either end.

        Transitions mix pictures where they stand; the camera and its subjects move them.
        """
        middle = (a + b) // 2 * self._stride
        flows = [self._buffer.match(middle, end * self._stride).flow for end in (a, b)]
        return float(np.abs(flows).sum(axis=3).min(axis=0).mean())

    def take(self, kind: TransitionKind, a: int, b: int) -> Boundary:
        """Make the frames between two samples a transition, which no later span may reach."""
        return self._buffer.take(Boundary.over(kind, a * self._stride + 1, b * self._stride))
