"""Cuts: one step that motion cannot explain, between steps that it can."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vidannot.shots.likeness import UNRELATED
from vidannot.shots.reel import Boundary, Reel

CUT = 0.3
"""How far a cut's mismatch exceeds that of the steps beside it."""
STILL = 0.15
"""A step with less distance than this hardly changes the picture."""
DOUBT = 0.4
"""Where optical flow struggles, a cut's distance must rise by this share of the unrest too."""
BLENDED = 0.3
"""A neighbouring step with this share of the rise is part of the same cut."""
REPEATED = 0.04
"""A step smaller than this share of the cut's is a repeated frame, which says nothing of motion."""
HOLD_SECONDS = 1 / 8
"""The longest that a frame is repeated in moving pictures: animation on threes."""
FLASH_SECONDS = 0.2
"""A picture that comes back within this time was only interrupted."""
SLIDE_SECONDS = 0.4
"""Frames that last this long are slides: each may be a shot, so its neighbours say nothing."""


def find_cuts(reel: Reel) -> Iterator[Boundary]:
    return _between_slides(reel) if reel.rate * SLIDE_SECONDS <= 1 else _in_motion(reel)


def _between_slides(reel: Reel) -> Iterator[Boundary]:
    for frame in np.flatnonzero(reel.steps > STILL).tolist():
        if reel.mismatch(frame - 1, frame) > UNRELATED:
            yield Boundary("cut", frame, frame, frame)


def _in_motion(reel: Reel) -> Iterator[Boundary]:
    around = sliding_window_view(np.pad(reel.steps, 4, mode="reflect"), 9)
    usual = np.sort(around, axis=1)[:, 4]
    before, rise, after = around[:, 3:6].T - usual
    peaks = (rise > before) & (rise >= after) & (rise > STILL)
    for frame in np.flatnonzero(peaks).tolist():
        old, new = frame - 1, frame
        if max(before[frame], after[frame]) > BLENDED * rise[frame]:
            old, new = (old - 1, new) if before[frame] > after[frame] else (old, new + 1)
        if old >= 0 and new < len(reel) and _is_cut(reel, old, new, rise[frame]):
            yield Boundary("cut", old + 1, new, frame)


def _is_cut(reel: Reel, old: int, new: int, rise: float) -> bool:
    mismatch = reel.mismatch(old, new)
    if mismatch < CUT:
        return False
    unrest = _unrest(reel, old, new)
    return (
        mismatch > CUT + unrest
        and rise > STILL + DOUBT * unrest
        and all(reel.mismatch(a, b) > UNRELATED for a, b in _returns(reel, old, new))
    )


def _unrest(reel: Reel, old: int, new: int) -> float:
    """The mean mismatch of the nearest step on each side that is not a repeated frame."""
    moves = reel.steps > REPEATED * reel.steps[old + 1 : new + 1].max()
    hold, gap = max(2, reel.frames(HOLD_SECONDS)), new - old
    before = next((i for i in range(old, max(old - hold, 0), -1) if moves[i]), 0)
    after = next((i for i in range(new + 1, min(new + 1 + hold, len(reel))) if moves[i]), 0)
    sides = {before: (before - gap, before), after: (after - 1, after - 1 + gap)}
    mismatches = (reel.mismatch(*pair) for step, pair in sides.items() if reel.steps[step] > STILL)
    *_, less, more = sorted([0, 0, *mismatches])
    return (less + min(more, UNRELATED)) / 2  # One may be the other end of a very short shot.


def _returns(reel: Reel, old: int, new: int) -> Iterator[tuple[int, int]]:
    """Pairs of frames across the step that are clearly more alike than it, as around a flash."""
    reach = reel.frames(FLASH_SECONDS)
    first = max(old - reach, 0)
    later = reel.distance(old, np.s_[new : new + reach + 1])
    earlier = reel.distance(new, np.s_[first : old + 1])
    nearer = 0.8 * later[0]
    if later.min() < nearer:
        yield old, new + int(later.argmin())
    if earlier.min() < nearer:
        yield first + int(earlier.argmin()), new
