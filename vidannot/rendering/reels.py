"""Joining stretches of videos, frame for frame and with their sound."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from av.video.reformatter import VideoReformatter

from vidannot.errors import naming
from vidannot.media.excerpts import Excerpts
from vidannot.media.writing import Writer, writing
from vidannot.results import Collection, VideoAnnotations

OPTIONS = {"preset": "veryfast", "crf": "18"}


class Stretch(NamedTuple):
    video: VideoAnnotations
    start: float
    end: float


class Cutter(ExitStack):
    """The latest video stays open, so that its clips take one reading of it."""

    def __init__(self, collection: Collection, advance: Callable[[float], None]) -> None:
        """`advance` hears of the seconds written."""
        super().__init__()
        self._collection, self._advance = collection, advance
        self._open: dict[str, Excerpts] = {}
        self._converter = VideoReformatter()

    def write(self, stretches: list[Stretch], path: Path) -> None:
        """The file has the size and rate of most of its footage."""
        shares: dict[tuple[int, int, Fraction], float] = defaultdict(float)
        for video, start, end in stretches:
            info = video.video
            shares[info.width, info.height, Fraction(info.frame_rate)] += end - start
        width, height, rate = max(shares, key=shares.__getitem__)
        with writing(path, (width, height), rate, OPTIONS, has_sound=True) as writer:
            frames = range(0)
            for stretch in stretches:
                length = max(1, round((stretch.end - stretch.start) * rate))
                frames = range(frames.stop, frames.stop + length)
                with naming(stretch.video.source):
                    self._add(writer, stretch, frames, float(rate), max(width, height))

    def _add(self, writer: Writer, stretch: Stretch, frames: range, rate: float, side: int) -> None:
        """`frames` is its place in the reel."""
        (video, start, end), at, until = stretch, frames.start / rate, frames.stop / rate
        source = self._source(video.id)
        source.begin(start)
        for number in frames:
            # Just inside each frame, since containers round their times.
            frame = source.frame_at(min(start + number / rate - at + 0.001, end - 0.002))
            writer.show(frame.picture(self._converter, side), number / rate)
            is_last = number == frames[-1] and video.video.has_audio
            for sound in source.sounds(end, is_last=is_last):
                writer.play(sound.samples, at + sound.start - start, until)
            self._advance(1 / rate)
        writer.be_silent(until)

    def _source(self, video: str) -> Excerpts:
        if video not in self._open:
            self.close()
            file, can_enter = self._collection.locations[video], video in self._collection.enterable
            source = Excerpts(file, can_enter=can_enter, with_sound=True)
            self._open = {video: self.enter_context(source)}
        return self._open[video]
