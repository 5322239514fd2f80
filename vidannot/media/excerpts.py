"""Reading a stretch of a video, with as little before it as the file allows."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from av.video.reformatter import VideoReformatter

from vidannot.errors import InputError
from vidannot.media.frame import Frame
from vidannot.media.pixels import Pixels
from vidannot.media.segments import WHOLE, Segment
from vidannot.media.video import Listener, Video

RUN_UPS = (2, 12, 60, math.inf)
"""Seconds before the stretch from which to try. The keyframe that it needs may lie far back."""


def frames_from(
    path: Path, start: float, *, can_enter: bool, listen: Listener | None = None
) -> Generator[Frame]:
    """From some frame that is shown at `start` or before, to the end."""
    for run_up in RUN_UPS:
        entry = max(0, start - run_up)
        with Video(path, 2, Segment(entry) if can_enter and entry else WHOLE, listen) as video:
            frames = video.frames(entry)
            try:
                first = next(frames)
            except InputError:
                if not entry:
                    raise
                continue
            if first.time <= start or not entry:
                yield from chain([first], frames)
                return


def shown_at(frames: Iterator[Frame], times: Iterator[float]) -> Iterator[Frame]:
    """The frame that is on screen at each time. They must not go back."""
    shown, following = next(frames), next(frames, None)
    for time in times:
        while following and following.time <= time + 0.001:
            shown, following = following, next(frames, None)
        yield shown


def picture_at(path: Path, time: float, *, can_enter: bool) -> Pixels:
    with closing(frames_from(path, time, can_enter=can_enter)) as frames:
        return next(shown_at(frames, iter([time]))).picture(VideoReformatter())
