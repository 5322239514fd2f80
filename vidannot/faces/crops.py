"""Cutting a face out of its picture."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.faces.detection import Detection
from vidannot.faces.framing import portrait_square, square_around
from vidannot.media.pixels import Pixels, fit, jpeg, shrink
from vidannot.results import Box

ALIGNED_SIDE, PORTRAIT_SIDE = 112, 128
TEMPLATE = np.array(
    [
        38.2946 + 51.6963j,
        73.5318 + 51.5014j,
        56.0252 + 71.7366j,
        41.5493 + 92.3655j,
        70.7299 + 92.2041j,
    ]
)
"""Where SFace expects the five landmarks, as x + iy."""


def aligned(pixels: Pixels, face: Detection) -> Pixels:
    """The face turned and scaled onto the template, or its box if it has no landmarks."""
    if face.landmarks is None:
        return square(pixels, face.centre, face.size, ALIGNED_SIDE)
    points = face.landmarks[:, 0] + 1j * face.landmarks[:, 1]
    # A similarity is one complex factor and an offset, so least squares is one division.
    centred = points - points.mean()
    factor = np.vdot(centred, TEMPLATE) / max(np.vdot(centred, centred).real, 1e-6) or 1
    return _warp(pixels, factor, TEMPLATE.mean() - factor * points.mean(), ALIGNED_SIDE)


def portrait(pixels: Pixels, face: Detection) -> Pixels:
    """The head as users see it in a thumbnail."""
    left, top, side = portrait_square(face.centre, face.size, pixels.shape[1::-1])
    head = pixels[top : top + side or 1, left : left + side or 1]
    return shrink(head, (PORTRAIT_SIDE, PORTRAIT_SIDE)).copy()


def square(pixels: Pixels, centre: NDArray[np.float32], extent: float, side: int) -> Pixels:
    """The `extent` pixels around `centre`, scaled to `side`."""
    factor = side / extent
    return _warp(pixels, factor, (side - 1) / 2 * (1 + 1j) - factor * complex(*centre), side)


def _warp(pixels: Pixels, factor: complex, offset: complex, side: int) -> Pixels:
    """The square picture in which the point z of `pixels` lies at `factor * z + offset`."""
    # A warp does not average what it shrinks, so a large face is drawn large and then scaled.
    times = 2 ** int(np.clip(np.log2(1.3 / abs(factor)), 0, 2))
    factor, offset = factor * times, offset * times + (times - 1) / 2 * (1 + 1j)
    matrix = np.array(
        [[factor.real, -factor.imag, offset.real], [factor.imag, factor.real, offset.imag]]
    )
    large = cv2.warpAffine(pixels, matrix, (side * times,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return shrink(np.asarray(large), (side, side))


def cut_out(picture: bytes, face: Box | None, side: int) -> bytes:
    """A smaller JPEG of a JPEG, or of the head around a face in it."""
    pixels = np.asarray(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR))
    if face is None:
        return jpeg(fit(pixels, side))
    left, top, extent = square_around(face, (pixels.shape[1], pixels.shape[0]))
    return jpeg(shrink(pixels[top : top + extent + 1, left : left + extent + 1], (side, side)))
