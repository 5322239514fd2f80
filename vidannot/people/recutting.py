"""A video's shots and tracks after the user's cuts."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from vidannot.results import ShotSpan, Transition
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.scan.observations import shot_at

SLACK = 0.07
"""Seconds by which another scan may place the same boundary."""
NUDGE = 1.0
"""Seconds. A face that lasted until a boundary follows it this far."""


def frame_at(shots: list[ShotSpan], time: float) -> tuple[float, int]:
    """The time and number of the frame that is on screen. At a variable rate, it is an estimate."""
    shot = shots[shot_at([each.start for each in shots], time)]
    period = (shot.end - shot.start) / (shot.end_frame - shot.start_frame)
    frames = math.floor((time + 0.0011 - shot.start) / period)
    return round(shot.start + frames * period, 6), shot.start_frame + frames


def boundary_at(shots: list[ShotSpan], time: float, slack: float = SLACK) -> int | None:
    """The number of the shot that begins nearest to a time, if its transition is near enough."""
    near = [
        (abs(shot.start - time), number)
        for number, shot in enumerate(shots)
        if shot.transition and shot.transition.start - slack <= time <= shot.transition.end + slack
    ]
    return min(near)[1] if near else None


def recut(shots: list[ShotSpan], cuts: list[float], not_cuts: list[float]) -> list[ShotSpan]:
    gone = {boundary_at(shots, time) for time in not_cuts}
    starts = {s.start_frame: (s.start, s.transition) for n, s in enumerate(shots) if n not in gone}
    moved = [shots[number].transition for number in gone if number]
    for time, frame in (frame_at(shots, cut) for cut in cuts):
        if shots[0].start_frame < frame < shots[-1].end_frame:
            # A boundary that is moved within its dissolve stays a dissolve.
            within = (each for each in moved if each and each.start <= time <= each.end)
            time, known = starts.get(frame, (time, None))
            transition = known or next(within, Transition(kind="cut", start=time, end=time))
            starts[frame] = time, transition.replace(confirmed=True)
    starts[shots[-1].end_frame] = shots[-1].end, None
    return [
        ShotSpan(start=start, end=end, start_frame=first, end_frame=last, transition=transition)
        for (first, (start, transition)), (last, (end, _)) in pairwise(sorted(starts.items()))
    ]


def pieces(
    track: TrackRecord, old: list[ShotSpan], new: list[ShotSpan], starts: list[float]
) -> Iterator[TrackRecord]:
    """One for each new shot in which it was seen. That with its best view comes first."""
    was, best = old[track.shot], track.boxes[track.best]
    shots = [max(0, bisect_right(starts, seen.time + 1e-5) - 1) for seen in track.boxes]
    for number in dict.fromkeys([shots[track.best], *shots]):
        shot = new[number]
        boxes = [seen for seen, own in zip(track.boxes, shots, strict=True) if own == number]
        opens = track.start <= was.start + 1e-5 and was.start - shot.start <= NUDGE
        closes = track.end >= was.end - 1e-5 and shot.end - was.end <= NUDGE
        yield track.replace(
            shot=number,
            start=shot.start if opens else max(track.start, shot.start),
            end=shot.end if closes else min(track.end, shot.end),
            boxes=boxes,
            best=boxes.index(best) if best in boxes else len(boxes) // 2,
        )
