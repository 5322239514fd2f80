"""The fast path that the pointset kernels share: many pointsets in one matrix product."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.lib.introspect import opt_func_info
from numpy.typing import NDArray

from .algebra import Floats, Kernel, require_positive
from .pointset import Pointset
from .vectors import squared_distances

_BLOCK = 350_000
"""Point pairs worked on at once: few enough to stay in cache, and enough to hide the Python."""
_LOWEST_EXPONENT = -38
"""Lower exponents are raised to this, as products of their powers would be slow subnormals."""
TOLERANCE = 5e-5
"""An entry whose error bound is a larger share of it is worked out again, directly."""
_SINGLE_PRECISION_LIMIT = 600
"""The rounding error of an exponent, in units of 2⁻²⁴, up to which float32 will do."""

# NumPy's exp2 is twice as fast as its exp where it has SIMD code, and far slower elsewhere.
_EXP2_TARGET = opt_func_info("^exp2$", "float32").get("exp2", {}).get("ff", {}).get("current", "")
_POWER, _LOG_E = (np.exp2, 1 / math.log(2)) if _EXP2_TARGET.endswith(("V4", "SKX")) else (np.exp, 1)


@dataclass(frozen=True)
class Stack:
    """The points of a batch of pointsets, one a row, ready to be compared."""

    pointsets: Sequence[Pointset]
    """Those with any weight. The rest are 0 against everything."""
    places: NDArray[np.intp]
    """Where each is in the batch."""
    count: int
    """The length of the batch."""
    starts: NDArray[np.intp]
    """Each pointset's first row, and then the end of the last."""
    vectors: Floats
    """Like [√2 v, -|v|², 1]: a dot product with the last two swapped is -|v - v'|² · _LOG_E."""
    radius: float
    """The largest |v|."""
    masses: Floats
    """Each pointset's mean weight."""
    extras: tuple[Any, ...]
    """What one kind of kernel needs to know of each row."""


