import tracemalloc

import numpy as np
import pytest
from joblib import Parallel, delayed
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC

from tests.kernels.equations import random_pointsets
from vidannot import kernels as kn
from vidannot.kernels import Pointset, gram, matrices


@pytest.mark.parametrize("n_jobs", [1, 2, -1])
def test_every_block_of_a_large_matrix_is_in_its_place(n_jobs):
    x = np.random.default_rng(0).normal(size=(600, 2))
    kernel = kn.Outer(np.asarray, size=2)
    assert_allclose(gram(kernel, x, n_jobs=n_jobs), np.outer(x, x))
    assert_allclose(gram(kernel, x[:300], x[230:], n_jobs), np.outer(x[:300], x[230:]))


def test_empty_lists():
    items, kernel = random_pointsets([3, 3]), kn.SpectralKernel(1)
    shapes = [gram(kernel, *lists).shape for lists in ([[]], [[], items], [items, []])]
    assert shapes == [(0, 0), (0, 2), (2, 0)]


def test_runs_inside_another_pool():
    items, kernel = random_pointsets([6] * 9), kn.SpectralKernel(1)
    results = Parallel(2, prefer="threads")(delayed(gram)(kernel, items, n_jobs=2) for _ in "ab")
    assert_allclose(results, [gram(kernel, items)] * 2, rtol=1e-4)


def test_memory_does_not_grow_with_the_number_of_pointsets(monkeypatch):
    monkeypatch.setattr(matrices, "_PANEL", 16)
    monkeypatch.setattr(matrices, "_BATCH", 8)

    def working_memory(count):
        items = random_pointsets([20] * count, length=128)
        tracemalloc.start()
        result = gram(kn.Normalised(kn.MeanKernel(5)), items)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - result.nbytes

    assert working_memory(160) < 1.1 * working_memory(48)


def test_the_linear_kernel_induces_euclidean_distance():
    x = np.random.default_rng(0).normal(size=(70, 3))
    expected = np.linalg.norm(x[:, None] - x, axis=2)
    assert_allclose(kn.distances(kn.Linear(), x), expected, atol=1e-7)
    assert_allclose(kn.distances(kn.Linear(), x[:5], x), expected[:5], atol=1e-7)


def test_feeds_a_precomputed_svm():
    labels = np.arange(12) % 2
    items = [
        Pointset(each.positions, each.attributes + label)
        for each, label in zip(random_pointsets([8] * 12), labels, strict=True)
    ]
    kernel = kn.Normalised(kn.SpectralKernel(1))
    machine = SVC(kernel="precomputed").fit(gram(kernel, items[:6]), labels[:6])
    assert_array_equal(machine.predict(gram(kernel, items[6:], items[:6])), labels[6:])


def test_an_error_in_one_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        gram(kn.Outer(lambda x: 1 / (x - 70)), range(100), n_jobs=2)
