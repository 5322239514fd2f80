"""Cuts: one step that motion cannot explain, between steps that it can."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vidannot.shots.reel import Boundary, Reel

CUT = 0.3
"""How far a cut's mismatch exceeds that of the steps beside it."""
PEAK = 1.2
SMALLEST_STEP = 0.12
BLEND = 0.3
REPEAT = 0.04
FLASH_SECONDS = 0.2
HOLD_SECONDS = 0.125
BACK = 0.8
U = 1
RET = 0.5
JUMP = 0.3


def find_cuts(reel: Reel) -> Iterator[Boundary]:
    steps = np.pad(reel.steps, 4, mode="reflect")
    around = sliding_window_view(steps, 9)
    usual = np.sort(around, axis=1)[:, 4]
    peaks = (reel.steps > around[:, 3]) & (reel.steps >= around[:, 5])
    for frame in np.flatnonzero(
        peaks & (reel.steps > np.maximum(PEAK * usual, usual + SMALLEST_STEP))
    ).tolist():
        before, _, after = around[frame, 3:6] - usual[frame]
        old, new = frame - 1, frame
        if max(before, after) > BLEND * (reel.steps[frame] - usual[frame]):
            old, new = (old - 1, new) if before > after else (old, new + 1)
        if old >= 0 and new < len(reel) and _is_cut(reel, old, new):
            yield Boundary("cut", old + 1, new, frame)


def _is_cut(reel: Reel, old: int, new: int) -> bool:
    mismatch = reel.mismatch(old, new)
    if mismatch < JUMP:
        return False
    u = _unrest(reel, old, new)
    needed = min(CUT + U * u, JUMP + 4 * u)
    return mismatch > needed and all(
        reel.mismatch(*pair) > max(needed, RET) for pair in _returns(reel, old, new)
    )


def _unrest(reel: Reel, old: int, new: int) -> float:
    """The mean mismatch of the nearest real step on each side, passing over repeated frames."""
    moves = reel.steps > REPEAT * reel.steps[old + 1 : new + 1].max()
    hold = max(2, reel.frames(HOLD_SECONDS))
    before = next((i for i in range(old, max(old - hold, 0), -1) if moves[i]), old)
    after = next((i for i in range(new + 1, min(new + 1 + hold, len(reel))) if moves[i]), new + 1)
    gap = new - old
    return (reel.mismatch(before - gap, before) + reel.mismatch(after - 1, after - 1 + gap)) / 2


def _returns(reel: Reel, old: int, new: int) -> Iterator[tuple[int, int]]:
    """The pairs of frames across the step that are most alike, as around a flash."""
    reach = reel.frames(FLASH_SECONDS)
    first = max(old - reach, 0)
    later = reel.distance(old, np.s_[new : new + reach + 1])
    earlier = reel.distance(new, np.s_[first : old + 1])
    if later.min() < BACK * later[0]:
        yield old, new + int(later.argmin())
    if earlier.min() < BACK * later[0]:
        yield first + int(earlier.argmin()), new
