"""Where the picture is: inside any black bars, and inside any fixed surround."""

import cv2
import numpy as np
from numpy.typing import NDArray

BLACK = 21
"""The highest luma of a black bar: video black, 16, plus coding noise."""
SMALLEST = 0.25
"""A lesser share of the width or height is a title, a lamp in the dark or a caption."""
GRAIN = 3
"""Luma that changes by no more than this stands still."""
FIXED = 0.2
"""A surround changes by less than this share of what the picture in it does."""

Lumas = NDArray[np.uint8]
Area = tuple[slice, slice]


def picture_area(lumas: Lumas) -> Area:
    """The rows and columns that the picture takes in consecutive frames."""
    brightest = lumas.max(axis=0)
    height, width = brightest.shape
    lit = cv2.boundingRect((brightest > BLACK).view(np.uint8))
    for x, y, columns, rows in (_window(brightest - lumas.min(axis=0)), lit):
        if min(columns / width, rows / height) >= SMALLEST:
            return _inside_rim(y, rows, height), _inside_rim(x, columns, width)
    return np.s_[:, :]


def _inside_rim(start: int, length: int, whole: int) -> slice:
    """A pixel on the rim is partly surround."""
    return np.s_[:] if length == whole else np.s_[start + 1 : start + length - 1]


def _window(change: Lumas) -> cv2.typing.Rect:
    """The rectangle over the middle that changes while the rest stays, or an empty one."""
    height, width = change.shape
    moving = (change > GRAIN).view(np.uint8)
    alive = (change > max(GRAIN, FIXED * cv2.mean(change, moving)[0])).view(np.uint8)
    solid = cv2.morphologyEx(alive, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    x, y, columns, rows = cv2.boundingRect(solid)
    if (
        y < height / 2 < y + rows
        and x < width / 2 < x + columns
        and columns * rows < 0.8 * alive.size
    ):
        padded = np.pad(change, 2)[y : y + rows + 4, x : x + columns + 4]
        sides = (padded, padded[::-1], padded.T, padded.T[::-1])
        # On each side, the line inside the rim changes and the line outside it does not.
        if all(
            (FIXED * side[3, 3:-3] > side[0, 3:-3] + FIXED * GRAIN).mean() > 0.7 for side in sides
        ):
            return x, y, columns, rows
    return 0, 0, 0, 0


def inside_bars(lit: NDArray[np.bool_]) -> Area:
    """All but the dark margins that opposite sides of one picture share."""
    height, width = lit.shape
    x, y, columns, rows = cv2.boundingRect(lit.view(np.uint8))
    x, y = min(x, width - x - columns), min(y, height - y - rows)
    if 3 * x >= width or 3 * y >= height:
        return np.s_[:, :]
    return _inside_rim(y, height - 2 * y, height), _inside_rim(x, width - 2 * x, width)
