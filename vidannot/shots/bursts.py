"""Bursts: a moment of violent change between two calmer, unrelated pictures.

Pushes, slides, zooms and graphic transitions are all bursts. So is a whip pan, which is told apart.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from vidannot.shots.buffer import Boundary, FrameBuffer
from vidannot.shots.cuts import HOLD_SECONDS
from vidannot.shots.dissolves import DIFFERENT, is_patchwork
from vidannot.shots.pushes import is_push
from vidannot.shots.similarity import UNRELATED

VIOLENT, LONGEST_SECONDS = 0.25, 1.25
"""The least distance of a burst's greatest step, and the longest that it lasts."""
GENTLE, PUSH_SECONDS = 0.12, 2.25
"""The same for a push, which has more to show for itself."""
CALM = 0.3
"""A burst ends where the steps fall to this share of its greatest."""
LULL_SECONDS = 0.2
"""A picture that lasts no longer than this, beside a gradual transition, is part of it."""
PAN = 0.25
"""A picture that travels by this share of its size was panned, unless it was pushed."""


def find_bursts(buffer: FrameBuffer, starts: range) -> Iterator[Boundary]:
    for a, b in _spans(buffer):
        if a >= starts.stop or b < starts.start:
            continue
        if (
            buffer.mismatch(a, b) < DIFFERENT
            or (lasting := buffer.lasting_mismatch(a, b)) < DIFFERENT
        ):
            continue
        easing = max(3, (b - a) // 4)  # Moves start and stop gently.
        first, last = max(a - easing, 0), min(b + easing, len(buffer) - 1)
        if is_push(buffer.lumas[first : last + 1]):
            yield buffer.take(Boundary.over("wipe", a + 1, b))
        elif (
            b - a <= buffer.frames(LONGEST_SECONDS)
            and buffer.steps[a + 1 : b + 1].max() > VIOLENT
            and lasting > UNRELATED
            and _travel(buffer, first, last) < PAN
        ):
            is_wipe = is_patchwork(buffer.pictures[a : b + 1])
            yield buffer.take(Boundary.over("wipe" if is_wipe else "dissolve", a + 1, b))


def _spans(buffer: FrameBuffer) -> Iterator[tuple[int, int]]:
    """The last calm frame before each burst and the first after it, clear of other boundaries."""
    taken = buffer.taken
    hold = np.ones((buffer.frames(HOLD_SECONDS) // 2 * 2 + 1, 1), np.uint8)
    steps = cv2.morphologyEx(np.where(taken, 0, buffer.steps), cv2.MORPH_CLOSE, hold).ravel()
    unseen, lull = steps.copy(), buffer.frames(LULL_SECONDS)
    while unseen[peak := int(unseen.argmax())] > GENTLE:
        calm = np.flatnonzero(np.r_[0, steps[1:], 0] < CALM * steps[peak])
        after = int(np.searchsorted(calm, max(peak, 1)))
        a, b = int(calm[after - 1]), int(calm[after]) - 1
        is_new = unseen[a + 1 : b + 1].all()  # Or else it is the foot of a greater one.
        unseen[a : b + 1] = 0
        fits = a > 0 and b < len(buffer) - 1 and 3 <= b - a <= buffer.frames(PUSH_SECONDS)
        if is_new and fits and not taken[max(a - lull + 1, 0) : b + lull + 1].any():
            yield a, b


def _travel(buffer: FrameBuffer, a: int, b: int) -> float:
    """How far the picture as a whole moves, as a share of its size."""
    flow = np.sum([buffer.match(i, i + 1).flow for i in range(a, b)], axis=0)
    return float(np.linalg.norm(flow.mean(axis=(0, 1)) / flow.shape[1::-1]))
