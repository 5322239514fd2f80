"""Average-linkage clustering by threshold, with pairs that must stay apart."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def average_linkage(
    similarity: ArrayLike, threshold: float, weights: ArrayLike | None = None
) -> NDArray[np.intp]:
    """Label items by cluster, joining the most similar two while they reach `threshold`.

    Two clusters are as similar as the weighted mean of their pairs, so one bad pair cannot
    chain them together. A similarity of -inf keeps its two items apart for good.
    A cluster's label is the index of its first item.
    """
    means = np.array(similarity, np.float64)
    labels = np.arange(len(means))
    mass = np.ones(len(means)) if weights is None else np.array(weights, np.float64)
    np.fill_diagonal(means, -np.inf)
    best = means.max(axis=1, initial=-np.inf)
    while best.max(initial=-np.inf) >= threshold:
        row = int(best.argmax())
        kept, gone = sorted((row, int(means[row].argmax())))
        # A mean never exceeds its parts, so only rows that were nearest to these two change.
        stale = (np.maximum(means[kept], means[gone]) >= best) & (best >= threshold)
        joined = (mass[kept] * means[kept] + mass[gone] * means[gone]) / (mass[kept] + mass[gone])
        means[kept] = means[:, kept] = joined
        means[gone] = means[:, gone] = -np.inf
        mass[kept] += mass[gone]
        labels[labels == gone] = kept
        stale[[kept, gone]] = True
        best[stale] = means[stale].max(axis=1)
    return labels
