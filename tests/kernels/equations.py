"""The paper's equations, written out as loops, and random pointsets to try them on."""

from itertools import permutations

import numpy as np

from vidannot.kernels import Pointset


def random_pointsets(counts, seed=0, axes=2, length=5, spread=40):
    random = np.random.default_rng(seed)
    return [
        Pointset(random.uniform(0, spread, (n, axes)), random.uniform(0, 1, (n, length)))
        for n in counts
    ]


def gaussian(x, y, sigma):
    return np.exp(-np.sum((np.asarray(x, float) - y) ** 2) / sigma**2)


def neighbourhood(pointset, i, k):
    return np.argsort(np.linalg.norm(pointset.positions - pointset.positions[i], axis=1))[:k]


def projection(pointset, i, k, alpha):
    x = pointset.positions[neighbourhood(pointset, i, k)]
    adjacency = np.exp(-np.linalg.norm(x[:, None] - x, axis=2) / alpha)
    return np.pad(np.abs(np.linalg.eigh(adjacency)[1][:, -1]), (0, k - len(x)))


def permuted_squares(f, g):
    return np.sum((f - np.array(list(permutations(g)))) ** 2, axis=1)


def terms(kernel, a, b):
    """The summand of eq. 1, 3 or 7 for each pair of points, by the kernel's parameters."""
    e = np.ones((len(a), len(b)))
    for i, j in np.ndindex(e.shape):
        e[i, j] = gaussian(a.attributes[i], b.attributes[j], kernel.sigma)
        if kernel.position_sigma:
            e[i, j] *= gaussian(a.positions[i], b.positions[j], kernel.position_sigma)
    factor = np.ones(e.shape)
    if hasattr(kernel, "beta"):
        f, g = ([projection(p, i, kernel.k, kernel.alpha) for i in range(len(p))] for p in (a, b))
        for i, j in np.ndindex(e.shape):
            factor[i, j] = np.exp(-permuted_squares(f[i], g[j]) / kernel.beta).mean()
    elif hasattr(kernel, "k"):
        for i, j in np.ndindex(e.shape):
            factor[i, j] = e[neighbourhood(a, i, kernel.k)][:, neighbourhood(b, j, kernel.k)].mean()
    return e * factor


def table(function, items):
    return np.array([[function(a, b) for b in items] for a in items])


def reference_gram(kernel, pointsets):
    return table(lambda a, b: terms(kernel, a, b).sum() / max(len(a) * len(b), 1), pointsets)
