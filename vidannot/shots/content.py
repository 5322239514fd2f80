"""Whether a frame is a picture at all, and whether it differs from another."""

from typing import Literal

import cv2
import numpy as np

from vidannot.media.pixels import Pixels
from vidannot.results import Content
from vidannot.shots.buffer import is_grain

FLAT, DARK = 2.5, 32
"""The highest contrast of a frame with nothing in it, and the highest luma of black."""
CHANGED = 8
"""A pixel's luma changes by more than this when something happens there."""


def content_of(luma: Pixels, colours: Pixels) -> Content:
    """Of one frame, given as its miniature's luma and in colour."""
    down, across = (length // 6 for length in luma.shape)  # Logos and watermarks lie further out.
    mean, contrast = (value.item() for value in cv2.meanStdDev(luma[down:-down, across:-across]))
    if contrast > FLAT and is_grain(luma):
        return "snow"
    if contrast < FLAT:
        return "black" if mean < DARK and colours.mean(axis=(0, 1)).max() < DARK else "blank"
    return "bars" if _are_bars(colours) else "picture"


def change_of(before: Pixels, after: Pixels) -> Literal["none", "noise", "some"]:
    """A camera's picture of a quiet scene always has noise, and a card only at some keyframes."""
    change = cv2.absdiff(before, after)
    if (change > 2 * CHANGED).mean() > 0.0005:
        return "some"
    return "none" if change.mean() < 0.6 and (change > CHANGED).mean() < 0.0005 else "noise"


def share_changed(before: Pixels, after: Pixels) -> float:
    """By much, for the contrast that the pictures have."""
    return float((cv2.absdiff(before, after) > max(CHANGED / 2, after.std() / 3)).mean())


def _are_bars(colours: Pixels) -> bool:
    """Upright stripes of at least five strong hues. A station's name may lie across them."""
    upper = colours[: len(colours) * 11 // 20].astype(np.int16)
    if (np.abs(np.diff(upper, axis=0)).max(axis=2) < 16).mean() < 0.75:
        return False
    stripes = np.median(upper, axis=0)
    high, low = stripes.max(axis=1, keepdims=True), stripes.min(axis=1, keepdims=True)
    hues = (stripes > (high + low) / 2) @ [1, 2, 4]
    widths = np.bincount(hues[(high - low > 0.5 * high + 10).ravel()], minlength=8)
    return bool((widths > len(stripes) / 16).sum() >= 5)
