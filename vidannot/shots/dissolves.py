"""Dissolves: every pixel goes straight from one picture's value to another's, without moving."""

from collections.abc import Iterator

import cv2
import numpy as np

from vidannot.shots.buffer import Boundary
from vidannot.shots.samples import Samples
from vidannot.shots.similarity import Array

REACHES = (1, 2, 3, 4, 6, 8, 11, 15, 20)
"""Half the lengths that are tried, in samples."""
DIFFERENT = 0.35
"""The least mismatch between the ends. A span may hold only the middle of a dissolve."""
BEND = 0.6
"""The most bend that is allowed, for a mismatch of 1 and a drift of 1 pixel.

More finds more dissolves between moving shots, and takes more motion for dissolves.
"""
LEAST_DRIFT = 0.75
"""Optical flow reports about this much between pictures that stand still as they mix."""


def find_dissolves(samples: Samples) -> Iterator[Boundary]:
    for a, b in _likely_spans(samples):
        if samples.is_free(a, b) and _dissolves(samples, a, b):
            is_wipe = is_patchwork(samples.pictures[a : b + 1])
            yield samples.take("wipe" if is_wipe else "dissolve", *_extent(samples, a, b))


def _likely_spans(samples: Samples) -> list[list[int]]:
    """Spans whose middle lies near the point halfway between their ends, likeliest first."""
    reach, a = np.meshgrid(REACHES, samples.starts)
    tried = (a % np.maximum(reach // 3, 1) == 0) & samples.changed(a, a + 2 * reach)
    a, middle, b = ((a + i * reach)[tried] for i in range(3))
    apart = samples.apart
    progress = 0.5 + (apart[a, middle] - apart[b, middle]) / (2 * apart[a, b])
    # The squared distance from the line between the ends: 0 for a mix, 0.75 if unrelated to both.
    detour = apart[a, middle] / apart[a, b] - progress**2
    likely = (abs(progress - 0.5) < 0.25) & (detour < 0.4)
    order = np.argsort((detour - samples.unlike[a, b])[likely], kind="stable")
    spans: list[list[int]] = np.c_[a, b][likely][order].tolist()
    return spans


def _dissolves(samples: Samples, a: int, b: int) -> bool:
    """The more the ends differ and the less the picture moves, the more bend is forgiven."""
    bend = _bend(samples.pictures[a : b + 1])
    if bend > samples.unlike[a, b] / 2:  # Hopeless, so spare the optical flow.
        return False
    mismatch = samples.mismatch(a, b)
    most_drift = (BEND * mismatch / max(bend, 0.01)) ** 2
    return (
        mismatch > DIFFERENT
        and most_drift > LEAST_DRIFT
        and most_drift > samples.drift(a, b)
        and samples.lasting_mismatch(a, b) > DIFFERENT
    )


def _bend(span: Array) -> float:
    """The furthest that a picture strays from a steady mix of the ends, over their difference."""
    change = (span[-1] - span[0]).ravel()
    shares = np.arange(len(span), dtype=np.float32)[:, None] / (len(span) - 1)
    stray = (span - span[0]).reshape(len(span), -1) - shares * change
    return float(np.abs(stray).sum(axis=1).max() / np.abs(change).sum())


def is_patchwork(span: Array) -> bool:
    """Whether the middle picture's pixels are old or new rather than mixed, as in a fancy wipe."""
    old, middle, new = span[0], span[len(span) // 2], span[-1]
    nearer = np.minimum(abs(middle - old), abs(middle - new))
    return bool(nearer.sum() < abs(middle - (old + new) / 2).sum())


def _extent(samples: Samples, a: int, b: int) -> tuple[int, int]:
    """The corners of the flat, rising, flat line that best fits the progress from `a` to `b`."""
    middle, times = (a + b) // 2, np.arange(len(samples.pictures))
    times = times[(abs(times - middle) <= b - a + 1) & samples.is_free(times, middle)]
    corners = np.meshgrid(times[times < middle], times[times > middle])
    starts, ends = (corner.reshape(-1, 1) for corner in corners)
    ramps = ((times - starts) / (ends - starts)).clip(0, 1)
    ramps -= ramps.mean(axis=1, keepdims=True)
    # Coarse blocks follow the mix even where the pictures move, which edges do not.
    old, new, *blocks = (
        cv2.resize(samples.pictures[time], (8, 8), interpolation=cv2.INTER_AREA).ravel()
        for time in (a, b, *times)
    )
    progress = blocks @ (new - old)
    best = np.argmax(ramps @ progress / np.linalg.norm(ramps, axis=1))
    return starts[best].item(), ends[best].item()
