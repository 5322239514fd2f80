import numpy as np
import pytest

from vidannot.evaluation.measures import AlbumScore, album_score, recognition
from vidannot.kernels import Gaussian, Linear, gram

LABELS = np.repeat(range(4), 6)


@pytest.mark.parametrize("one_vs_one", [False, True])
@pytest.mark.parametrize("scale", [1, 1e-9])
def test_separate_people_are_all_recognised(scale, one_vs_one):
    matrix = scale * gram(Gaussian(1), LABELS + np.linspace(0, 0.5, 24))
    assert recognition(matrix, LABELS, 2, 3, one_vs_one=one_vs_one).accuracies == (1, 1, 1)


def test_noise_scores_chance_and_the_seed_fixes_the_splits():
    matrix = gram(Linear(), np.random.default_rng(0).normal(size=(24, 200)))
    first, again, other = (recognition(matrix, LABELS, 3, 8, seed) for seed in (0, 0, 1))
    assert first == again != other
    assert np.mean(first.accuracies) < 0.45  # Testing on training images would raise it.


def test_people_with_nothing_left_to_test_sit_out():
    labels = LABELS[4:]
    assert recognition(gram(Gaussian(1), labels), labels, 2, 1).people == 3


def test_album_measures_worked_by_hand():
    places = [0, 0.1, 0.2, 0.3, 5, 5.1, 9]
    labels = np.array([0, 0, 0, 1, 1, 1, 0])
    matrix = gram(Linear(), places)
    score = album_score(matrix, labels, threshold=1)
    assert score.clusters == 2
    assert score.identified == pytest.approx((3 / 4 + 2 / 3) / 2)
    assert score.false_positive == pytest.approx((1 / 4 + 0) / 2)
    assert album_score(matrix, labels, threshold=0.01) == AlbumScore(0.01, 0, 0, 0)


def test_the_default_threshold_admits_as_many_pairs_as_are_of_one_person():
    score = album_score(gram(Linear(), [0, 1, 10, 12]), np.array([0, 0, 1, 1]))
    assert score == AlbumScore(2, 2, 1, 0)
