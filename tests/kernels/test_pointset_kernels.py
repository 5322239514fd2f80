import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.kernels.equations import (
    permuted_squares,
    random_pointsets,
    reference_gram,
    table,
    terms,
)
from vidannot import kernels as kn
from vidannot.kernels import Pointset, gram, stacking
from vidannot.kernels.shapes import shape_map

KINDS = [kn.MeanKernel, kn.NeighbourhoodKernel, kn.SpectralKernel]


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize(
    "kernel",
    [
        *(kind(0.45) for kind in KINDS),
        *(kind(0.45, position_sigma=8) for kind in KINDS),
        *(kind(0.06) for kind in KINDS),  # Entries far below what float32 can hold.
        kn.NeighbourhoodKernel(0.8, k=1),
        kn.NeighbourhoodKernel(0.8, k=30),
        kn.SpectralKernel(0.8, k=1),
        kn.SpectralKernel(0.8, k=2),
        kn.SpectralKernel(0.8, k=6),
        kn.SpectralKernel(0.8, alpha=3, beta=0.001),
        kn.SpectralKernel(0.8, alpha=200, beta=5),
    ],
    ids=repr,
)
def test_entries_equal_the_equations(kernel, axes):
    items = random_pointsets([10, 0, 7, 3, 1, 6], axes=axes)
    assert_allclose(gram(kernel, items), reference_gram(kernel, items), rtol=1e-4, atol=1e-300)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("convert", "sigma"),
    [
        (lambda d: (d / 6.5).astype(np.float16), 0.45),
        (lambda d: (255 * d).astype(np.uint8), 600),
        (lambda d: d + 1000, 3),
    ],
    ids=["float16", "bytes", "far from zero"],
)
def test_any_type_and_range_of_attributes(kind, convert, sigma):
    originals = random_pointsets([5, 8, 1], length=128)
    items = [Pointset(each.positions, convert(each.attributes)) for each in originals]
    assert_allclose(gram(kind(sigma), items), reference_gram(kind(sigma), items), rtol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_small_blocks_and_plain_exp_give_the_same(kind, monkeypatch):
    items = random_pointsets([9, 4, 12, 2, 7, 5, 8])
    expected = gram(kind(0.3), items)
    for name, value in {"_BLOCK": 150, "_POWER": np.exp, "_LOG_E": 1}.items():
        monkeypatch.setattr(stacking, name, value)
    assert_allclose(gram(kind(0.3), items), expected, rtol=1e-5)


def test_a_value_worked_by_hand():
    a, b = Pointset([[0, 0], [3, 4]], [[0], [1]]), Pointset([[9, 9]], [[1]])
    mean = (math.exp(-1) + 1) / 2
    assert kn.MeanKernel(1)(a, b) == pytest.approx(mean)
    assert kn.NeighbourhoodKernel(1, k=2)(a, b) == pytest.approx(mean**2)
    # f = (√½, √½) against (1, 0).
    assert kn.SpectralKernel(1, k=2, beta=1)(a, b) == pytest.approx(mean * math.exp(2**0.5 - 2))


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_pointset_is_zero_even_when_normalised(kind):
    items = [Pointset([], []), *random_pointsets([5])]
    assert_allclose(gram(kn.Normalised(kind(1)), items), [[0, 0], [0, 1]])
    assert_array_equal(gram(kind(1), items[:1]), [[0]])
    assert kind(1).point_similarities(*items).shape == (0, 5)


def test_coincident_points_have_a_uniform_projection_and_include_themselves():
    heap = Pointset(np.ones((6, 2)), np.arange(6)[:, None])
    assert_allclose(kn.spectral_projections(heap, 4, 10), np.full((6, 4), 0.5))
    assert_array_equal(heap.neighbours(4)[:, 0], range(6))


def test_far_flung_points_keep_the_shape_of_their_nearest_pair():
    spread = Pointset([[0, 0], [1e4, 0], [0, 3e4]], np.zeros((3, 1)))
    assert_allclose(kn.spectral_projections(spread, 3, 1)[0], [0.5**0.5, 0.5**0.5, 0], atol=1e-7)


@pytest.mark.parametrize("kind", KINDS)
def test_changepoint_masks_each_pair_of_points(kind):
    def mask(positions):
        return np.clip((positions[:, 1] - 10) / 20, 0, 1)

    def expected(a, b):
        u, v = mask(a.positions), mask(b.positions)
        masked = np.outer(u, v) * terms(inside, a, b) + np.outer(1 - u, 1 - v) * terms(
            outside, a, b
        )
        return masked.mean()

    inside, outside = kind(0.5), kind(1)
    items = random_pointsets([9, 12, 1, 1, 5])
    kernel = kn.pointset_changepoint(mask, inside, outside)
    assert_allclose(gram(kernel, items), table(expected, items), rtol=1e-4)


def test_compositions_keep_the_fast_path(monkeypatch):
    monkeypatch.setattr(stacking.PointsetKernel, "_directly", lambda *_: pytest.fail("slow path"))
    scales = kn.multiscale([0.6, 1], family=lambda s: kn.SpectralKernel(s, position_sigma=40))
    masked = kn.pointset_changepoint(lambda x: x[:, 1] < 50, scales, kn.NeighbourhoodKernel(1))
    kernel = kn.Normalised(masked * kn.SpectralKernel(1, k=6) + 0.5 * kn.MeanKernel(1))
    assert_allclose(gram(kernel, random_pointsets([80] * 5, spread=100)).diagonal(), 1)


@pytest.mark.parametrize("k", [2, 4, 6])
def test_theorem_3_1(k):
    """As β → 0, -β log(k! S) tends to T less the matching score."""
    f, g = kn.spectral_projections(random_pointsets([k, k], seed=k), k, alpha=10)[[0, -1]]
    g = g + np.linspace(0, 0.1, k)
    least = permuted_squares(f, g).min()
    assert kn.matching_score(f, g, threshold=2) == pytest.approx(2 - least)
    betas = least / np.array([1, 10, 100, 600])
    limits = [-b * math.log(math.factorial(k) * kn.shape_similarity(f, g, b)) for b in betas]
    assert np.all(np.diff(np.abs(np.subtract(limits, least))) < 1e-12)
    assert limits[-1] == pytest.approx(least, rel=2e-3)


@pytest.mark.parametrize(("k", "beta"), [(3, 0.1), (4, 0.05), (4, 0.001), (6, 0.05)])
def test_the_shape_features_keep_within_their_bound(k, beta):
    f = np.random.default_rng(0).dirichlet(np.full(k, 2), 60) ** 0.5
    f = np.vstack([f, np.eye(k), kn.spectral_projections(random_pointsets([40]), k, 10)])
    exact = kn.shape_similarity(f[:, None], f, beta)
    features, slacks = (each.astype(float) for each in shape_map(k, beta)(f))
    for rank, slack in zip(shape_map(k, beta).ranks, slacks.T, strict=True):
        error = np.abs(features[:, :rank] @ features[:, :rank].T - exact)
        assert np.all(error <= 1.001 * np.outer(slack, slack))


def test_pointsets_and_kernels_can_be_sent_to_other_processes():
    case = 2 * kn.Normalised(kn.SpectralKernel(1)) + kn.MeanKernel(1), random_pointsets([5, 6])
    assert_array_equal(gram(*pickle.loads(pickle.dumps(case))), gram(*case))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Pointset([[0, 0]], [[1], [2]]), "as many"),
        (lambda: Pointset([[0, 0, 0, 0]], [[1]]), "2-D or 3-D"),
        (lambda: Pointset([[0, 0]], [1]), "2 axes"),
        (lambda: Pointset([[0, math.nan]], [[1]]), "finite"),
        (lambda: Pointset([[0, 0]], [[1]], [-1]), "negative"),
        (lambda: kn.MeanKernel(0), "sigma"),
        (lambda: kn.MeanKernel(1, position_sigma=math.nan), "position_sigma"),
        (lambda: kn.NeighbourhoodKernel(1, k=2.5), "whole number"),
        (lambda: kn.SpectralKernel(1, k=11), "at most 10"),
        (lambda: kn.SpectralKernel(1, beta=-1), "beta"),
    ],
)
def test_bad_values_are_refused(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_attributes_of_different_lengths_are_refused():
    short, long = random_pointsets([4], length=2), random_pointsets([4], length=3)
    for lists in ([short + long], [short, long]):
        with pytest.raises(ValueError, match="different lengths"):
            gram(kn.MeanKernel(1), *lists)
