"""Dividing faces into small blocks of likely matches, so that no step compares all pairs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vidannot.faces.description import Vector

NEIGHBOURS = 8
CELL_SIZE = 1500
"""Up to this many vectors are compared with one another directly."""
CELLS_PER_VECTOR = 4

Indices = NDArray[np.intp]


def blocks(vectors: Vector, floor: float, size: int, settled: Indices) -> list[list[int]]:
    """Disjoint lists of 2 to `size` rows, joined along their most similar pairs.

    Pairs less similar than `floor` are not followed, nor are pairs with the same `settled`.
    """
    from scipy.cluster.hierarchy import DisjointSet  # Slow to import, so not for small folders.

    joined = DisjointSet(range(len(vectors)))
    for pair in nearest_pairs(vectors, floor, settled):
        if sum(map(joined.subset_size, pair)) <= size:
            joined.merge(*pair)
    return sorted(sorted(block) for block in joined.subsets() if len(block) > 1)


def nearest_pairs(
    vectors: Vector, floor: float, settled: Indices, count: int = NEIGHBOURS
) -> Iterator[tuple[int, int]]:
    """Each row with its few nearest, most similar first. A pair may come more than once."""
    found = []
    for cell in _cells(vectors):
        for rows in np.array_split(cell, 1 + len(cell) // CELL_SIZE):
            similarity = vectors[rows] @ vectors[cell].T
            similarity[settled[rows, None] == settled[cell]] = -np.inf
            places = np.arange(len(rows))
            for _ in range(count):
                nearest = similarity.argmax(axis=1)
                values = similarity[places, nearest]
                near = values >= floor
                if not near.any():
                    break
                found.append((rows[near], cell[nearest[near]], values[near]))
                similarity[places, nearest] = -np.inf
    nothing = (np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32))
    firsts, seconds, values = map(np.concatenate, zip(nothing, *found, strict=True))
    order = np.argsort(-values, kind="stable")
    return zip(firsts[order].tolist(), seconds[order].tolist(), strict=True)


def _cells(vectors: Vector) -> list[Indices]:
    """Overlapping sets of rows, such that two similar rows very likely share one."""
    count = CELLS_PER_VECTOR * len(vectors) // CELL_SIZE
    if count <= CELLS_PER_VECTOR**2:
        return [np.arange(len(vectors))]
    centred = vectors - vectors.mean(axis=0)
    centres = centred[np.random.default_rng(len(vectors)).choice(len(vectors), count, False)]
    homes = np.vstack(
        [
            np.argpartition(-part @ centres.T, CELLS_PER_VECTOR)[:, :CELLS_PER_VECTOR]
            for part in np.array_split(centred, count)
        ]
    ).ravel()
    rows = np.argsort(homes, kind="stable") // CELLS_PER_VECTOR
    return [cell for cell in np.split(rows, np.cumsum(np.bincount(homes))) if len(cell)]
