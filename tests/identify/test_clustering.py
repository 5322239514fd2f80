from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fclusterdata
from scipy.spatial.distance import cdist

from benchmarks.scale import generated_groups
from vidannot.identify import blocks
from vidannot.identify.clustering import Clusterer, Group
from vidannot.identify.linkage import average_linkage
from vidannot.publish.screen_time import intersection, seconds, union
from vidannot.settings import IdentifySettings


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in labels}


@pytest.mark.parametrize("seed", range(10))
def test_linkage_agrees_with_scipy(seed):
    points = np.random.default_rng(seed).random((40, 2))
    ours = average_linkage(-cdist(points, points), -0.3)
    assert partition(ours) == partition(fclusterdata(points, 0.3, "distance", method="average"))


@pytest.mark.parametrize("seed", range(10))
def test_full_leniency_is_centroid_distance(seed):
    points = np.random.default_rng(seed).random((30, 2))
    labels = average_linkage(-cdist(points, points, "sqeuclidean"), -0.09, leniency=1)
    centroids = [points[list(members)].mean(axis=0) for members in partition(labels)]
    assert 1 < len(centroids) < 15
    assert (cdist(centroids, centroids) + np.eye(len(centroids)) > 0.3).all()


@pytest.mark.parametrize("seed", range(10))
def test_forbidden_pairs_stay_apart(seed):
    apart = np.triu(np.random.default_rng(seed).random((20, 20)) < 0.1, 1)
    labels = average_linkage(np.where(apart | apart.T, -np.inf, 1), 0)
    assert len(set(labels)) < 10
    assert not (labels[:, None] == labels)[apart].any()


def test_one_bad_pair_does_not_chain_two_people():
    similarity = np.kron(np.eye(2), np.full((4, 4), 0.8))
    similarity[3, 4] = similarity[4, 3] = 0.7
    assert average_linkage(similarity, 0.4).tolist() == [0] * 4 + [4] * 4


@pytest.mark.parametrize(("block_size", "jobs"), [(10, 1), (10, 2), (1000, 1)])
def test_blocks_find_the_same_people_as_the_full_matrix(block_size, jobs, monkeypatch):
    monkeypatch.setattr(blocks, "CELL_SIZE", 50)
    groups, truth = generated_groups(300)
    settings = IdentifySettings()
    people = Clusterer(settings.kernel, settings.threshold, 0.3, jobs, block_size).cluster(groups)
    assert {frozenset(key.track for key in person.tracks) for person in people} == partition(truth)


def test_a_view_that_recurs_does_not_crowd_out_the_others():
    groups, _ = generated_groups(20)
    front, side = groups[0].faces[0], replace(groups[1].faces[0], quality=0.6)
    assert Group.best_faces([(front, side)] * 10) == (front, side)


@pytest.mark.parametrize("seed", range(10))
def test_spans_agree_with_counting_seconds(seed):
    spans = np.sort(np.random.default_rng(seed).integers(50, size=(2, 5, 2))).tolist()
    first, second = ({tick for span in own for tick in range(*span)} for own in spans)
    ours, theirs = (union(map(tuple, own)) for own in spans)
    assert (seconds(ours), seconds(intersection(ours, theirs))) == (len(first), len(first & second))
