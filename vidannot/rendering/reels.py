"""Joining stretches of videos, frame for frame and with their sound, in one file."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
from av.video.reformatter import VideoReformatter

from vidannot.errors import naming
from vidannot.media.excerpts import frames_from, shown_at
from vidannot.media.frame import Frame
from vidannot.media.writing import Writer, writing
from vidannot.results import Collection, VideoAnnotations

OPTIONS = {"preset": "veryfast", "crf": "18"}
WORTH_A_SEEK = 6
"""Seconds. A shorter gap between two stretches is decoded instead."""
SOUND_BEHIND = 1.5
"""Seconds by which a file may store sound after its picture."""


class Stretch(NamedTuple):
    video: VideoAnnotations
    start: float
    end: float


class _Cut(NamedTuple):
    start: float
    end: float
    frames: range
    """Its place in the reel."""


def write_reel(
    collection: Collection, stretches: list[Stretch], path: Path, advance: Callable[[float], None]
) -> None:
    """It has the size and rate of most of its footage. `advance` hears of the seconds written."""
    shares: dict[tuple[int, int, str], float] = defaultdict(float)
    for video, start, end in stretches:
        shares[video.video.width, video.video.height, video.video.frame_rate] += end - start
    width, height, rate = max(shares, key=shares.__getitem__)
    with writing(path, (width, height), Fraction(rate), OPTIONS, has_sound=True) as writer:
        for video, cuts in _passes(stretches, Fraction(rate)):
            sound = _Sound(writer, cuts, float(Fraction(rate)))
            file, can_enter = collection.locations[video.id], video.id in collection.enterable
            source = frames_from(file, cuts[0].start, can_enter=can_enter, listen=sound.hear)
            with naming(video.source), closing(source):
                _add(writer, source, sound, max(width, height), advance)


def _passes(stretches: list[Stretch], rate: Fraction) -> list[tuple[VideoAnnotations, list[_Cut]]]:
    """The cuts that each reading of a file serves."""
    passes: list[tuple[VideoAnnotations, list[_Cut]]] = []
    first = 0
    for video, start, end in stretches:
        cut = _Cut(start, end, range(first, first + max(1, round((end - start) * rate))))
        first = cut.frames.stop
        if passes and passes[-1][0] is video and start - passes[-1][1][-1].end < WORTH_A_SEEK:
            passes[-1][1].append(cut)
        else:
            passes.append((video, [cut]))
    return passes


class _Sound:
    """Takes a file's sound as it is read, and writes the parts that lie in the cuts."""

    def __init__(self, writer: Writer, cuts: list[_Cut], rate: float) -> None:
        self._writer, self.cuts, self.rate = writer, cuts, rate
        self._starts, self._ends = [cut.start for cut in cuts], [cut.end for cut in cuts]
        self._held: list[tuple[av.AudioFrame, float, float]] = []
        self.reached = -1.0

    def hear(self, sound: av.AudioFrame, time: float | None) -> None:
        """It is held until a frame comes, because the reading may start again further back."""
        start = self.reached if time is None else time
        if start < self.reached - 0.5:
            self._held.clear()
        self.reached = start + sound.samples / sound.sample_rate
        if self.reached > self.cuts[0].start:
            self._held.append((sound, start, self.reached))

    def write(self) -> None:
        for sound, start, end in self._held:
            first = bisect_right(self._ends, start)
            for cut in self.cuts[first : bisect_left(self._starts, end)]:
                at, until = cut.frames.start / self.rate, cut.frames.stop / self.rate
                self._writer.be_silent(at)
                self._writer.play(sound, at + start - cut.start, until)
        self._held.clear()


def _add(
    writer: Writer,
    source: Iterator[Frame],
    sound: _Sound,
    side: int,
    advance: Callable[[float], None],
) -> None:
    def frames() -> Iterator[Frame]:
        for frame in source:
            sound.write()
            yield frame

    cuts, rate, converter, read = sound.cuts, sound.rate, VideoReformatter(), frames()
    # Just inside each frame, since containers round their times.
    times = (
        min(cut.start + n / rate + 0.001, cut.end - 0.002)
        for cut in cuts
        for n in range(len(cut.frames))
    )
    for number, frame in enumerate(shown_at(read, times), cuts[0].frames.start):
        writer.show(frame.picture(converter, side), number / rate)
        advance(1 / rate)
    for frame in read:
        if sound.reached >= cuts[-1].end or frame.time > cuts[-1].end + SOUND_BEHIND:
            break
    sound.write()
    writer.be_silent(cuts[-1].frames.stop / rate)
