"""Noticing that frames are missing from a video. Demuxers skip over damage without a word."""

from dataclasses import dataclass, field

MAX_SHORTFALL = 0.5
"""Seconds by which a whole file's data may end before its header says."""
MAX_MATROSKA_OVERHEAD = 2048
"""Bytes between two packets. More is either an index, or damage that was skipped."""
SUSPICION_SECONDS = 2


@dataclass
class DamageLog:
    """Times are those of the latest frame when something was noticed."""

    period: float
    broadcast: bool
    broke_off: bool = False
    """Whether reading ended in an error."""
    _faults: list[float] = field(default_factory=list)
    _suspect_until: float = -1
    _position: int | None = None

    def fault(self, time: float) -> None:
        self._faults.append(time)

    def forget(self) -> None:
        """What came before a time range is no fault of it."""
        self._faults.clear()

    def suspect(self, time: float) -> None:
        """For signs that whole files show too. They count only if a gap in time follows."""
        self._suspect_until = time + SUSPICION_SECONDS

    def matroska_packet(self, time: float, position: int, size: int) -> None:
        if position - (self._position or position) > MAX_MATROSKA_OVERHEAD:
            self.suspect(time)
        self._position = max(self._position or 0, position) + size

    def frame(self, time: float, previous_end: float) -> None:
        if previous_end <= self._suspect_until and time - previous_end > 2.5 * self.period:
            self.fault(previous_end)

    def notes(self, start: float, end: float, shortfall: float) -> list[str]:
        notes = []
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
        return notes
