"""How unlike two miniatures are, once motion, lighting, captions and black bars are discounted."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.threads import per_thread

Miniature = NDArray[np.uint8]
"""Y, U and V planes, of shape (3, height, width)."""
Array = NDArray[Any]

MINIATURE_SIZE = (64, 36)
"""Width and height."""
GRID = np.dstack(np.meshgrid(*map(range, MINIATURE_SIZE))).astype(np.float32)
NOISE = 2.0
"""Luma contrast below this is grain, and is not amplified."""
UNRELATED = 0.5
"""The mismatch above which two pictures have nothing in common. Motion seldom reaches it."""
ABOVE_CAPTIONS = 0.6
"""The upper share of the picture, which captions and subtitles leave alone."""
ABOVE_SUBTITLES = 0.78
"""The share in which a title card has its text."""


@dataclass(frozen=True)
class Match:
    """One picture laid over another as well as motion allows."""

    mismatch: float
    """The share of detail that differs: 0 for the same picture, about 0.75 for unrelated ones."""
    flow: Array
    """How far each pixel of the first picture moved, as x and y in miniature pixels."""
    change: float
    """The mismatch above the captions, had motion not been allowed for."""
    remainder: float
    """The same, with motion allowed for."""


def match(a: Miniature, b: Miniature) -> Match:
    old, new = (cv2.resize(frame[0], MINIATURE_SIZE) for frame in (a, b))
    flow = _optical_flow().calc(_levelled(old), _levelled(new), None)
    old, new = _detail(old), _detail(new)
    moved = cv2.remap(  # type: ignore[call-overload]
        new, GRID + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    recoloured = min(1, cv2.norm(a.ravel(), b.ravel(), cv2.NORM_L1) / a.size / (5 * NOISE))
    change, remainder, *whole = (
        _unshared(old[:rows], other[:rows], recoloured)
        for rows in (round(ABOVE_CAPTIONS * len(old)), len(old))
        for other in (new, moved)
    )
    return Match(min(change, remainder, *whole), flow, change, remainder)


@per_thread
def _optical_flow() -> Any:
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow.setFinestScale(0)
    flow.setGradientDescentIterations(8)
    return flow


def redrawn(a: Array, b: Array) -> float:
    """The share of upright edges above any subtitles that are new. It tells two texts apart."""
    rows = round(ABOVE_SUBTITLES * len(a))
    old, new = (np.diff(frame[:rows].astype(np.float32)) / (4 * NOISE) for frame in (a, b))
    return _unshared(np.tanh(old**3), np.tanh(new**3), 0, floor=0.005)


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


def _unshared(a: Array, b: Array, recoloured: float, floor: float = 0.04) -> float:
    """One minus the correlation of two pictures' detail. Where there is none, colour decides."""
    energy, floor = np.vdot(a, a) + np.vdot(b, b), floor * a.size
    return float((energy - 2 * np.vdot(a, b) + floor * recoloured) / (energy + floor))
