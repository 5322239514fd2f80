"""Times as whole ticks: milliseconds, frames and SMPTE timecodes."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

from vidannot.results import Shot, TextLine, Track, VideoInfo


def shot_ticks(shots: list[Shot], rate: float, zero: float = 0) -> list[tuple[int, int]]:
    """Each shot's first tick and the tick after its last, at `rate` ticks a second from `zero`.

    Every boundary is rounded from its own time, so errors never add up. A shot shorter than a
    tick, as variable-rate video has, takes one from the next.
    """
    times = [shot.start for shot in shots] + [shot.end for shot in shots[-1:]]
    nearest = (max(0, round((time - zero) * rate)) for time in times)
    return list(pairwise(accumulate(nearest, lambda last, tick: max(last + 1, tick))))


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
        fields = re.fullmatch(r"(\d+):(\d+):(\d+)[:;](\d+)", timecode or "")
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


def milliseconds(span: Track | TextLine) -> tuple[int, int]:
    """Its start and end, at least one apart."""
    start = max(0, round(span.start * 1000))
    return start, max(start + 1, round(span.end * 1000))
