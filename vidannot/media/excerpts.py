"""Reading stretches of a video, with as little between them as the file allows."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import av
from av.video.reformatter import VideoReformatter

from vidannot.errors import InputError
from vidannot.media.frame import Frame
from vidannot.media.pixels import Pixels
from vidannot.media.segments import WHOLE, Segment
from vidannot.media.video import Video

RUN_UPS = (2, 12, 60, math.inf)
"""Seconds before a stretch from which to try. The keyframe that it needs may lie far back."""
WORTH_A_SEEK = 6
"""Seconds. A shorter gap between two stretches is decoded instead."""
SOUND_BEHIND = 1.5
"""Seconds by which a file may store sound after its picture."""


class Sound(NamedTuple):
    samples: av.AudioFrame
    start: float
    end: float


class Excerpts(ExitStack):
    """If stretches come in order, no part of the file is decoded twice."""

    def __init__(self, path: Path, *, can_enter: bool, with_sound: bool = False) -> None:
        super().__init__()
        self._path, self._can_enter, self._with_sound = path, can_enter, with_sound
        self._source: Iterator[Frame] = iter(())
        self._frames: deque[Frame] = deque()
        """The one on screen, and any that were read ahead."""
        self._sounds: deque[Sound] = deque()
        self._start = self._shown = self._heard = 0.0
        self._can_seek = False

    def begin(self, start: float) -> None:
        self._start = start
        is_far = self._can_seek and start > self._shown + WORTH_A_SEEK
        if not self._frames or start < self._shown or is_far:
            self._open()
        while self._sounds and self._sounds[0].end <= start:
            self._sounds.popleft()

    def frame_at(self, time: float) -> Frame:
        """The one on screen. Within a stretch, times must not go back."""
        frames, self._shown = self._frames, time
        while (len(frames) > 1 or self._read()) and frames[1].time <= time + 0.001:
            frames.popleft()
        return frames[0]

    def sounds(self, end: float, *, is_last: bool = False) -> Iterator[Sound]:
        """Those read so far of a stretch that lasts until `end`. The last call reads on."""
        while is_last and self._heard < end and self._frames[-1].time <= end + SOUND_BEHIND:
            if not self._read():
                break
        while self._sounds and self._sounds[0].end <= end:
            yield self._sounds.popleft()
        if is_last and self._sounds and self._sounds[0].start < end:
            yield self._sounds[0]  # The next stretch may need the rest of it.

    def _open(self) -> None:
        for run_up in RUN_UPS:
            self.close()
            self._frames.clear()
            self._sounds.clear()
            entry, self._heard = max(0, self._start - run_up), -1
            segment = Segment(entry) if self._can_enter and entry else WHOLE
            listen = self._hear if self._with_sound else None
            video = self.enter_context(Video(self._path, 2, segment, listen))
            self._source, self._can_seek = video.frames(entry), self._can_enter or video.has_index
            try:
                self._read()
            except InputError:
                if not entry:
                    raise
            if not entry or (self._frames and self._frames[0].time <= self._start):
                return

    def _read(self) -> bool:
        if frame := next(self._source, None):
            self._frames.append(frame)
        return frame is not None

    def _hear(self, sound: av.AudioFrame, time: float | None) -> None:
        start = self._heard if time is None else time
        if start < self._heard - 0.5:  # What came before was wrongly timed.
            self._sounds.clear()
        self._heard = start + sound.samples / sound.sample_rate
        if self._heard > self._start:
            self._sounds.append(Sound(sound, start, self._heard))


def picture_at(path: Path, time: float, *, can_enter: bool) -> Pixels:
    with Excerpts(path, can_enter=can_enter) as video:
        video.begin(time)
        return video.frame_at(time).picture(VideoReformatter())
