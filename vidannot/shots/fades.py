"""Fades: the picture's contrast drains to a blank frame of any colour, or rises from one."""

from collections.abc import Iterator

import numpy as np

from vidannot.shots.likeness import Array
from vidannot.shots.reel import Boundary, Reel

BLANK = 3.0
UNRELATED = 0.5
RAMP_SECONDS = 2.5
PAUSE_SECONDS = 2.0
BLINK_SECONDS = 0.5


def find_fades(
    reel: Reel, cuts: list[int], at_start: bool, at_end: bool
) -> Iterator[tuple[Boundary, bool]]:
    edges = np.flatnonzero(np.diff(reel.contrast < BLANK, prepend=False, append=False))
    reach, blink = reel.frames(RAMP_SECONDS), reel.frames(BLINK_SECONDS)
    for first, last in edges.reshape(-1, 2).tolist():
        left = max([0, first - reach, *(cut for cut in cuts if cut < first - 2)])
        right = min([last + reach, *(cut for cut in cuts if cut > last + 2)])
        fall = _ramp(reel.contrast[left:first][::-1], reach)
        rise = _ramp(reel.contrast[last:right], reach)
        whole = Boundary.over("fade", first - (fall or 0), last + (rise or 0))
        brief = last - first < (blink if 0 in (fall, rise) else reel.frames(PAUSE_SECONDS))
        if 0 in (fall, rise):
            whole = Boundary("fade", whole.start, whole.end, last if rise == 0 else first)
        if (
            brief
            and (0 not in (fall, rise) or last - first < reel.frames(0.2))
            and ((at_start and first == 0) or (at_end and last == len(reel)))
        ):
            yield whole, False
        elif brief and fall is not None and rise is not None:
            is_flash = (
                last - first < blink
                and whole.end - whole.start < 2 * blink
                and reel.mismatch(whole.start - 1, whole.end) < UNRELATED
            )
            yield whole, not is_flash
        else:
            if fall:
                yield Boundary.over("fade", whole.start, first), True
            if rise:
                yield Boundary.over("fade", last, whole.end), True


def _ramp(contrast: Array, reach: int) -> int | None:
    """How many frames the contrast takes to level off. None if no clear picture appears."""
    if contrast.max(initial=0) < 2 * BLANK:
        return None
    knee = int(np.argmax(contrast / contrast.max() - np.arange(len(contrast)) / reach))
    return 0 if contrast[:2].max() > 0.75 * contrast[knee] else knee
