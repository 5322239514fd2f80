"""Noticing that frames are missing from a video. Demuxers skip over damage without a word."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from vidannot.media.timing import is_gap

MAX_SHORTFALL = 0.5
"""Seconds by which a whole file's data may end before its header says."""
MAX_MATROSKA_OVERHEAD = 2048
"""Bytes between two packets. More is either an index, or damage that was skipped."""
SUSPICION_SECONDS = 2
MIN_OTHER_FOOTAGE = 0.5
"""Seconds. A shorter stream is a cover or a stray packet."""


@dataclass
class DamageLog:
    """Times are those of the latest frame when something was noticed."""

    period: float
    broadcast: bool
    broke_off: bool = False
    """Whether reading ended in an error."""
    unread: float = 0
    """Seconds of the longest video stream that was passed over."""
    _faults: list[float] = field(default_factory=list)
    _skipped: list[float] = field(default_factory=list)
    _suspect_until: float = -1
    _position: int | None = None

    def fault(self, time: float) -> None:
        self._faults.append(time)
        self.suspect(time)

    def skipped_part(self, time: float) -> None:
        self._skipped.append(time)

    def forget(self) -> None:
        """What came before a time range is no fault of it."""
        self._faults.clear()

    def suspect(self, time: float) -> None:
        """For signs that whole files show too. They count only if a gap in time follows."""
        self._suspect_until = time + SUSPICION_SECONDS

    def suspects(self, time: float) -> bool:
        return time <= self._suspect_until

    def matroska_packet(self, time: float, position: int, size: int) -> None:
        if position - (self._position or position) > MAX_MATROSKA_OVERHEAD:
            self.suspect(time)
        self._position = max(self._position or 0, position) + size

    def frame(self, time: float, previous_end: float) -> None:
        if self.suspects(previous_end) and time - previous_end > 2.5 * self.period:
            self._faults.append(previous_end)

    def notes(self, times: Sequence[float], end: float, shortfall: float) -> list[str]:
        start, notes = times[0], []
        if shortfall > MAX_SHORTFALL:
            notes.append(
                f"The file is cut short: it ends at {end:.1f} s of {end + shortfall:.1f} s."
            )
            end -= MAX_SHORTFALL
        elif self.broke_off:
            notes.append(f"The file cannot be read beyond {end:.1f} s.")
        # A capture of a broadcast begins and ends in the middle of a picture.
        margin = 0.5 if self.broadcast else 0
        faults = [t for t in self._faults if start + margin <= max(t, start) <= end - margin]
        if faults:
            notes.append(f"Some frames are damaged or missing, the first at {faults[0]:.1f} s.")
        if self._skipped:
            notes.append(
                f"A recording that is joined on at {self._skipped[0]:.1f} s cannot be read."
            )
        if gaps := [index for index in range(len(times) - 1) if is_gap(times, index)]:
            stop, resume = times[gaps[0]] + self.period, times[gaps[0] + 1]
            more = f", the first of {len(gaps)} gaps" if gaps[1:] else ""
            notes.append(f"There are no frames from {stop:.1f} s to {resume:.1f} s{more}.")
        if self.unread >= MIN_OTHER_FOOTAGE:
            notes.append(f"Another video stream, of {self.unread:.1f} s, was not read.")
        return notes
