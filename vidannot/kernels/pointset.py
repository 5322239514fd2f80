"""The attributed pointset, and its neighbourhoods."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .algebra import Floats


class Pointset:
    """n positions in 2-D or 3-D, each with an attribute vector and a weight. n may be 0.

    positions: (n, 2) or (n, 3). attributes: (n, any length). weights: (n,), by default ones.
    A weight multiplies every term of a kernel that its point takes part in.
    """

    __slots__ = ("_attributes", "_positions", "_weights")

    def __init__(
        self, positions: ArrayLike, attributes: ArrayLike, weights: ArrayLike | None = None
    ) -> None:
        self._positions = _read_only("positions", np.asarray(positions, dtype=float), 2)
        self._attributes = _read_only("attributes", np.asarray(attributes), 2)
        weights = np.ones(len(self)) if weights is None else weights
        self._weights = _read_only("weights", np.asarray(weights, dtype=float), 1)
        if len(self) and self.positions.shape[1] not in (2, 3):
            raise ValueError(f"positions must be 2-D or 3-D, not {self.positions.shape[1]}-D")
        if not len(self) == len(self.attributes) == len(self.weights):
            raise ValueError(f"{len(self)} positions need as many attribute vectors and weights")
        if (self.weights < 0).any():
            raise ValueError("weights must not be negative")

    @property
    def positions(self) -> Floats:
        return self._positions

    @property
    def attributes(self) -> Floats:
        return self._attributes

    @property
    def weights(self) -> Floats:
        return self._weights

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"Pointset(positions {self.positions.shape}, attributes {self.attributes.shape})"

    def weighted(self, factors: ArrayLike) -> Pointset:
        """The same points, with their weights multiplied by `factors`."""
        return Pointset(self.positions, self.attributes, self.weights * np.asarray(factors))

    def neighbours(self, k: int) -> NDArray[np.intp]:
        """Each point's own index and then those of its nearest others, shape (n, min(k, n)).

        Equally near points are told apart by their attributes, so that the choice survives
        reordering, translation and rotation.
        """
        count = len(self)
        if count == 0:
            return np.empty((0, 0), np.intp)
        mixture = np.sqrt(np.arange(2, self.attributes.shape[1] + 2))
        order = np.lexsort((*self.positions.T, np.einsum("nd,d->n", self.attributes, mixture)))
        squares = sum(np.subtract.outer(axis, axis[order]) ** 2 for axis in self.positions.T)
        # In single precision, distances that differ only by rounding are equal.
        remaining = np.asarray(squares, np.float32)
        points = np.arange(count)
        remaining[order, points] = -1
        nearest = np.empty((count, min(k, count)), np.intp)
        for rank in range(nearest.shape[1]):
            nearest[:, rank] = remaining.argmin(axis=1)
            remaining[points, nearest[:, rank]] = np.inf
        return order[nearest]


def _read_only(name: str, values: Floats, dimensions: int) -> Floats:
    view = values.reshape((0,) * dimensions) if values.shape == (0,) else values.view()
    if view.ndim != dimensions:
        raise ValueError(f"{name} must have {dimensions} axes, not shape {values.shape}")
    if not np.isfinite(view).all():
        raise ValueError(f"{name} must be finite")
    view.flags.writeable = False
    return view
