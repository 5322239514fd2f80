"""Fades: the picture's contrast drains to a blank frame of any colour, or rises from one."""

from collections.abc import Iterator

import numpy as np

from vidannot.shots.buffer import BLANK, Boundary, FrameBuffer
from vidannot.shots.cuts import FLASH_SECONDS
from vidannot.shots.similarity import UNRELATED, Array

RAMP_SECONDS = 2.5
"""The longest fade in or out."""
PAUSE_SECONDS = 2.0
"""A longer blank between two fades is a shot of its own."""
BLINK_SECONDS = 0.5
"""The same, for a blank that begins or ends with a cut."""


def find_fades(buffer: FrameBuffer, cuts: list[int]) -> Iterator[tuple[Boundary, bool]]:
    """Yield each span around blank frames, and whether it parts two shots.

    Those that do not are flashes, dropouts, and the fades that open and close the video.
    """
    runs = np.flatnonzero(np.diff(buffer.contrast < BLANK, prepend=False, append=False))
    reach = buffer.frames(RAMP_SECONDS)
    for first, end in runs.reshape(-1, 2).tolist():
        # The last steps of a fast fade can pass for cuts.
        left = max([0, first - reach, *(cut for cut in cuts if cut < first - 2)])
        right = min([end + reach, *(cut for cut in cuts if cut > end + 2)])
        fall = _ramp(buffer.contrast[left:first][::-1], reach)
        rise = _ramp(buffer.contrast[end:right], reach)
        yield from _around_blank(buffer, first, end, fall, rise)


def _ramp(contrast: Array, reach: int) -> int | None:
    """How many frames the contrast takes to level off: 0 at a cut, None if it stays faint."""
    if contrast.max(initial=0) < 2 * BLANK:
        return None
    knee = int(np.argmax(contrast / contrast.max() - np.arange(len(contrast)) / reach))
    return 0 if contrast[:2].max() > 0.75 * contrast[knee] else knee


def _around_blank(
    buffer: FrameBuffer, first: int, end: int, fall: int | None, rise: int | None
) -> Iterator[tuple[Boundary, bool]]:
    whole = Boundary.over("fade", first - (fall or 0), end + (rise or 0))
    is_outer = (buffer.opens and first == 0) or (buffer.closes and end == len(buffer))
    longest = PAUSE_SECONDS
    if 0 in (fall, rise):
        whole = Boundary("fade", whole.start, whole.end, end if rise == 0 else first)
        longest = FLASH_SECONDS if is_outer else BLINK_SECONDS
    is_brief = end - first <= buffer.frames(longest)
    if is_brief and is_outer:
        yield whole, False
    elif is_brief and fall is not None and rise is not None:
        is_slow = whole.end - whole.start > buffer.frames(2 * BLINK_SECONDS)
        yield whole, is_slow or buffer.mismatch(whole.start - 1, whole.end) > UNRELATED
    else:
        if fall is not None:
            yield Boundary.over("fade" if fall else "cut", whole.start, first), True
        if rise is not None:
            yield Boundary.over("fade" if rise else "cut", end, whole.end), True
