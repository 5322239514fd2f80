"""How unlike two miniatures are, once motion, lighting, captions and black bars are discounted."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Miniature = NDArray[np.uint8]
"""Y, U and V planes, of shape (3, height, width)."""
Array = NDArray[Any]

BLACK = 21
"""The highest luma of a black bar: video black, 16, plus coding noise."""
NOISE = 2.0
"""Luma contrast below this is grain, and is not amplified."""
UNRELATED = 0.5
"""The mismatch above which two pictures have nothing in common."""
ABOVE_CAPTIONS = 0.6
"""The upper share of the picture, which captions and subtitles leave alone."""


def picture_area(brightest: Array) -> tuple[slice, slice]:
    """The rows and columns inside any black bars, given each pixel's highest luma."""
    x, y, width, height = cv2.boundingRect((brightest > BLACK).view(np.uint8))
    if min(width / brightest.shape[1], height / brightest.shape[0]) < 0.25:
        return np.s_[:, :]  # A title or a lamp in the dark.
    return np.s_[y + 1 : y + height - 1, x + 1 : x + width - 1]  # The rim is partly bar.


@dataclass(frozen=True)
class Match:
    """One picture laid over another as well as motion allows."""

    mismatch: float
    """The share of detail that differs: 0 for the same picture, about 0.75 for unrelated ones."""
    flow: Array
    """How far each pixel of the first picture moved, as x and y in miniature pixels."""


class Matcher:
    """Compares miniatures of one size."""

    def __init__(self, width: int, height: int) -> None:
        self._size = (width, height)
        self._grid = np.dstack(np.meshgrid(range(width), range(height))).astype(np.float32)
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setGradientDescentIterations(8)

    def match(self, a: Miniature, b: Miniature) -> Match:
        area = picture_area(np.maximum(a[0], b[0]))
        old, new = (cv2.resize(frame[0][area], self._size) for frame in (a, b))
        flow = self._flow.calc(_levelled(old), _levelled(new), None)  # type: ignore[call-overload]
        old, new = _detail(old), _detail(new)
        moved = cv2.remap(  # type: ignore[call-overload]
            new, self._grid + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        recoloured = min(1, cv2.norm(a.ravel(), b.ravel(), cv2.NORM_L1) / a.size / (5 * NOISE))
        mismatch = min(
            _unshared(old[:rows], other[:rows], recoloured)
            for other in (moved, new)
            for rows in (len(old), round(ABOVE_CAPTIONS * len(old)))
        )
        return Match(mismatch, flow)


def _levelled(plane: Array) -> Array:
    """The plane at a standard brightness and contrast."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(plane))
    gain = 40 / (deviation + NOISE)
    return cv2.addWeighted(plane, gain, plane, 0, 128 - gain * mean)


def _detail(plane: Array) -> Array:
    """Local contrast, evened out so that a bold logo counts no more than a dim wall."""
    detail = plane - cv2.boxFilter(plane, cv2.CV_32F, (9, 9))
    evened: Array = detail / (np.sqrt(np.abs(cv2.blur(detail * detail, (9, 9)))) + NOISE)
    return evened


def _unshared(a: Array, b: Array, recoloured: float) -> float:
    """One minus the correlation of two pictures' detail. Where there is none, colour decides."""
    energy, floor = np.vdot(a, a) + np.vdot(b, b), 0.04 * a.size
    return float((energy - 2 * np.vdot(a, b) + floor * recoloured) / (energy + floor))
