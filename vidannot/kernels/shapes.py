"""The shape of a neighbourhood, how alike two shapes are, and a low-rank form of that.

Equation numbers are those of Parsana et al., "Kernels on Attributed Pointsets".
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .algebra import Floats, require_positive
from .pointset import Pointset

_MAX_RANK = 256
_RESIDUAL = 2e-6
_SQUARINGS = 7
_PAIRS_IN_CACHE = 16_000


def spectral_projections(pointsets: Pointset | Sequence[Pointset], k: int, alpha: float) -> Floats:
    """For each point, f: the leading eigenvector of its neighbourhood's adjacency matrix.

    Shape (all points, k). A neighbourhood of fewer than k points is padded with zeros.

    >>> spectral_projections(Pointset([[0, 0], [1, 0]], [[1], [2]]), 2, 1).round(2).tolist()
    [[0.71, 0.71], [0.71, 0.71]]
    """
    pointsets = [pointsets] if isinstance(pointsets, Pointset) else pointsets
    sizes = np.repeat([min(k, len(each)) for each in pointsets], [len(each) for each in pointsets])
    projections = np.zeros((len(sizes), k))
    for size in set(sizes.tolist()):
        gaps = [
            _gaps(each.positions[each.neighbours(k)])
            for each in pointsets
            if min(k, len(each)) == size
        ]
        projections[sizes == size, :size] = _leading_eigenvectors(np.concatenate(gaps) / alpha)
    return projections


def _gaps(neighbourhoods: Floats) -> Floats:
    """(n, k, axes) positions to (n, k, k) distances."""
    axes = np.moveaxis(neighbourhoods, 2, 0)
    gaps: Floats = np.sqrt(sum((axis[:, :, None] - axis[:, None, :]) ** 2 for axis in axes))
    return gaps


def _distinct(rows: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """The different rows, and each row's index among them. A grid has only a few shapes."""
    keys = rows.reshape(len(rows), -1).view(f"V{rows[0].nbytes}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], inverse


def _leading_eigenvectors(gaps: Floats) -> Floats:
    count, k, _ = gaps.shape
    if k == 1:
        return np.ones((count, 1))
    gaps, inverse = _distinct(gaps)
    # Dropping the unit diagonal and rescaling keeps the eigenvectors, and keeps them
    # well defined when the points are so far apart that the matrix rounds to the identity.
    gaps += np.diag(np.full(k, np.inf))
    adjacency = np.exp(gaps.min(axis=(1, 2), keepdims=True) - gaps)
    # A high power of the matrix is nearly ffᵀ, and far quicker to find than eigenvectors.
    power = adjacency + np.eye(k) / 2
    power /= (power @ np.ones(k)).max(axis=1)[:, None, None]
    for _ in range(_SQUARINGS):
        power = power @ power
    power /= np.einsum("nii->n", power)[:, None, None]
    vectors: Floats = np.sqrt(np.einsum("nii->ni", power))
    unsettled = np.einsum("nij,nij->n", power, power) < 1 - 1e-14
    vectors[unsettled] = np.abs(np.linalg.eigh(adjacency[unsettled]).eigenvectors[..., -1])
    return vectors[inverse]


def matching_score(first: ArrayLike, second: ArrayLike, threshold: float) -> Floats:
    """Eq. 4: the largest T - |f - π(f')|² over permutations π. It is not a kernel.

    The projections lie along the last axis, and the other axes broadcast.

    >>> float(matching_score([0, 1], [1, 0], threshold=2))
    2.0
    """
    score: Floats = threshold - ((np.sort(first) - np.sort(second)) ** 2).sum(axis=-1)
    return score


def shape_similarity(first: ArrayLike, second: ArrayLike, beta: float) -> Floats:
    """Eq. 6: the mean of exp(-|f - π(f')|² / β) over permutations π. Broadcasts as eq. 4 does.

    The sum is a permanent, which takes k·2^(k-1) products rather than k·k!.

    >>> round(float(shape_similarity([0, 1], [1, 0], beta=0.01)), 3)
    0.5
    """
    require_positive(beta=beta)
    rows, columns = (np.moveaxis(np.asarray(f, float), -1, 0).copy() for f in (first, second))
    # For each subset of the columns, the sum over all ways to match it to the rows so far.
    sums: dict[int, Floats] = {0: np.array(1 / math.factorial(len(rows)))}
    for row in rows:
        factors = [np.exp(np.square(row - column) * (-1 / beta)) for column in columns]
        previous, sums = sums, {}
        for subset, total in previous.items():
            for index, factor in enumerate(factors):
                if (grown := subset | 1 << index) == subset:
                    continue
                if grown in sums:
                    sums[grown] += total * factor
                else:
                    sums[grown] = total * factor
    return sums.popitem()[1]


@dataclass(frozen=True)
class ShapeMap:
    """Features φ and a slack ρ with |S(f, f') - φ(f)·φ(f')| ≤ ρ(f) ρ(f'), where S is eq. 6.

    φ projects on the span of some landmarks. What it leaves out is itself a kernel, so the
    Cauchy-Schwarz inequality gives the bound, for any f, however far from the landmarks.
    The features come in order of importance, and those at the end can be left out too.
    """

    beta: float
    landmarks: Floats
    whitening: Floats
    ranks: NDArray[np.intp]
    """The numbers of leading features for which a slack is given."""

    def __call__(self, projections: Floats) -> tuple[Floats, Floats]:
        """φ, shape (n, landmarks), and ρ at each of `ranks`, shape (n, ranks)."""
        shapes, inverse = _distinct(projections)
        pieces = np.array_split(shapes, 1 + len(shapes) * len(self.landmarks) // _PAIRS_IN_CACHE)
        similarities = [shape_similarity(p, self.landmarks[:, None], self.beta) for p in pieces]
        features = np.hstack(similarities).T @ self.whitening
        own = shape_similarity(shapes, shapes, self.beta)[:, None]
        explained = features**2 @ (np.arange(len(self.landmarks))[:, None] < self.ranks)
        rounding = 2e-7 * own  # The features are used in single precision.
        slack = np.sqrt(np.maximum(own - explained, 0) + rounding)
        return features.astype(np.float32)[inverse], slack.astype(np.float32)[inverse]


@lru_cache(maxsize=32)
def shape_map(k: int, beta: float) -> ShapeMap:
    """Choose landmarks by pivoted Cholesky among neighbourhoods from tight to far-flung."""
    count = 64 * k * k
    corners = np.random.default_rng(0).random((count, k, 2))
    candidates = _leading_eigenvectors(_gaps(corners * np.geomspace(0.3, 50, count)[:, None, None]))
    residual = shape_similarity(candidates, candidates, beta)
    factor = np.zeros((_MAX_RANK, count))
    pivots: list[int] = []
    while len(pivots) < _MAX_RANK and (not pivots or residual.max() > _RESIDUAL):
        pivot, rank = int(residual.argmax()), len(pivots)
        column = shape_similarity(candidates, candidates[pivot], beta)
        factor[rank] = (column - factor[:rank, pivot] @ factor[:rank]) / np.sqrt(residual[pivot])
        residual = residual - factor[rank] ** 2
        pivots.append(pivot)
    factor = factor[: len(pivots)]
    principal_axes = np.linalg.eigh(factor @ factor.T).eigenvectors[:, ::-1]
    whitening = np.linalg.solve(factor[:, pivots], principal_axes)
    # With the slack as one more column, these fill whole SIMD registers.
    ranks = np.append(np.arange(7, len(pivots), 8), len(pivots))
    return ShapeMap(beta, candidates[pivots], whitening, ranks)
