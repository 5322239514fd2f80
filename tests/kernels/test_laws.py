"""One set of laws, for every kernel and for random compositions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.kernels.equations import random_pointsets
from vidannot import kernels as kn
from vidannot.kernels import Pointset, gram

BASE = [
    kn.MeanKernel(0.7),
    kn.NeighbourhoodKernel(0.7, k=3),
    kn.SpectralKernel(0.7, k=4, alpha=10, beta=0.05),
]


def centre(pointset):
    return pointset.attributes.sum(axis=0) / max(len(pointset), 1)


def first_attribute(pointset):
    return centre(pointset)[0]


FIELDS = [np.sin, np.cos, np.square]
ON_VECTORS = [
    kn.Linear(),
    kn.Gaussian(0.5),
    kn.multiscale([0.2, 1], [1, 3]),
    kn.Outer(lambda x: x[:2] - 0.5, size=2),
    kn.anisotropic(kn.Gaussian(1), [3, 0.5], [[0.6, 0.8], [-0.8, 0.6]]),
    kn.changepoint(lambda x: x[0] > 0.5, kn.Gaussian(0.3), kn.Linear()),
    kn.sample_covariance([lambda x, f=f: f(x[:2]) for f in FIELDS], size=2),
]
LEAVES = [
    *BASE,
    kn.SpectralKernel(0.7, k=3, position_sigma=20),
    kn.multiscale([0.4, 0.9], family=kn.NeighbourhoodKernel),
    kn.pointset_changepoint(lambda x: x[:, 0] < 20, BASE[2], BASE[1]),
    *(kn.Mapped(kernel, centre) for kernel in ON_VECTORS),
]


def composition(random, depth):
    if depth == 0:
        return LEAVES[random.integers(len(LEAVES))]
    a, b = (composition(random, depth - 1) for _ in range(2))
    b = kn.Transformed(b, random.normal(size=(b.size, a.size)))
    rules = [a + b, a * b, random.uniform(0, 3) * a + b, kn.Normalised(a + b)]
    rules.append(kn.Outer(first_attribute) * a + b)
    return rules[random.integers(len(rules))]


def awkward_pointsets(axes=2):
    """Ordinary ones, then too few points, none, repeated positions and a grid full of ties."""
    ordinary = random_pointsets([9, 14, 6, 11, 3, 2, 1, 0, 8, 16], axes=axes)
    *rest, repeated, grid = ordinary
    places = 7.0 * np.indices((4, 4) if axes == 2 else (4, 2, 2)).reshape(axes, -1).T
    return [
        *rest,
        Pointset(repeated.positions[[0, 0, 0, 0, 0, 1, 1, 2]], repeated.attributes),
        Pointset(places, grid.attributes),
    ]


ITEMS = awkward_pointsets()


@pytest.fixture(
    scope="module", params=LEAVES + [composition(np.random.default_rng(s), 2) for s in range(12)]
)
def case(request):
    return request.param, gram(request.param, ITEMS)


def assert_same(actual, expected):
    assert_allclose(actual, expected, rtol=1e-4, atol=1e-6 * np.abs(expected).max())


def test_symmetric_and_positive_semi_definite(case):
    _, matrix = case
    assert_array_equal(matrix, matrix.T)
    eigenvalues = np.linalg.eigvalsh(matrix)
    assert eigenvalues[-1] > 0
    assert eigenvalues[0] > -1e-6 * eigenvalues[-1]


def test_cross_equals_self(case):
    kernel, matrix = case
    d = kernel.size
    assert_same(gram(kernel, ITEMS[:4], ITEMS[2:]), matrix[: 4 * d, 2 * d :])
    assert_allclose(kernel(ITEMS[0], ITEMS[1]), matrix[:d, d : 2 * d], rtol=1e-4, atol=1e-6)


def test_diagonal_equals_the_matrix(case):
    kernel, matrix = case
    blocks = matrix.reshape(len(ITEMS), kernel.size, len(ITEMS), kernel.size)
    assert_same(kernel.diagonal(kernel.prepare(ITEMS)), np.einsum("iaib->iab", blocks))


def test_parallel_equals_serial(case):
    kernel, matrix = case
    assert_same(gram(kernel, ITEMS, n_jobs=2), matrix)


def test_unchanged_by_point_order(case):
    kernel, matrix = case
    orders = [np.random.default_rng(1).permutation(len(each)) for each in ITEMS]
    shuffled = [
        Pointset(each.positions[order], each.attributes[order])
        for each, order in zip(ITEMS, orders, strict=True)
    ]
    assert_same(gram(kernel, shuffled, ITEMS), matrix)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("kernel", BASE)
def test_unchanged_by_translation_and_rotation(kernel, axes):
    random = np.random.default_rng(2)
    items = awkward_pointsets(axes)
    moved = [
        Pointset(
            each.positions @ np.linalg.qr(random.normal(size=(axes, axes))).Q
            + random.uniform(-1000, 1000, axes),
            each.attributes,
        )
        for each in items
    ]
    assert_allclose(gram(kernel, moved, items), gram(kernel, items), rtol=1e-4)
