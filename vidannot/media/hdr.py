"""HDR (BT.2100) pictures as an ordinary screen should show them."""

from functools import cache

import cv2
import numpy as np

from vidannot.media.pixels import Pixels

PQ, HLG = HDR_TRANSFERS = (16, 18)
"""FFmpeg's numbers for the two transfer functions."""
WHITE_NITS, PEAK_NITS = 203, 1000
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


def tone_map(pixels: Pixels, transfer: int) -> Pixels:
    # Mixing primaries after the gamma curve is exact for greys and close for skin, and is cheap.
    to_bgr = BT2020_TO_BT709[::-1, ::-1].copy()
    return np.asarray(cv2.transform(cv2.LUT(pixels, _curve(transfer)), to_bgr))


@cache
def _curve(transfer: int) -> Pixels:
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** 6.277395
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = PEAK_NITS * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    light = nits / WHITE_NITS
    # Unchanged up to half of white; highlights roll off smoothly into the rest.
    light = np.where(light < 0.5, light, 1 - 0.25 / light.clip(0.5))
    return np.asarray(np.round(255 * light ** (1 / 2.2)), np.uint8)
