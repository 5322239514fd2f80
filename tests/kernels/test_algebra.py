import math
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.kernels.equations import gaussian
from vidannot import kernels as kn

X = np.random.default_rng(0).uniform(-1, 1, (6, 2))
R = np.array([[0.6, 0.8], [-0.8, 0.6]])
B = np.array([[1, 2, 0], [0, -1, 3]])
WIDE, NARROW = kn.Gaussian(2), kn.Gaussian(0.5)
wide, narrow = partial(gaussian, sigma=2), partial(gaussian, sigma=0.5)
SINES, PLAIN = kn.Outer(np.sin, size=2), kn.anisotropic(WIDE, [1, 1])
FIELDS = [np.sin, np.cos, np.square]


def sines(x, y):
    return np.outer(np.sin(x), np.sin(y))


def covariance(x, y):
    return np.cov([[*u(x), *u(y)] for u in FIELDS], rowvar=False, bias=True)[:2, 2:]


def switched(x, y):
    return np.outer(x > 0, y > 0) * sines(x, y) + np.outer(x <= 0, y <= 0) * np.eye(2) * wide(x, y)


CASES = {
    "sum": (WIDE + kn.Linear(), lambda x, y: wide(x, y) + x @ y),
    "matrix sum": (SINES + PLAIN, lambda x, y: sines(x, y) + np.eye(2) * wide(x, y)),
    "scaling": (np.float32(3) * WIDE * 2, lambda x, y: 6 * wide(x, y)),
    "matrix scaling": (3 * SINES, lambda x, y: 3 * sines(x, y)),
    "product": (WIDE * NARROW, lambda x, y: wide(x, y) * narrow(x, y)),
    "matrix product": (SINES * SINES * WIDE, lambda x, y: sines(x, y) ** 2 * wide(x, y)),
    "outer": (kn.Outer(sum), lambda x, y: sum(x) * sum(y)),
    "transformed": (kn.Transformed(SINES, B), lambda x, y: B.T @ sines(x, y) @ B),
    "mapped": (kn.Mapped(SINES, np.exp), lambda x, y: sines(np.exp(x), np.exp(y))),
    "normalised": (
        kn.Normalised(kn.Linear()),
        lambda x, y: x @ y / math.hypot(*x) / math.hypot(*y),
    ),
    "multiscale": (kn.multiscale([2, 0.5], [3, 4]), lambda x, y: 3 * wide(x, y) + 4 * narrow(x, y)),
    "anisotropic": (
        kn.anisotropic(WIDE, [5, 1], R),
        lambda x, y: R.T @ np.diag([5, 1]) @ R * wide(x, y),
    ),
    "changepoint": (kn.changepoint(lambda x: x > 0, SINES, PLAIN), switched),
    "sample covariance": (kn.sample_covariance(FIELDS, size=2), covariance),
}


@pytest.mark.parametrize(("kernel", "formula"), CASES.values(), ids=CASES)
def test_equals_its_formula(kernel, formula):
    expected = np.block([[formula(x, y) for y in X] for x in X])
    assert_allclose(kn.gram(kernel, X), expected, atol=1e-12)
    assert_allclose(kernel(X[0], X[1]), formula(X[0], X[1]), atol=1e-12)


def test_a_long_sum_does_not_recurse():
    assert kn.multiscale([2] * 1500)(X[0], X[1]) == pytest.approx(wide(X[0], X[1]))


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: -1 * WIDE,
        lambda: WIDE * math.nan,
        lambda: WIDE + SINES,
        lambda: SINES * kn.Transformed(SINES, B),
        lambda: kn.Transformed(SINES, B.T),
        lambda: kn.multiscale([1, 2], [1, -1]),
        lambda: kn.multiscale([]),
        lambda: kn.anisotropic(WIDE, [1, -1]),
        lambda: kn.anisotropic(WIDE, [1, 1], B),
        lambda: kn.sample_covariance([], size=2),
        lambda: kn.gram(kn.Outer(np.sin), X),
        lambda: kn.distances(SINES, X),
    ],
)
def test_what_would_not_be_a_kernel_is_refused(attempt):
    with pytest.raises(ValueError):
        attempt()


@pytest.mark.parametrize(
    "attempt", [lambda: WIDE - NARROW, lambda: -WIDE, lambda: WIDE + -1, lambda: R * SINES]
)
def test_other_arithmetic_does_not_exist(attempt):
    with pytest.raises(TypeError):
        attempt()
