"""Recognition accuracy and the paper's album measures, from a Gram matrix and labels."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vidannot.identify.linkage import average_linkage

Matrix = NDArray[np.float64]
Indices = NDArray[np.intp]

SVM_COST = 100


@dataclass(frozen=True)
class Recognition:
    training_images: int
    """For each person."""
    people: int
    """Those with at least one image left to test."""
    accuracies: tuple[float, ...]
    """From 0 to 1, one a split."""

    def __str__(self) -> str:
        return f"{100 * np.mean(self.accuracies):.1f} ± {100 * np.std(self.accuracies):.1f}"


@dataclass(frozen=True)
class AlbumScore:
    """Means over the clusters of two or more faces, each taken to be its commonest person."""

    threshold: float
    clusters: int
    identified: float
    """The share of that person's faces that the cluster holds."""
    false_positive: float
    """The share of the cluster that is someone else."""


def classify(
    gram: Matrix, labels: Indices, train: Indices, test: Indices, *, one_vs_one: bool = False
) -> Indices:
    """The label that an SVM, fitted to the `train` items, gives each of the `test` items."""
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import SVC

    known = gram[np.ix_(train, train)]
    scale = known.diagonal().mean() or 1  # So that one cost suits kernels of any size.
    machine = SVC(C=SVM_COST, kernel="precomputed")
    model = machine if one_vs_one else OneVsRestClassifier(machine)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # With one image each.
        model.fit(known / scale, labels[train])
    return np.asarray(model.predict(gram[np.ix_(test, train)] / scale))


def recognition(
    gram: Matrix,
    labels: Indices,
    training_images: int,
    splits: int,
    seed: int = 0,
    *,
    one_vs_one: bool = False,
) -> Recognition:
    """Train on a random few images of each person and test on the rest, `splits` times."""
    eligible = np.flatnonzero(np.bincount(labels) > training_images)
    people = [np.flatnonzero(labels == person) for person in eligible]
    random = np.random.default_rng([seed, training_images])
    accuracies = []
    for _ in range(splits):
        halves = [np.split(random.permutation(images), [training_images]) for images in people]
        train, test = (np.concatenate(half) for half in zip(*halves, strict=True))
        guesses = classify(gram, labels, train, test, one_vs_one=one_vs_one)
        accuracies.append(float(np.mean(guesses == labels[test])))
    return Recognition(training_images, len(people), tuple(accuracies))


def album_score(gram: Matrix, labels: Indices, threshold: float | None = None) -> AlbumScore:
    """Cluster by average linkage up to a kernel distance, and score the clusters.

    The default threshold has as many pairs within it as there are pairs of one person.
    """
    squares = np.maximum(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram, 0)
    totals = np.bincount(labels)
    if threshold is None:
        pairs = np.sort(squares[np.triu_indices(len(gram), 1)])
        limit = float(pairs[(totals * (totals - 1) // 2).sum() - 1])
    else:
        limit = threshold * threshold
    clusters = average_linkage(-squares, -limit)
    scores = []
    for cluster in np.flatnonzero(np.bincount(clusters) > 1):
        counts = np.bincount(labels[clusters == cluster])
        scores.append((counts.max() / totals[counts.argmax()], 1 - counts.max() / counts.sum()))
    identified, false_positive = np.mean(scores or [(0, 0)], axis=0).tolist()
    return AlbumScore(limit**0.5, len(scores), identified, false_positive)
