"""Finding the views that show a picture: a shortlist by shared words, then the pointset kernel."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.kernels import Kernel, MeanKernel, Pointset
from vidannot.media.pixels import Pixels, grey, scaled
from vidannot.shots.views import BITS, POINTS, SIDE, Floats, describe, unpack, words

SCALES = 2 ** (np.arange(-4, 7) / 4)
"""From a crop of half the width, to a picture that takes a third of a larger one's."""
QUERY_SIDE = round(SIDE * SCALES[-1])
MOST_POINTS = 400
DOUBTFUL_BITS = 6
"""A word also stands for those that differ in its least certain bits."""
SHORTLIST = 30
NEAR = 8
"""Pixels by which two matches may differ in their offset, and still agree."""
KERNEL = MeanKernel(sigma=0.3, position_sigma=NEAR)
SAME = 0.07
"""The least value of the normalised kernel."""
LEAST_MATCHES, SPREAD = 7, 0.05
"""Matches must be that many and, unlike those of a shared logo or caption, that widely spread."""


class Hit(NamedTuple):
    likeness: float
    key: str
    view: int

    @property
    def distance(self) -> float:
        return math.sqrt(max(0, 2 - 2 * self.likeness))


class Query:
    def __init__(self, pixels: Pixels, kernel: Kernel = KERNEL) -> None:
        plain, self._kernel = grey(pixels), kernel
        pictures = [scaled(plain, round(SIDE * scale)) for scale in SCALES]
        counts = [min(MOST_POINTS, round(POINTS * max(1, scale**2))) for scale in SCALES]
        places, values = zip(*map(describe, pictures, counts), strict=True)
        self._levels = np.repeat(np.arange(len(SCALES)), list(map(len, places)))
        self._places, self._values = np.vstack(places), np.vstack(values)

    def hits(
        self, indexes: Iterable[tuple[str, bytes]], view: Callable[[str, int], bytes]
    ) -> list[Hit]:
        """Best first. The shortlist goes on for as long as it yields."""
        found: list[Hit] = []
        misses = 0
        for key, number in self._likeliest(indexes) if len(self._places) else ():
            if (likeness := self.likeness(*unpack(view(key, number)))) >= SAME:
                found.append(Hit(likeness, key, number))
            elif (misses := misses + 1) > SHORTLIST + len(found):
                break
        return sorted(found, reverse=True)

    def likeness(self, places: Floats, values: Floats) -> float:
        """The normalised kernel between a view and the query, where they overlap once aligned."""
        if len(places) < LEAST_MATCHES:
            return 0
        nearest = (values @ self._values.T - (self._values**2).sum(axis=1) / 2).argmax(axis=1)
        offsets, levels = self._places[nearest] - places, self._levels[nearest]
        agree = (np.abs(offsets[:, None] - offsets).max(axis=2) < NEAR) & (
            levels[:, None] == levels
        )
        best = int(agree.sum(axis=1).argmax())
        if agree[best].sum() < LEAST_MATCHES / 2:
            return 0
        own = self._levels == levels[best]
        theirs, their_values = self._places[own], self._values[own]
        # The scales are a fifth apart, so the matches at the best one tell the rest.
        partner = (values @ their_values.T - (their_values**2).sum(axis=1) / 2).argmax(axis=1)
        fit, matched = cv2.estimateAffinePartial2D(
            theirs[partner], places, ransacReprojThreshold=4, maxIters=500
        )
        if fit is None or not 0.7 < fit[0, 0] < 1.4 or matched.sum() < LEAST_MATCHES:
            return 0
        matches = places[matched.ravel() > 0]
        if np.subtract(*np.percentile(matches, (85, 15), axis=0)).min() < SPREAD * SIDE:
            return 0
        moved = theirs @ fit[:, :2].T + fit[:, 2]
        ours, shown = _inside(places, moved), _inside(moved, places)
        first = Pointset(places[ours], values[ours])
        second = Pointset(moved[shown], their_values[shown])
        kernel = self._kernel
        return float(kernel(first, second) / np.sqrt(kernel(first, first) * kernel(second, second)))

    def _likeliest(self, indexes: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, int]]:
        """Views by the words that they share with the query. A common word counts for little."""
        wanted = np.zeros(1 << BITS, bool)
        doubtful = np.argsort(np.abs(self._values[:, :BITS]), axis=1)[:, :DOUBTFUL_BITS]
        choices = np.arange(1 << DOUBTFUL_BITS)[:, None] >> np.arange(DOUBTFUL_BITS) & 1
        wanted[words(self._values) ^ choices @ (1 << doubtful.T)] = True
        wanted[0] = False  # The word of no point.
        keys, ends, views, shared = [], [0], [], []
        for key, index in indexes:
            own = np.frombuffer(index, "<u4")
            at = np.flatnonzero(wanted.take(own, mode="wrap"))
            views.append(ends[-1] + at // POINTS)
            shared.append(own[at])
            keys.append(key)
            ends.append(ends[-1] + len(own) // POINTS)
        if not keys:
            return
        _, word, counts = np.unique(np.concatenate(shared), return_inverse=True, return_counts=True)
        scores = np.bincount(np.concatenate(views), np.log(1 + ends[-1] / counts)[word], ends[-1])
        for view in np.argsort(-scores, kind="stable").tolist():
            owner = int(np.searchsorted(ends, view, "right")) - 1
            yield keys[owner], view - ends[owner]


def _inside(places: Floats, others: Floats) -> NDArray[np.bool_]:
    return np.asarray(
        ((places >= others.min(axis=0) - NEAR) & (places <= others.max(axis=0) + NEAR)).all(axis=1)
    )
