"""A grey picture of a face as an attributed pointset, with no learned model."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.faces import Features
from vidannot.faces.description import unit
from vidannot.kernels import Pointset

Grey = NDArray[np.uint8]
Floats = NDArray[np.float32]

WIDTH = 100
"""Pictures are scaled to this width, so that positions and sizes mean the same in all."""
_CELL = 6
"""The side, in pixels, of each of a dense descriptor's 4×4 cells."""


def describe_points(grey: Grey, features: Features) -> Pointset:
    """Positions (x, y) in pixels of the scaled picture, with attributes of unit length.

    >>> describe_points(np.eye(100, dtype=np.uint8) * 255, "dense-sift")
    Pointset(positions (49, 2), attributes (49, 128))
    """
    height = max(1, round(grey.shape[0] * WIDTH / grey.shape[1]))
    method = cv2.INTER_AREA if grey.shape[1] > WIDTH else cv2.INTER_CUBIC
    scaled: Any = cv2.resize(grey, (WIDTH, height), interpolation=method)
    return _EXTRACTORS[features](scaled)


def _sift_at(grey: Grey, keypoints: Any) -> tuple[Floats, Floats]:
    if not keypoints:
        return np.empty((0, 2), np.float32), np.empty((0, 128), np.float32)
    keypoints, descriptors = cv2.SIFT.create().compute(grey, keypoints)
    return np.array([point.pt for point in keypoints]), np.asarray(descriptors, np.float32)


def _sift(grey: Grey) -> Pointset:
    """Lowe's SIFT, which may give several orientations at one place."""
    positions, descriptors = _sift_at(grey, cv2.SIFT.create().detect(grey))
    return Pointset(positions, unit(descriptors))


def _root_sift(grey: Grey) -> Pointset:
    """Faces are upright, so orientation is evidence and is not normalised away."""
    places = {point.pt: point for point in cv2.SIFT.create().detect(grey)}
    for point in places.values():
        point.angle = 0
    positions, descriptors = _sift_at(grey, list(places.values()))
    return Pointset(positions, unit(np.sqrt(descriptors)))


@cache
def _pooling(length: int, step: int) -> tuple[Floats, Floats]:
    """Grid places along one axis, and the weight of each pixel in each of their 4 cells."""
    count = max(1, length // step)
    places = (length - 1) / 2 + step * (np.arange(count) - (count - 1) / 2)
    centres = (places[:, None] + _CELL * np.array([-1.5, -0.5, 0.5, 1.5])).reshape(-1, 1)
    weights = np.maximum(0, 1 - np.abs(np.arange(length) - centres) / _CELL)
    return places.astype(np.float32), weights.astype(np.float32)


def _dense_sift(grey: Grey, step: int = 14, blur: float = 1) -> Pointset:
    """Upright RootSIFT on a grid. Pooling is separable, so two matrix products do every point."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur)
    along_x, along_y = (cv2.Sobel(smooth, cv2.CV_32F, dx, 1 - dx, ksize=1) for dx in (1, 0))
    strength, angle = cv2.cartToPolar(along_x, along_y)
    apart = np.abs(angle * np.float32(4 / np.pi) - np.arange(8, dtype=np.float32)[:, None, None])
    votes = strength * np.maximum(0, np.abs(apart - 4) - 3)  # Shared by the two nearest of 8.
    (ys, down), (xs, across) = (_pooling(length, step) for length in grey.shape)
    cells = (down @ votes @ across.T).reshape(8, len(ys), 4, len(xs), 4)
    histograms = unit(cells.transpose(1, 3, 2, 4, 0).reshape(-1, 128))
    positions = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    return Pointset(positions, unit(np.sqrt(np.minimum(histograms, 0.2))))


def _folded_sift(grey: Grey, step: int) -> Pointset:
    """Dense SIFT with the right half mirrored onto the left, so either cheek matches either."""
    views = [_dense_sift(view, step, blur=0.5) for view in (grey, grey[:, ::-1])]
    left = views[0].positions[:, 0] < WIDTH / 2
    return Pointset(
        np.vstack([view.positions[left] for view in views]),
        np.vstack([view.attributes[left] for view in views]),
    )


@cache
def _gabor_filters() -> list[Floats]:
    """3 scales × 4 orientations. Their phase lies between even and odd, to see bars and edges."""
    filters = []
    for wavelength, angle in product((8, 16, 32), np.arange(4) * np.pi / 4):
        side = 2 * round(1.25 * wavelength) + 1
        profile = cv2.getGaussianKernel(side, wavelength / 2)
        envelope = profile @ profile.T
        y, x = np.indices(envelope.shape) - side // 2
        wave = np.cos(2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / wavelength - np.pi / 4)
        filters.append(envelope * (wave - (envelope * wave).sum()))  # Blind to brightness.
    return filters


def _gabor(grey: Grey) -> Pointset:
    """Harris corners, with 12 Gabor responses at each and at its 4 neighbouring pixels."""
    found = cv2.goodFeaturesToTrack(grey, 250, 1e-6, 3, useHarrisDetector=True)
    corners = np.array([] if found is None else found, dtype=int).reshape(-1, 2)
    around = corners[:, None] + np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
    x, y = np.clip(around, 0, np.array(grey.shape[::-1]) - 1).T
    picture = grey.astype(np.float32)
    responses = [cv2.filter2D(picture, -1, each)[y, x] for each in _gabor_filters()]
    return Pointset(corners, unit(np.concatenate(responses, dtype=np.float32).T))


_EXTRACTORS: dict[Features, Callable[[Grey], Pointset]] = {
    "sift": _sift,
    "root-sift": _root_sift,
    "dense-sift": _dense_sift,
    "folded-sift": partial(_folded_sift, step=14),
    "fine-sift": partial(_folded_sift, step=6),
    "gabor": _gabor,
}
