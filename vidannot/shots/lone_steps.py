"""Faint cuts: a step far above all that its shot does, in the part of the picture that is alive."""

import cv2
import numpy as np

from vidannot.results import TransitionKind
from vidannot.shots.buffer import FrameBuffer
from vidannot.shots.similarity import NOISE, Array, redrawn

CALM_SECONDS = 0.25
"""The time on each side that shows what the shot does."""
LONE = 2.3
"""How many times greater the step is than any in that time. One lost frame makes it 2."""
FAINT_CUT = 0.15
"""How far its mismatch exceeds that of the greatest of those."""
RECODED = 0.15
"""A keyframe of a heavily compressed still changes its fine detail, but makes a smaller step."""
MOTION = 0.4
"""The share of a jump that optical flow explains. By chance it explains a quarter of any change."""
FROZEN = 0.02
"""A side that moves by less than this share of the step is a still, or a stalled stream."""
ONWARD = 0.6
"""A step that correlates this well with the motion on both sides is lost frames, not a jump."""
REDRAWN = 0.5
"""The share of edges that change from one title card to the next."""


def judge_lone_step(buffer: FrameBuffer, old: int, new: int) -> TransitionKind | None:
    near, steps = buffer.frames(CALM_SECONDS), buffer.steps
    sides = np.arange(1, old + 1)[-near:], np.arange(new + 1, len(buffer))[:near]
    if min(map(len, sides)) < 2:
        return None
    calmer, busier = sorted((int(side[steps[side].argmax()]) for side in sides), key=steps.item)
    step = steps[old + 1 : new + 1].max()
    if step < LONE * steps[busier] or not _upsets_most(buffer.pictures, old, new, np.r_[sides]):
        return None
    lumas, match, usual = buffer.lumas, buffer.match(old, new), buffer.match(busier - 1, busier)
    if match.change > LONE * usual.change:  # Or else only the light changed, or a caption.
        if match.remainder < (1 - MOTION) * match.change and steps[calmer] > FROZEN * step:
            return None if _goes_onward(buffer.pictures, old, new) else "jump"
        if match.mismatch > FAINT_CUT + usual.mismatch and step > RECODED:
            return "cut"
    new_edges = redrawn(lumas[old], lumas[new]) - 2 * redrawn(lumas[busier - 1], lumas[busier])
    return "cut" if new_edges > REDRAWN else None


def _upsets_most(pictures: Array, old: int, new: int, beside: Array) -> bool:
    """Most of what moves, or in a still, of the detail. Beside a new graphic, the shot goes on."""
    unrest = np.sqrt(((pictures[beside] - pictures[beside - 1]) ** 2).mean(axis=0))
    unrest, step, detail = (
        cv2.blur(np.abs(plane), (3, 3))
        for plane in (unrest, pictures[new] - pictures[old], cv2.Laplacian(pictures[old], -1))
    )
    weights = (unrest + detail / 50) ** 2
    return bool(weights[step > 2 * unrest + NOISE / 2].sum() > weights.sum() / 2)


def _goes_onward(pictures: Array, old: int, new: int) -> bool:
    before, step, after = np.diff(pictures[[old - 2, old, new, new + 2]], axis=0)
    return all(
        np.vdot(side, step) > ONWARD * np.linalg.norm(side) * np.linalg.norm(step)
        for side in (before, after)
    )
