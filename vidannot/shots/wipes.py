"""Wipes: change that comes once to each band of the picture, in order, at a steady pace."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from vidannot.shots.buffer import Boundary
from vidannot.shots.samples import Samples
from vidannot.shots.similarity import NOISE, UNRELATED, Array

BANDS = 8
LENGTHS = (3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33)
"""The lengths that are tried, in samples."""
FRONT = 4.0
"""How many times more energy a band's change has while the front crosses it than otherwise."""
MOST_DETOUR = 2.0
"""More means that the front leaves the picture as it found it, as a band of tape noise does."""
MOST_DRIFT = 2.25
"""More means that the front is the edge of something that moves."""


def find_wipes(samples: Samples) -> Iterator[Boundary]:
    for a, b in _sweeps(samples):
        if (
            samples.is_free(a, b)
            and _detour(samples.pictures[a : b + 1]) < MOST_DETOUR
            and samples.mismatch(a, b) > UNRELATED
            and samples.lasting_mismatch(a, b) > UNRELATED
            and samples.drift(a, b) < MOST_DRIFT
        ):
            yield samples.take("wipe", a, b)


def _detour(span: Array) -> float:
    """The energy of the steps over that of the change that lasts: 1 if each pixel changes once."""
    return float((np.diff(span, axis=0) ** 2).sum() / ((span[-1] - span[0]) ** 2).sum())


def _sweeps(samples: Samples) -> list[tuple[int, int]]:
    """The spans in which a front crosses the picture, clearest first."""
    lengths, starts = np.meshgrid(LENGTHS, samples.starts)
    tried = samples.changed(starts, starts + lengths)
    if not tried.any():
        return []
    pixels = samples.pictures.reshape(len(samples.pictures), -1)
    steps = np.diff(pixels, axis=0, prepend=pixels[:1], append=pixels[-1:])
    energy = (steps**2 @ _bands(*samples.pictures.shape[1:]) + NOISE).reshape(len(steps), -1, BANDS)
    energy = np.hstack([energy, energy[..., ::-1]]).T  # Band, shape in each direction, step.
    found = []
    for length in np.unique(lengths[tried]).tolist():
        first = starts[tried & (lengths == length)]
        windows = energy[..., first[:, None] + np.arange(length + 2)]
        means = windows @ _timing(length)
        # Two bands may hide the front, by being alike in both shots or full of motion.
        clarity = np.sort(means[..., 0] / means[..., 1], axis=0)[2].max(axis=0)
        found += [(c, a, a + length) for c, a in zip(clarity, first.tolist(), strict=True)]
    return [(a, b) for clarity, a, b in sorted(found, reverse=True) if clarity > FRONT]


@cache
def _timing(length: int) -> Array:
    """Weights (band, 1, step, 2) that average the steps when the front is in a band, and the rest.

    The steps include one before the sweep and one after it.
    """
    step, edges = np.arange(-1, length + 1), np.linspace(0, length, BANDS + 1)[:, None]
    crossing = (step + 1 > edges[:-1]) & (step < edges[1:])
    chosen = np.stack([crossing, ~crossing], axis=2)[:, None]
    weights: Array = (chosen / chosen.sum(axis=2, keepdims=True)).astype(np.float32)
    return weights


@lru_cache(maxsize=4)
def _bands(height: int, width: int) -> Array:
    """Weights (pixel, shape × band) that average each band that each shape of wipe crosses."""
    y, x = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    # Straight and diagonal edges, barn doors, an iris and a clock hand.
    shapes = [x, y, x + y, x - y, abs(x), abs(y), np.hypot(x, y), np.arctan2(-x, y)]
    order = np.stack(shapes, axis=2).reshape(-1, len(shapes))
    band = ((order - order.min(axis=0)) / np.ptp(order, axis=0) * BANDS).clip(0, BANDS - 1)
    inside = (band.astype(int)[..., None] == np.arange(BANDS)).reshape(len(order), -1)
    weights: Array = (inside / inside.sum(axis=0).clip(1)).astype(np.float32)
    return weights
