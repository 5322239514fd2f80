"""A whole picture as a compact pointset, by which it is found again.

A stored view has one scale: upright RootSIFT at its strongest corners. It is the picture that is
looked for that tries many scales, which keeps the cost out of the scan.
"""

from functools import cache
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.media.pixels import Pixels
from vidannot.results import Box

SIDE, POINTS = 224, 96
LENGTH, BITS = 40, 24
"""The values that are kept of a descriptor, and those whose signs make its word."""
GAIN = 300
"""A stored value is this many times the true one."""
POINT = np.dtype([("place", np.uint8, 2), ("values", np.int8, LENGTH)])

Points = NDArray[Any]
Floats = NDArray[np.float32]


def describe(grey: Pixels, count: int) -> tuple[Floats, Floats]:
    """The places and descriptors of up to so many corners."""
    # The square root evens out corners in shadow and in light, as captions would take them all.
    lifted = cv2.LUT(cv2.normalize(grey, None, 0, 255, cv2.NORM_MINMAX), _ROOTS)  # type: ignore[call-overload]
    is_flat = min(grey.shape) < 8 or np.ptp(grey) < 12
    corners: Any = (
        None if is_flat else cv2.goodFeaturesToTrack(lifted, count, 0.002, 7, blockSize=5)
    )
    if corners is None:
        return np.empty((0, 2), np.float32), np.empty((0, LENGTH), np.float32)
    places = corners.reshape(-1, 2)
    _, found = cv2.SIFT.create(0, 1, sigma=1).compute(
        grey, [cv2.KeyPoint(x, y, 4, 0) for x, y in places.tolist()]
    )
    values: Any = found
    roots = np.sqrt(values / np.maximum(values.sum(axis=1, keepdims=True), 1))
    return places, roots @ _basis()


def pack(places: Floats, values: Floats) -> bytes:
    points = np.empty(len(places), POINT)
    points["place"], points["values"] = places, (values * GAIN).round().clip(-127, 127)
    return points.tobytes()


def unpack(view: bytes) -> tuple[Floats, Floats]:
    points = np.frombuffer(view, POINT)
    return points["place"].astype(np.float32), points["values"] / np.float32(GAIN)


def without(view: bytes, boxes: list[Box], size: tuple[int, int]) -> bytes:
    """Less the points that describe any part of the boxes, in a picture of that size."""
    points, scale = np.frombuffer(view, POINT), np.multiply(size, SIDE / max(size))
    for x, y, width, height in boxes:
        apart = np.abs(points["place"] - scale * (x + width / 2, y + height / 2))
        points = points[(apart > scale * (width, height) / 2 + 12).any(axis=1)]
    return points.tobytes()


def words(values: NDArray[Any]) -> NDArray[np.uint32]:
    return np.asarray((values[:, :BITS] > 0) @ (1 << np.arange(BITS)), np.uint32)


def index_of(views: list[bytes]) -> bytes:
    """A row of words for each view, padded with zeros."""
    rows = np.zeros((len(views), POINTS), "<u4")
    counts = np.array([len(view) // POINT.itemsize for view in views])
    points = np.frombuffer(b"".join(views), POINT)
    rows[np.arange(POINTS) < counts[:, None]] = words(points["values"])
    return rows.tobytes()


_ROOTS = (np.sqrt(np.arange(256) / 255) * 255).astype(np.uint8)


@cache
def _basis() -> Floats:
    """The smoothest waves over a descriptor's 4×4 cells and 8 directions. They hold most of it."""
    cosines = [np.cos(np.pi * n * (np.arange(4) + 0.5) / 4) for n in range(4)]
    angles = np.arange(8) * np.pi / 4
    turns = [
        (0, angles * 0 + 1),
        *((n, f(n * angles)) for n in (1, 2, 3) for f in (np.cos, np.sin)),
    ]
    waves = [
        (
            u * u + v * v + (3, 0, 0.5, 4)[n],
            np.einsum("i,j,k->ijk", cosines[u], cosines[v], turn).ravel(),
        )
        for u, v, (n, turn) in product(range(4), range(4), turns)
        if u or v or n
    ]
    basis = np.array([wave for _, wave in sorted(waves, key=lambda each: each[0])[:LENGTH]]).T
    return np.asarray(basis / np.linalg.norm(basis, axis=0), np.float32)
