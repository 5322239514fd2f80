from typing import get_args

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from skimage import data

from vidannot.faces import Features
from vidannot.faces.description import Description
from vidannot.faces.pointsets import describe_points
from vidannot.kernels import MeanKernel, Normalised

FACE = cv2.cvtColor(data.astronaut(), cv2.COLOR_RGB2GRAY)[50:190, 155:295]
likeness = Normalised(MeanKernel(0.45, position_sigma=20))
every_kind = pytest.mark.parametrize("features", get_args(Features))


@every_kind
def test_unit_attributes_at_places_in_the_scaled_picture(features):
    points = describe_points(FACE, features)
    assert len(points) > 20
    assert points.attributes.shape[1] == (60 if features == "gabor" else 128)
    assert_allclose(np.linalg.norm(points.attributes, axis=1), 1, rtol=1e-5)
    assert 0 <= points.positions.min() < 20 and 80 < points.positions.max() < 100


@every_kind
def test_a_dimmer_larger_copy_is_nearer_than_another_picture(features):
    copy = cv2.resize(FACE // 2 + 30, (300, 300))
    face, same, other = (describe_points(each, features) for each in (FACE, copy, data.camera()))
    assert likeness(face, same) > likeness(face, other) + 0.2


@every_kind
@pytest.mark.parametrize("shape", [(100, 100), (1, 1), (2, 500), (30, 10)])
def test_a_blank_picture_has_no_detail(features, shape):
    assert not describe_points(np.zeros(shape, np.uint8), features).attributes.any()


def test_only_published_sift_repeats_a_location():
    published, upright = (describe_points(FACE, name).positions for name in ("sift", "root-sift"))
    assert len(np.unique(published, axis=0)) == len(upright) < len(published)


@pytest.mark.parametrize("features", ["folded-sift", "fine-sift"])
def test_folded_features_cannot_tell_a_mirror_image(features):
    face, mirrored = (describe_points(each, features) for each in (FACE, FACE[:, ::-1]))
    assert likeness(face, mirrored) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("slope", "orientation"), [((0, 1), 0), ((1, 1), 1), ((1, 0), 2)])
def test_dense_sift_bins_a_slope_by_its_direction(slope, orientation):
    ramp = np.tensordot(slope, np.indices((100, 100)), 1).astype(np.uint8)
    middle = describe_points(ramp, "dense-sift").attributes[24].reshape(16, 8)
    assert_allclose(middle[:, orientation], 0.25, atol=1e-3)


@every_kind
def test_attributes_survive_packing(features):
    points, nothing = describe_points(FACE, features), np.empty(0, np.float32)
    unpacked = Description(points, nothing, nothing, 1).pack().unpack().pointset
    assert_allclose(unpacked.attributes, points.attributes, atol=0.005)
    assert likeness(points, unpacked) == pytest.approx(1, abs=1e-3)
