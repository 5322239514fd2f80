"""SMPTE timecodes, and the times that they stand for in a video."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Self

from vidannot.errors import InputError
from vidannot.results import VideoInfo

TIMECODE = r"(\d+):([0-5]?\d):([0-5]?\d)[:;](\d+)"
EARLY = 0.001
"""Seconds. Containers round a frame's time, so it may lie this far before where it is due."""


@dataclass(frozen=True)
class Timebase:
    """How frames are counted and labelled.

    Timecode counts whole frames a second, 30 at 29.97. Drop-frame keeps it near the clock by
    skipping the first 2 labels (4 at 59.94) of every minute but each tenth.
    """

    rate: Fraction
    drop_frame: bool

    @classmethod
    def of(cls, video: VideoInfo) -> Self:
        rate = Fraction(video.frame_rate)
        return cls(rate, ";" in (video.timecode or "") and round(rate) in (30, 60, 120))

    @cached_property
    def _second(self) -> int:
        return max(1, round(self.rate))

    @cached_property
    def _skipped(self) -> int:
        return self._second // 15 if self.drop_frame else 0

    @cached_property
    def day(self) -> int:
        """The frame at which timecode starts again from zero."""
        return self.frame("24:00:00:00")

    def frame(self, timecode: str | None) -> int:
        """The frames since 00:00:00:00. A missing or malformed timecode counts as that."""
        fields = re.fullmatch(TIMECODE, timecode or "")
        if not fields:
            return 0
        hours, minutes, seconds, frames = map(int, fields.groups())
        minutes += 60 * hours
        labels = (60 * minutes + seconds) * self._second + frames
        return labels - self._skipped * (minutes - minutes // 10)

    def timecode(self, frame: int) -> str:
        frame %= self.day
        short_minute = 60 * self._second - self._skipped
        tens, rest = divmod(frame, 10 * short_minute + self._skipped)
        short_minutes = 9 * tens + max(0, rest - self._skipped) // short_minute
        seconds, frames = divmod(frame + self._skipped * short_minutes, self._second)
        return f"{hours_minutes_seconds(seconds)}{';' if self.drop_frame else ':'}{frames:02}"


def hours_minutes_seconds(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def timecode_at(video: VideoInfo, time: float) -> str:
    return _clock_of(video)[0].timecode(source_frame(video, time))


def source_frame(video: VideoInfo, time: float) -> int:
    """Counted from timecode 00:00:00:00, at the nominal rate."""
    _, rate, first = _clock_of(video)
    return first + max(0, round((time - video.picture_start) * rate))


@lru_cache(1)
def _clock_of(video: VideoInfo) -> tuple[Timebase, float, int]:
    timebase = Timebase.of(video)
    return timebase, float(timebase.rate), timebase.frame(video.timecode)


def time_of(video: VideoInfo, timecode: str) -> float:
    """A tape may run past midnight, but not for half a day."""
    timebase = Timebase.of(video)
    if int(re.split("[:;]", timecode)[-1]) >= max(1, round(timebase.rate)):
        raise InputError(f"there is no {timecode} at {float(timebase.rate):.5g} frames a second")
    frames = (timebase.frame(timecode) - timebase.frame(video.timecode)) % timebase.day
    if frames > timebase.day / 2:
        raise InputError(f"{timecode} lies before its first frame, {timecode_at(video, 0)}")
    return max(0, round(video.picture_start + float(frames / timebase.rate) - EARLY, 6))
