"""Distances that take account of the collection."""

import numpy as np
import pytest

from vidannot.faces.description import Description, unit
from vidannot.identify import crowd
from vidannot.identify.clustering import Clusterer, Group
from vidannot.identify.crowd import Crowd
from vidannot.kernels import Pointset
from vidannot.kernels.expression import KernelSpec
from vidannot.scan.observations import TrackId

AVERAGE = np.eye(128)[0]


def strangers(count, typical=0.3):
    """`typical` is how much of the average face each has."""
    noise = np.random.default_rng(count).normal(size=(count, 128)) * (1 - AVERAGE)
    return typical * AVERAGE + np.sqrt(1 - typical**2) * unit(noise)


def groups(embeddings):
    points = Pointset(np.zeros((1, 2)), np.ones((1, 1)))
    return [
        Group((TrackId("", n),), (Description(points, each, each[:0], 1),), frozenset([n]))
        for n, each in enumerate(embeddings)
    ]


@pytest.mark.parametrize("sample", [2000, 300])
def test_someone_who_is_often_seen_counts_once(sample, monkeypatch):
    monkeypatch.setattr(crowd, "SAMPLE", sample)
    faces = strangers(600)
    found = Crowd.of(np.vstack([faces, np.tile(faces[0], (900, 1))]))
    assert found.people == pytest.approx(600, rel=0.02)
    assert found.average == pytest.approx(0.3 * AVERAGE * 6 / 7, abs=0.03)


def test_a_family_is_not_measured_against_its_own_average():
    faces = np.repeat(strangers(4, typical=0.5), 500, axis=0)
    assert Crowd.of(faces).stretch(faces) == pytest.approx(1, abs=0.002)


def test_more_people_must_come_closer():
    face, average = strangers(1), 0.3 * AVERAGE
    stretches = [Crowd(n, average, 0.91**0.5).stretch(face).item() for n in (0, 2000, 50_000)]
    assert stretches == pytest.approx([1, 1.01, 1.05], abs=0.002)


def test_a_likeness_that_is_only_the_average_face_joins_nobody_in_a_crowd():
    def pair(typical, first):
        """Two faces whose cosine is 0.49."""
        shared, *own = np.eye(128)[first : first + 3]
        common = typical * AVERAGE + np.sqrt(0.49 - typical**2) * shared
        return [common + np.sqrt(0.51) * each for each in own]

    faces = groups([*pair(0.69, 1), *pair(0, 4), *strangers(300)])
    plain = Clusterer(KernelSpec.model_validate({"linear": "embedding"}), 1.02, 0)

    def joined(clusterer):
        people = clusterer.cluster(faces[:4])
        return [[t.track for t in person.tracks] for person in people if person.tracks[1:]]

    assert joined(plain.among(faces[:4])) == [[0, 1], [2, 3]]
    assert joined(plain.among(faces)) == [[2, 3]]
