"""A shot's palette, and whether it has one hue only."""

import cv2
import numpy as np

from vidannot.media.pixels import Pixels
from vidannot.results import Colour
from vidannot.shots.similarity import Array

LEVELS = 4
MOST_COLOURS, LEAST_SHARE = 5, 0.02
SAME_COLOUR = 40
"""Colours closer than this, in levels of red, green and blue, are one."""
GREY, TINTED = 4.0, 3.0
"""The most chroma that grey has; and that a tinted picture has, beyond what its luma foretells."""


def count_colours(pixels: Pixels) -> Array:
    """For each cell of the colour cube: its share of the pixels, and that times their B, G, R."""
    values = pixels.reshape(-1, 3)
    cells = values // (256 // LEVELS) @ [LEVELS**2, LEVELS, 1]
    sums = [np.bincount(cells, weights, LEVELS**3) for weights in (None, *values.T)]
    return np.column_stack(sums) / len(values)


def palette(counts: Array) -> list[Colour]:
    """Largest share first. Each cell goes to the nearest of the few largest that differ."""
    cells = counts[np.argsort(-counts[:, 0], kind="stable")[: np.count_nonzero(counts[:, 0])]]
    means = cells[:, 1:] / cells[:, :1]
    apart = np.linalg.norm(means[:, None] - means, axis=2)
    chosen = [0]
    while len(chosen) < MOST_COLOURS:
        # Size and difference both count, so a red coat is not lost among five greys.
        gaps = apart[chosen].min(axis=0)
        is_worthy = (gaps > SAME_COLOUR) & (cells[:, 0] > LEAST_SHARE / 2 * cells[:, 0].sum())
        merit = cells[:, 0] * gaps**2 * is_worthy
        if not merit.any():
            break
        chosen.append(int(merit.argmax()))
    totals = (apart[chosen].argmin(axis=0) == np.arange(len(chosen))[:, None]) @ cells
    return [
        Colour(
            hex="#" + bytes(round(value / share) for value in (red, green, blue)).hex(),
            share=round(share / cells[:, 0].sum(), 3),
        )
        for share, blue, green, red in sorted(totals.tolist(), reverse=True)
    ]


def brightness(counts: Array) -> float:
    share, *sums = counts.sum(axis=0)
    return round(float(np.dot(sums, [0.114, 0.587, 0.299]) / share / 255), 3)


def is_monochrome(pixels: Pixels) -> bool:
    """Grey, or toned as sepia is. A small coloured logo does not count."""
    values = cv2.cvtColor(pixels, cv2.COLOR_BGR2YCrCb).reshape(-1, 3).astype(np.float32)
    luma, chroma = values[:, 0] / 255, values[:, 1:] - 128
    rank = len(values) * 97 // 100
    if np.partition(np.abs(chroma).max(axis=1), rank)[rank] < GREY:
        return True
    powers = np.column_stack([np.ones_like(luma), luma, luma**2])
    tone = np.linalg.solve(powers.T @ powers + 1e-3 * np.eye(3), powers.T @ chroma)
    rest = np.abs(chroma - powers @ tone).max(axis=1)
    rank = len(values) * 9 // 10  # Chroma is stored coarsely, so it is off at sharp edges.
    return bool(np.partition(rest, rank)[rank] < TINTED * min(1, luma.std() / 0.15))
