"""Shots from one camera position, told by a signature of where their light and colours lie."""

from collections.abc import Sequence

import cv2
import numpy as np

from vidannot.media.pixels import Pixels
from vidannot.shots.similarity import Array

GRID = (12, 8)
SAME_SETUP = 0.72
"""The least correlation of two signatures."""


def layout_of(colours: Pixels) -> Array:
    """Luma and chroma on a coarse grid. Those of a shot's frames add up."""
    small = cv2.resize(colours, GRID, interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb).astype(np.float32).ravel()


def signature(layout: Array) -> bytes:
    """A vector of length 255 in signed bytes, so that a dot product is a correlation."""
    luma, *chroma = layout.reshape(*GRID[::-1], 3).transpose(2, 0, 1)
    # Most pictures are brighter in the middle or at the top, so the broadest shading counts less.
    detail = luma - 0.5 * cv2.blur(luma, (5, 5)) - 0.5 * luma.mean()
    tints = [cv2.resize(plane - 128, None, None, 0.5, 0.5, cv2.INTER_AREA) for plane in chroma]
    vector = np.concatenate([detail.ravel(), *(3 * (t - 0.7 * t.mean()).ravel() for t in tints)])
    return bytes(
        (255 * vector / (np.linalg.norm(vector) + 1e-6)).round().clip(-127, 127).astype(np.int8)
    )


def number_setups(signatures: Sequence[bytes]) -> list[int | None]:
    """From 1, in order of first use. A shot with no signature has none."""
    shots = [number for number, each in enumerate(signatures) if each]
    vectors = np.array([np.frombuffer(signatures[n], np.int8) for n in shots], np.float32) / 255
    means, sizes = np.zeros_like(vectors), np.zeros(len(shots), np.float32)
    numbers: list[int | None] = [None] * len(signatures)
    count = 0
    for shot, vector in zip(shots, vectors, strict=True):
        likeness = means[: count + 1] @ vector  # On average, to the shots of each.
        setup = int(likeness.argmax()) if likeness.max() > SAME_SETUP else count
        sizes[setup] += 1
        means[setup] += (vector - means[setup]) / sizes[setup]
        numbers[shot], count = setup + 1, max(count, setup + 1)
    return numbers
