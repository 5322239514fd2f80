"""The three kernels of Parsana et al., "Kernels on Attributed Pointsets with Applications"."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .algebra import Floats, require_positive
from .pointset import Pointset
from .shapes import shape_map, shape_similarity, spectral_projections
from .stacking import TOLERANCE, PointsetKernel, Stack

_Description: TypeAlias = tuple[NDArray[np.bool_], tuple[Any, ...]]


@dataclass(frozen=True)
class MeanKernel(PointsetKernel):
    """Eq. 1, the normalised sum kernel: the mean of E over all pairs of points."""

    def _factor(self, plain: Floats, first: Pointset, second: Pointset) -> float:
        return 1

    def _describe(self, pointsets: Sequence[Pointset], weights: Floats) -> _Description:
        return weights > 0, (weights[weights > 0].astype(np.float32),)

    def _reduce(
        self, plain: Floats, rows: Stack, own: slice, columns: Stack, theirs: slice
    ) -> tuple[Floats, None]:
        return plain @ rows.extras[0][own] * columns.extras[0][theirs], None


@dataclass(frozen=True)
class _LocalKernel(PointsetKernel):
    k: int = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.k, Integral) or self.k < 1:
            raise ValueError(f"k must be a whole number of at least 1, not {self.k}")


@dataclass(frozen=True)
class NeighbourhoodKernel(_LocalKernel):
    """Eq. 2 and 3: E times the mean of E between the two points' k-neighbourhoods."""

    def _factor(self, plain: Floats, first: Pointset, second: Pointset) -> Floats:
        by_row = plain[first.neighbours(self.k)].mean(axis=1)
        factor: Floats = by_row[:, second.neighbours(self.k)].mean(axis=2)
        return factor

    def _describe(self, pointsets: Sequence[Pointset], weights: Floats) -> _Description:
        # Each neighbour's row and its share of the mean. Small pointsets leave shares of 0.
        width = min(self.k, max(map(len, pointsets)))
        neighbours = np.repeat(np.arange(len(weights))[:, None], width, axis=1)
        shares = np.zeros(neighbours.shape, np.float32)
        start = 0
        for pointset in pointsets:
            own, size = slice(start, start + len(pointset)), min(self.k, len(pointset))
            neighbours[own, :size] = start + pointset.neighbours(self.k)
            shares[own, :size] = weights[own, None] / size
            start = own.stop
        # A point without weight still counts as a neighbour.
        return np.ones(len(weights), bool), (neighbours, shares)

    def _reduce(
        self, plain: Floats, rows: Stack, own: slice, columns: Stack, theirs: slice
    ) -> tuple[Floats, None]:
        count = own.stop - own.start
        averaging = np.zeros((count, count), plain.dtype)
        neighbours, shares = (extra[own, :count] for extra in rows.extras)
        np.add.at(averaging, (neighbours - own.start, np.arange(count)[:, None]), shares)
        averaged = plain @ averaging
        neighbours, shares = (extra[theirs].T for extra in columns.extras)
        sums = np.zeros(len(plain))
        for neighbour, share in zip(neighbours - theirs.start, shares, strict=True):
            sums += np.vecdot(plain, averaged.take(neighbour, axis=0)) * share
        return sums, None


@dataclass(frozen=True)
class SpectralKernel(_LocalKernel):
    """Eq. 7: E times how alike in shape the two points' k-neighbourhoods are (eq. 6).

    `alpha` is the distance, in the positions' units, over which adjacency falls by a factor e.
    `beta` is the tolerance for a difference in shape.
    """

    alpha: float = 10
    beta: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive(alpha=self.alpha, beta=self.beta)
        if self.k > 10:
            raise ValueError(f"k must be at most 10, as the cost doubles with each; not {self.k}")

    def _factor(self, plain: Floats, first: Pointset, second: Pointset) -> Floats:
        shapes = spectral_projections([first, second], self.k, self.alpha)
        return shape_similarity(shapes[: len(first), None], shapes[len(first) :], self.beta)

    def _describe(self, pointsets: Sequence[Pointset], weights: Floats) -> _Description:
        kept = weights > 0
        projections = spectral_projections(pointsets, self.k, self.alpha)[kept]
        shapes = shape_map(self.k, self.beta)
        features, slack = shapes(projections)
        features[np.abs(features) < 1e-10] = 0  # Their products would be subnormal.
        shares = weights[kept, None].astype(np.float32)
        features *= shares
        slack *= shares
        # The fewest features with which a typical entry keeps well inside the tolerance.
        enough = slack.sum(axis=0) ** 2 < TOLERANCE / 4 * (features.sum(axis=0) ** 2).sum()
        level = enough.argmax() if enough.any() else len(enough) - 1
        return kept, (features, slack, level, shapes.ranks[level])

    def _reduce(
        self, plain: Floats, rows: Stack, own: slice, columns: Stack, theirs: slice
    ) -> tuple[Floats, Floats]:
        level, rank = max(rows.extras[2:], columns.extras[2:])
        # As one more column, the slack turns into each entry's error bound at no extra cost.
        partial = plain @ np.column_stack([rows.extras[0][own, :rank], rows.extras[1][own, level]])
        sums = np.einsum("nr,nr->n", partial[:, :-1], columns.extras[0][theirs, :rank])
        return sums, partial[:, -1] * columns.extras[1][theirs, level]
