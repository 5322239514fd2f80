"""The decoding loop: one thread decodes and finds shots while another runs the analysers."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from av.video.reformatter import VideoReformatter

from vidannot.media.frame import Frame
from vidannot.media.photo import FIRST_SIDE, read_photo
from vidannot.media.pixels import Pixels
from vidannot.media.segments import WHOLE, Segment
from vidannot.media.video import Video
from vidannot.scan.analyser import Analyser, Analysis
from vidannot.scan.sampling import Sampler, ShotStart, Window
from vidannot.settings import Span

MAX_WAITING_STEPS = 24

Step = Callable[[], None]


class Sample:
    """One window of a shot. A frame is converted once, however many analysers look at it."""

    def __init__(self, window: Window, converter: VideoReformatter) -> None:
        self.window = window
        self.picture: Callable[[Frame], Pixels] = cache(lambda frame: frame.picture(converter))
        self.interest = 0.0
        """What analysers found in its first frame: about 1 for each good face."""


class Photo:
    """`at` decodes it with a long side of about so many pixels. Most need only `first`."""

    def __init__(self, path: Path) -> None:
        self.at = cache(partial(read_photo, path))
        self.first = self.at(FIRST_SIDE)


def scan_photo(path: Path, analysers: list[Analyser]) -> dict[str, Analysis]:
    photo = Photo(path)
    for analyser in analysers:
        analyser.start()
    return {analyser.name: analyser.take_photo(photo) for analyser in analysers}


def scan_video(
    path: Path,
    analysers: list[Analyser],
    sample_rate: float = 1,
    span: Span = (0, None),
    cores: int = 1,
    progress: Callable[[float], None] = lambda fraction: None,
    segment: Segment = WHOLE,
) -> dict[str, Analysis]:
    with Video(path, cores, segment) as video:
        frames = video.frames(span[0], span[1] or math.inf, progress)
        sampler = Sampler(float(video.frame_rate), sample_rate, segment)
        steps = _steps(video, sampler, frames, analysers)
        if cores == 1:
            for step in steps:
                step()
        else:
            _run_in_a_thread(steps)
        return {analyser.name: analyser.end_video(video) for analyser in analysers}


def _steps(
    video: Video, sampler: Sampler, frames: Iterable[Frame], analysers: list[Analyser]
) -> Iterator[Step]:
    """The calls on the analysers, in order."""
    yield from (analyser.start for analyser in analysers)
    converter, shot = VideoReformatter(), None
    for window in sampler.windows(frames):
        if shot and window.shot is not shot:
            ended = shot.until(window.shot.time, window.shot.frame)
            yield from (partial(analyser.end_shot, ended) for analyser in analysers)
        shot, sample = window.shot, Sample(window, converter)
        yield from (partial(analyser.take_sample, sample) for analyser in analysers)
    assert shot
    after = sampler.after or ShotStart(video.info.duration, video.end_frame, None)
    ended = shot.until(after.time, after.frame)
    yield from (partial(analyser.end_shot, ended) for analyser in analysers)


def _run_in_a_thread(steps: Iterable[Step]) -> None:
    waiting: deque[Future[None]] = deque()
    try:
        for step in steps:
            waiting.append(_analysing_thread().submit(step))
            if len(waiting) > MAX_WAITING_STEPS:
                waiting.popleft().result()
        for future in waiting:
            future.result()
    finally:
        wait(waiting)


@cache
def _analysing_thread() -> ThreadPoolExecutor:
    """One for the whole process, since each new thread would load the networks again."""
    return ThreadPoolExecutor(1, initializer=_give_way)


def _give_way() -> None:
    """Decoding is the longer path, so this thread takes the time that it leaves."""
    if sys.platform == "linux":  # Elsewhere, priority belongs to the whole process.
        with suppress(OSError):
            os.nice(10)
