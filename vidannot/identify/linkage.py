"""Average-linkage clustering by threshold, with pairs that must stay apart."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]


def average_linkage(
    similarity: ArrayLike, threshold: float, weights: ArrayLike | None = None, leniency: float = 0
) -> NDArray[np.intp]:
    """Label items by cluster, joining the most similar two while they reach `threshold`.

    Two clusters are as similar as the weighted mean of their pairs, so one bad pair cannot
    chain them together. A similarity of -inf keeps its two items apart for good. With `leniency`,
    that share of the two clusters' mean similarity to themselves is subtracted.
    A cluster's label is the index of its first item.
    """
    means = np.array(similarity, np.float64)
    labels = np.arange(len(means))
    mass = np.ones(len(means)) if weights is None else np.array(weights, np.float64)
    own = means.diagonal().copy()
    np.fill_diagonal(means, -np.inf)
    scores = lenient(means, own, own, leniency)
    while scores.max(initial=-np.inf) >= threshold:
        kept, gone = sorted(divmod(int(scores.argmax()), len(means)))
        share = mass[kept] / (mass[kept] + mass[gone])
        between = 2 * share * (1 - share) * means[kept, gone]
        own[kept] = share**2 * own[kept] + between + (1 - share) ** 2 * own[gone]
        means[kept] = means[:, kept] = share * means[kept] + (1 - share) * means[gone]
        means[gone] = means[:, gone] = scores[gone] = scores[:, gone] = -np.inf
        scores[kept] = scores[:, kept] = lenient(means[[kept]], own[[kept]], own, leniency)[0]
        mass[kept] += mass[gone]
        labels[labels == gone] = kept
    return labels


def lenient(between: Matrix, rows_own: Matrix, columns_own: Matrix, leniency: float) -> Matrix:
    return between - leniency * (rows_own[:, None] + columns_own) / 2
