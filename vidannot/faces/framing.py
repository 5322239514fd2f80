"""Boxes, and where a face and its thumbnail lie in a picture."""

import numpy as np
from numpy.typing import ArrayLike

from vidannot.results import Box


def portrait_square(centre: ArrayLike, size: float, picture: ArrayLike) -> tuple[int, int, int]:
    """Its left, top and side in pixels: the head, shifted so as to stay inside the picture."""
    sides = np.asarray(picture, np.float32)
    extent = min(1.6 * size, sides.min())
    left, top = (np.asarray(centre) - extent / 2).clip(0, sides - extent).astype(int).tolist()
    return left, top, int(extent)


def turned_box(box: Box, turns: int) -> Box:
    """Where a box lies once its picture has had so many quarter turns, anticlockwise."""
    for _ in range(turns % 4):
        x, y, width, height = box
        box = y, max(0.0, round(1 - x - width, 4)), height, width
    return box


def square_around(face: Box, picture: tuple[int, int]) -> tuple[int, int, int]:
    """The `portrait_square` of a box."""
    x, y, width, height = in_pixels(face, picture)
    return portrait_square((x + width / 2, y + height / 2), (width * height) ** 0.5, picture)


def in_pixels(box: Box, picture: tuple[int, ...]) -> Box:
    width, height = picture
    return box[0] * width, box[1] * height, box[2] * width, box[3] * height


def box_between(low: ArrayLike, high: ArrayLike, picture: ArrayLike) -> Box:
    """The part inside a picture of the rectangle with these corners, which are in pixels."""
    start, end = (np.array([low, high], float) / picture).clip(0, 1).round(4)
    return *start.tolist(), *(end - start).round(4).tolist()


def within(box: Box, crop: Box) -> Box:
    """Where a box lies in a crop of its picture."""
    (x, y, width, height), (left, top, across, down) = box, crop
    return (x - left) / across, (y - top) / down, width / across, height / down


def area(box: Box) -> float:
    return box[2] * box[3]


def shared_area(a: Box, b: Box) -> float:
    width, height = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    return max(0, width) * max(0, height)
