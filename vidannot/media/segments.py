"""Dividing a video into segments that can be read apart. The file alone decides where.

    keyframes        |           |           |           |           |
    one segment   ========================..
    the next                   ..===============================

Each reads a little of its neighbours (..), so that it can judge the transitions at its ends.
"""

from bisect import bisect_left
from itertools import pairwise
from math import inf
from typing import NamedTuple

OVERLAP = 2.5
"""Seconds that are read on each side of a joint: half the longest transition, and some calm."""
SHORTEST, USUAL, LONGEST = 20, 60, 180
"""Seconds. Long segments spend less on overlap, and short ones lose less to a kill."""
MANY = 16
"""Segments grow beyond the usual length once there are this many."""


class Segment(NamedTuple):
    entry: float | None = None
    """The time of the keyframe at which its reading begins. None for the first."""
    next_entry: float | None = None

    @property
    def start(self) -> float:
        return -inf if self.entry is None else self.entry + OVERLAP

    @property
    def end(self) -> float:
        return inf if self.next_entry is None else self.next_entry + OVERLAP

    @property
    def read_until(self) -> float:
        return self.end + OVERLAP


WHOLE = Segment()


def choose_entries(keyframes: list[float], seconds: float) -> list[float]:
    """The keyframes nearest to an even division. An even count keeps two cores busy to the end."""
    count = 2 * round(seconds / min(max(seconds / MANY, USUAL), LONGEST) / 2)
    entries = [0.0]
    for number in range(1, count if keyframes else 0):
        ideal = seconds * number / count - OVERLAP
        after = bisect_left(keyframes, ideal)
        nearest = min(keyframes[max(0, after - 1) : after + 1], key=lambda time: abs(time - ideal))
        if entries[-1] + SHORTEST <= nearest <= seconds - SHORTEST:
            entries.append(round(nearest, 6))
    return entries[1:]


def segments_of(entries: list[float], start: float, end: float | None) -> list[Segment]:
    """Those of a time range."""
    inside = [entry for entry in entries if start + SHORTEST <= entry <= (end or inf) - SHORTEST]
    return [Segment(*pair) for pair in pairwise([None, *inside, None])]
