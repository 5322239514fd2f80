"""Scalar kernels on plain vectors: embeddings, or the places where a field is sampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .algebra import Floats, Kernel, require_positive


def squared_distances(rows: Floats, columns: Floats) -> Floats:
    """Between every row of one array and every row of the other, shape (n, m)."""
    # Centring keeps the expansion accurate far from the origin.
    rows, columns = rows - rows[:1], columns - rows[:1]
    squares: Floats = (rows**2).sum(1)[:, None] + (columns**2).sum(1) - 2 * rows @ columns.T
    return np.maximum(squares, 0)


@dataclass(frozen=True)
class _VectorKernel(Kernel):
    def prepare(self, items: Sequence[ArrayLike]) -> Floats:
        return np.array(items, dtype=float).reshape(len(items), -1)


@dataclass(frozen=True)
class Linear(_VectorKernel):
    """x · x'."""

    def compare(self, rows: Floats, columns: Floats) -> Floats:
        return (rows @ columns.T)[:, :, None, None]


@dataclass(frozen=True)
class Gaussian(_VectorKernel):
    """exp(-|x - x'|² / σ²)."""

    sigma: float

    def __post_init__(self) -> None:
        require_positive(sigma=self.sigma)

    def compare(self, rows: Floats, columns: Floats) -> Floats:
        values: Floats = np.exp(squared_distances(rows, columns) / -(self.sigma**2))
        return values[:, :, None, None]