@dataclass(frozen=True)
class PointsetKernel(Kernel):
    """The mean, over pairs of points, of E = exp(-|d - d'|² / σ²) times some further factor.

    With `position_sigma`, E also has the factor exp(-|x - x'|² / position_sigma²).
    """

    sigma: float
    position_sigma: float | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        require_positive(sigma=self.sigma, position_sigma=self.position_sigma)

    def point_similarities(self, first: Pointset, second: Pointset) -> Floats:
        """The kernel between each point of one and each of the other, shape (n, m), unweighted."""
        if not len(first) or not len(second):
            return np.zeros((len(first), len(second)))
        plain = np.exp(-squared_distances(self._scaled([first]), self._scaled([second])))
        return plain * self._factor(plain, first, second)

    @abstractmethod
    def _factor(self, plain: Floats, first: Pointset, second: Pointset) -> Floats | float:
        """What multiplies E, worked out directly."""

    @abstractmethod
    def _describe(
        self, pointsets: Sequence[Pointset], weights: Floats
    ) -> tuple[NDArray[np.bool_], tuple[Any, ...]]:
        """Which points to stack, and the extras of those. `weights` are already divided by n."""

    @abstractmethod
    def _reduce(
        self, plain: Floats, rows: Stack, own: slice, columns: Stack, theirs: slice
    ) -> tuple[Floats, Floats | None]:
        """Sum E (their points × one pointset's own) over the latter: values and error bounds."""

    def _scaled(self, pointsets: Sequence[Pointset]) -> Floats:
        """The vectors v for which E = exp(-|v - v'|²)."""
        if len({each.attributes.shape[1] for each in pointsets}) > 1:
            raise ValueError("the pointsets have attributes of different lengths")
        vectors = np.concatenate([each.attributes for each in pointsets], dtype=float)
        vectors *= 1 / self.sigma
        if self.position_sigma is None:
            return vectors
        positions = np.concatenate([each.positions for each in pointsets])
        return np.hstack([vectors, positions / self.position_sigma])

    def prepare(self, items: Sequence[Pointset]) -> Stack:
        places = np.flatnonzero([each.weights.any() for each in items])
        pointsets = [items[place] for place in places.tolist()]
        if not pointsets:
            return Stack([], places, len(items), places, np.empty(0), 0, np.empty(0), ())
        weights = np.concatenate([each.weights / len(each) for each in pointsets])
        starts = np.cumsum([0, *map(len, pointsets)])
        masses = np.add.reduceat(weights, starts[:-1])
        # Weights that sum to 1 are safe in single precision, whatever their scale was.
        kept, extras = self._describe(pointsets, weights / np.repeat(masses, np.diff(starts)))
        scaled = self._scaled(pointsets)
        if not kept.all():
            scaled, starts = scaled[kept], np.append(0, np.cumsum(kept))[starts]
        vectors, radius = _augmented(scaled, pointsets[0].attributes.shape[1])
        return Stack(pointsets, places, len(items), starts, vectors, radius, masses, extras)

    def compare(self, rows: Stack, columns: Stack) -> Floats:
        values = np.zeros((rows.count, columns.count))
        last = len(columns.pointsets)
        for index, place in enumerate(rows.places if last else ()):
            first = index if rows is columns else 0
            values[place, columns.places[first:]] = self._row(rows, index, columns, first, last)
        if rows is columns:
            values += np.triu(values, 1).T
        return values[:, :, None, None]

    def diagonal(self, batch: Stack) -> Floats:
        values = np.zeros((batch.count, 1, 1))
        for index, place in enumerate(batch.places):
            values[place] = self._row(batch, index, batch, index, index + 1)
        return values

    def _row(self, rows: Stack, index: int, columns: Stack, first: int, last: int) -> Floats:
        """The kernel between one pointset of `rows` and those from `first` to before `last`."""
        if rows.vectors.shape[1] != columns.vectors.shape[1]:
            raise ValueError("the pointsets have attributes of different lengths")
        own = slice(*rows.starts[index : index + 2])
        swapped = rows.vectors[own].T.copy()
        swapped[[-2, -1]] = swapped[[-1, -2]]
        clamps = (rows.radius + columns.radius) ** 2 > -_LOWEST_EXPONENT
        pairs = swapped.shape[1] * int(columns.starts[last] - columns.starts[first])
        step = math.ceil((last - first) / math.ceil(pairs / _BLOCK))
        values, bounds = np.empty(last - first), np.zeros(last - first)
        for start in range(first, last, step):
            starts = columns.starts[start : min(start + step, last) + 1]
            theirs, done = slice(starts[0], starts[-1]), slice(start - first, start - first + step)
            plain = columns.vectors[theirs] @ swapped
            if clamps:
                plain.clip(_LOWEST_EXPONENT * _LOG_E, 0, out=plain)
            sums, errors = self._reduce(_POWER(plain, out=plain), rows, own, columns, theirs)
            values[done] = np.add.reduceat(sums, starts[:-1] - starts[0])
            if errors is not None:
                bounds[done] = np.add.reduceat(errors, starts[:-1] - starts[0])
        doubtful = bounds + 2 * math.exp(_LOWEST_EXPONENT) > TOLERANCE * values
        values *= rows.masses[index] * columns.masses[first:last]
        for column in doubtful.nonzero()[0].tolist():
            values[column] = self._directly(
                rows.pointsets[index], columns.pointsets[first + column]
            )
        return values

    def _directly(self, first: Pointset, second: Pointset) -> float:
        total = first.weights @ self.point_similarities(first, second) @ second.weights
        return float(total) / (len(first) * len(second))


def _augmented(scaled: Floats, attribute_length: int) -> tuple[Floats, float]:
    """`Stack.vectors`, in the cheapest precision that will do, and `Stack.radius`."""
    squares = np.einsum("nd,nd->n", scaled, scaled)
    of_attributes = squares - (scaled[:, attribute_length:] ** 2).sum(axis=1)
    # Positions come last in the dot product, so their size affects only a few roundings.
    rounding = math.sqrt(attribute_length) * of_attributes.max() + 2 * squares.max()
    precision = np.float32 if rounding < _SINGLE_PRECISION_LIMIT else np.float64
    vectors: Floats = np.empty((len(scaled), scaled.shape[1] + 2), precision)
    np.multiply(scaled, math.sqrt(2 * _LOG_E), out=vectors[:, :-2])
    vectors[:, -2], vectors[:, -1] = -squares, _LOG_E
    return vectors, math.sqrt(squares.max())
