"""Cuts: one step that motion cannot explain, between steps that it can."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vidannot.shots.buffer import Boundary, FrameBuffer
from vidannot.shots.lone_steps import judge_lone_step
from vidannot.shots.similarity import UNRELATED, Array

CUT = 0.3
"""How far a cut's mismatch exceeds that beside it. A reverse angle can have less than 0.4."""
STILL = 0.15
"""A step with less distance than this hardly changes the picture."""
FAINT = 0.03
"""A step that rises less than this above those around it is noise."""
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


def find_cuts(buffer: FrameBuffer) -> Iterator[Boundary]:
    return _between_slides(buffer) if buffer.rate * SLIDE_SECONDS <= 1 else _in_motion(buffer)


def _between_slides(buffer: FrameBuffer) -> Iterator[Boundary]:
    for frame in np.flatnonzero(buffer.steps > STILL).tolist():
        if buffer.mismatch(frame - 1, frame) > UNRELATED:
            yield Boundary("cut", frame, frame, frame)


def _in_motion(buffer: FrameBuffer) -> Iterator[Boundary]:
    around = sliding_window_view(np.pad(buffer.steps, 4, mode="reflect"), 9)
    rises = around - np.sort(around, axis=1)[:, 4:5]
    before, rise, after = rises[:, 3:6].T
    for frame in np.flatnonzero((rise > before) & (rise >= after) & (rise > FAINT)).tolist():
        other = frame + _blended_step(buffer, frame, rises[frame])
        old, new = min(frame, other) - 1, max(frame, other)
        if old < 0 or new >= len(buffer) or buffer.steps[other] > buffer.steps[frame]:
            continue
        if rise[frame] > STILL and _is_cut(buffer, old, new, rise[frame]):
            yield Boundary("cut", old + 1, new, frame)
        elif kind := judge_lone_step(buffer, old, new):
            yield Boundary(kind, old + 1, new, frame)


def _blended_step(buffer: FrameBuffer, frame: int, rises: Array) -> int:
    """Where the cut's other step is, if a frame blends both shots; else 0.

    `rises` are those of the nine steps around `frame`.
    """
    for gap in (1, 2):
        offset = max((gap, -gap), key=lambda offset: rises[4 + offset])
        old, new = min(frame, frame + offset) - 1, max(frame, frame + offset)
        if rises[4 + offset] > BLENDED * rises[4] and (gap == 1 or _is_straight(buffer, old, new)):
            return offset
    return 0


def _is_straight(buffer: FrameBuffer, old: int, new: int) -> bool:
    """Whether the steps add up, as they do through a held blend but not through a short shot."""
    direct = buffer.distance(max(old, 0), np.s_[new : new + 1])
    return bool((direct > 0.8 * buffer.steps[old + 1 : new + 1].sum()).any())


def _is_cut(buffer: FrameBuffer, old: int, new: int, rise: float) -> bool:
    mismatch = buffer.mismatch(old, new)
    if mismatch < CUT:
        return False
    unrest = _unrest(buffer, old, new)
    return (
        mismatch > CUT + unrest
        and rise > STILL + DOUBT * unrest
        and max(buffer.mismatch(step, step + 1) for step in (old, new - 1)) > unrest
        and all(buffer.mismatch(a, b) > UNRELATED for a, b in _returns(buffer, old, new))
    )


def _unrest(buffer: FrameBuffer, old: int, new: int) -> float:
    """The mean mismatch of the nearest step on each side that is not a repeated frame."""
    moves = buffer.steps > REPEATED * buffer.steps[old + 1 : new + 1].max()
    hold, gap = max(2, buffer.frames(HOLD_SECONDS)), new - old
    before = next((i for i in range(old, max(old - hold, 0), -1) if moves[i]), 0)
    after = next((i for i in range(new + 1, min(new + 1 + hold, len(buffer))) if moves[i]), 0)
    sides = {before: (before - gap, before), after: (after - 1, after - 1 + gap)}
    mismatches = (
        buffer.mismatch(*pair) for step, pair in sides.items() if buffer.steps[step] > STILL
    )
    *_, less, more = sorted([0, 0, *mismatches])
    return (less + min(more, UNRELATED)) / 2  # One may be the other end of a very short shot.


def _returns(buffer: FrameBuffer, old: int, new: int) -> Iterator[tuple[int, int]]:
    """Pairs of frames across the step that are clearly more alike than it, as around a flash."""
    reach = buffer.frames(FLASH_SECONDS)
    first = max(old - reach, 0)
    later = buffer.distance(old, np.s_[new : new + reach + 1])
    earlier = buffer.distance(new, np.s_[first : old + 1])
    nearer = 0.8 * later[0]
    if later.min() < nearer:
        yield old, new + int(later.argmin())
    if earlier.min() < nearer:
        yield first + int(earlier.argmin()), new
