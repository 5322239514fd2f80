"""How the camera moves in a shot, from how the picture's background does."""

import math
from typing import Any

import cv2
import numpy as np

from vidannot.media.pixels import Pixels
from vidannot.results import Camera
from vidannot.shots.window import BLACK, inside_bars
from vidannot.values import Value

CELL = 14
"""Pixels. Each cell gives one point, so a detailed figure counts no more than a plain wall."""
STILL = 0.12
"""Pixels by which a point may seem to move when it does not."""
STANDING = 0.3
"""If this share of the points is still, and they lie all over the picture, so is the camera."""
CLEAR = 0.035
"""The least share of the picture's width that is a move."""
UNREST = 0.015
"""Widths a second, to and fro, by which a camera is handheld."""
STRAIGHT, DOMINANT = 0.7, 2
"""A named move makes that share of its path in one direction, and is so many times any other."""

_NAMES: list[tuple[Camera, Camera]] = [
    ("pan-right", "pan-left"),
    ("tilt-down", "tilt-up"),
    ("zoom-out", "zoom-in"),
]
"""For a picture that moves left or right, moves up or down, and shrinks or grows."""


class Moves(Value):
    """Sums over steps, in widths: of the picture's centre across and down, and of its growth."""

    net: tuple[float, float, float] = (0, 0, 0)
    path: tuple[float, float, float] = (0, 0, 0)
    seconds: float = 0
    lost_seconds: float = 0
    """In which no one motion fitted."""

    def __add__(self, other: "Moves") -> "Moves":
        net, path = (
            tuple(np.add(*pair).tolist())
            for pair in ((self.net, other.net), (self.path, other.path))
        )
        seconds, lost = self.seconds + other.seconds, self.lost_seconds + other.lost_seconds
        return self.replace(net=net, path=path, seconds=seconds, lost_seconds=lost)

    @property
    def camera(self) -> Camera | None:
        if self.lost_seconds > self.seconds:
            return "moving"
        if not self.seconds:
            return None
        net, path = np.abs(self.net), np.array(self.path)
        # A zoom on something off centre moves the centre too.
        axis = 2 if net[2] >= max(net[:2]) else int(net.argmax())
        is_plain = axis == 2 or net[axis] > DOMINANT * np.delete(net, axis).max()
        if is_plain and net[axis] > max(CLEAR, STRAIGHT * path.max()):
            return _NAMES[axis][self.net[axis] > 0]
        wander = path.sum() - net.max()
        return "moving" if net.max() > CLEAR or wander > UNREST * (self.seconds + 0.5) else "static"


def step(before: Pixels, after: Pixels, seconds: float) -> Moves:
    """Between two small grey pictures. A plain one tells nothing."""
    area = inside_bars(cv2.max(before, after) > BLACK)
    before, after = (np.ascontiguousarray(each[area]) for each in (before, after))
    size = np.array(before.shape[::-1], np.float32)
    points = _corners(before)
    if len(points) < 6:
        return Moves()
    moved: Any
    moved, *_ = cv2.calcOpticalFlowPyrLK(before, after, points, None, winSize=(9, 9), maxLevel=3)  # type: ignore[call-overload]
    points, moved = points - size / 2, moved - size / 2
    still = points[np.abs(moved - points).max(axis=1) < STILL]
    if len(still) > STANDING * len(points) and (still.std(axis=0) > 0.8 * points.std(axis=0)).all():
        return Moves(seconds=seconds)
    fit, agreeing = cv2.estimateAffinePartial2D(
        points, moved, ransacReprojThreshold=0.5, maxIters=100
    )
    if fit is None or agreeing.sum() < max(4, len(points) / 3):
        return Moves(lost_seconds=seconds)
    growth = math.log(max(math.hypot(*fit[0, :2]), 1e-3)) / 2
    x, y = (fit[:, 2] / size.max()).tolist()
    return Moves(net=(x, y, growth), path=(abs(x), abs(y), abs(growth)), seconds=seconds)


def _corners(grey: Pixels) -> Any:
    """The best of each cell that has one."""
    rows, columns = (length // CELL for length in grey.shape)
    if not rows or not columns:
        return np.empty((0, 2), np.float32)
    top, left = (length % CELL // 2 for length in grey.shape)
    strength = cv2.cornerMinEigenVal(grey, 3)[top : top + rows * CELL, left : left + columns * CELL]
    cells = strength.reshape(rows, CELL, columns, CELL).swapaxes(1, 2).reshape(rows * columns, -1)
    y, x = np.divmod(cells.argmax(axis=1), CELL)
    row, column = np.divmod(np.arange(rows * columns), columns)
    points = np.column_stack([left + column * CELL + x, top + row * CELL + y]).astype(np.float32)
    return points[cells.max(axis=1) > 2e-5]
