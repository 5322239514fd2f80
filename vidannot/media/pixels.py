"""Pictures as arrays: scaling and JPEG encoding."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Rows of BGR or grey values."""


def shrink(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Scale to a width and height without aliasing. Halving is OpenCV's one fast area filter."""
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        half = (pixels.shape[1] // 2, pixels.shape[0] // 2)
        pixels = np.asarray(cv2.resize(pixels, half, interpolation=cv2.INTER_LINEAR))
    return pixels if pixels.shape[1::-1] == size else np.asarray(cv2.resize(pixels, size))


def fit(pixels: Pixels, side: int) -> Pixels:
    """Scale down, if need be, until neither side exceeds `side`."""
    return scaled(pixels, min(side, max(pixels.shape[:2])))


def scaled(pixels: Pixels, side: int) -> Pixels:
    """To a long side of `side`."""
    height, width = pixels.shape[:2]
    scale = side / max(width, height)
    return shrink(pixels, (max(1, round(width * scale)), max(1, round(height * scale))))


def turn(pixels: Pixels, transpose: bool, flip_x: bool, flip_y: bool) -> Pixels:
    if transpose:
        pixels = np.asarray(cv2.transpose(pixels))
    for axis, flipped in enumerate((flip_y, flip_x)):
        if flipped:
            pixels = np.asarray(cv2.flip(pixels, axis))
    return pixels


def grey(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY))


def sharpness(pixels: Pixels) -> float:
    """Fine detail against overall contrast, so that lighting does not count. Takes grey."""
    detail = cv2.meanStdDev(cv2.Laplacian(pixels, cv2.CV_16S))[1].item()
    return float(detail / (cv2.meanStdDev(pixels)[1].item() + 8))


def jpeg(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
