"""Where a face and its thumbnail lie in a picture."""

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


def shared_area(a: Box, b: Box) -> float:
    """The intersection of two boxes over their union."""
    width, height = (
        max(0, min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i])) for i in (0, 1)
    )
    return width * height / (a[2] * a[3] + b[2] * b[3] - width * height)
