"""From a file's timestamps to the times that a player shows."""

from collections.abc import Sequence

MAX_STEP_BACK, MAX_BROADCAST_GAP = 0.5, 10.0
"""Seconds. Larger jumps are splices or wrap-arounds, which players play straight through."""
MOVING_STEP = 0.5
"""Seconds. Frames further apart are slides."""
MAX_FREEZE, MAX_SLIDE = 10.0, 600.0
"""Seconds for which a frame may be held in moving footage, and among slides."""
MIN_FOOTAGE = 3.0
"""Seconds. Shorter movement may be the transition between two slides."""
SOUND_SLACK = 2.0
"""Seconds by which sound may be stored apart from its picture."""


class Clock:
    """Gives each frame in turn a time. Times only ever increase."""

    def __init__(self, origin: float, period: float, *, broadcast: bool) -> None:
        self.period = period
        self.uneven = False
        self.lost = 0
        """The frames that damage took from just before the latest one."""
        self._last_step = self._last_jump = period
        self.offset = -origin
        """From stamps to times, as it stands."""
        self._broadcast = broadcast
        self._last: float | None = None
        self._resume_at: float | None = None
        self._sound_start = self._sound_end = -float("inf")

    def restart(self, origin: float) -> None:
        """Before the first frame, choose another stamp to count from."""
        self.offset = -origin

    def splice(self, time: float) -> None:
        """The next frame is shown at `time`, whatever its stamp."""
        self._resume_at = time

    def hear(self, stamp: float) -> None:
        """Sound that runs on through a jump in the picture's stamps shows that it is meant."""
        if abs(stamp - self._sound_end) > SOUND_SLACK:
            self._sound_start = stamp
        self._sound_end = stamp

    def tick(self, stamp: float | None, *, after_damage: bool = False) -> float:
        resume_at, self._resume_at = self._resume_at, None
        if self._last is None:
            self._last = 0.0 if stamp is None else max(0.0, stamp + self.offset)
            return self._last
        step = jump = self.period if stamp is None else stamp + self.offset - self._last
        if resume_at is not None:
            step = resume_at - self._last
        elif not self._is_meant(jump, self._last - self.offset):
            step = self.period
        self.offset += step - jump
        # One step late: a clip that was cut from another often has a gap before its last frame.
        # Many containers round their stamps to a millisecond.
        self.uneven |= abs(self._last_step - self.period) > max(self.period / 4, 0.001)
        self.lost = max(0, round(step / self.period) - 1) if after_damage and not self.uneven else 0
        self._last_step, self._last_jump = step - self.lost * self.period, jump
        self._last += max(step, min(0.001, self.period / 4))
        return self._last

    def _is_meant(self, jump: float, since: float) -> bool:
        if not self._broadcast or jump < MAX_BROADCAST_GAP:
            return jump > -MAX_STEP_BACK
        among_slides = self._last_jump > MOVING_STEP and jump <= MAX_SLIDE
        heard = self._sound_start - SOUND_SLACK <= since <= self._sound_end + SOUND_SLACK - jump
        return among_slides or heard


def is_gap(times: Sequence[float], index: int) -> bool:
    """Whether the recording stops after this frame, as opposed to showing it as a slide."""
    held = times[index + 1] - times[index]
    if held <= MAX_FREEZE:
        return False
    moving = max(_movement(times, index, -1), _movement(times, index + 1, 1))
    return moving >= MIN_FOOTAGE or (moving > 0 and held > MAX_SLIDE)


def _movement(times: Sequence[float], start: int, direction: int) -> float:
    """For how long frames follow closely from one, up to `MIN_FOOTAGE`."""
    at = start
    while (
        0 <= at + direction < len(times)
        and abs(times[at + direction] - times[at]) <= MOVING_STEP
        and abs(times[at] - times[start]) < MIN_FOOTAGE
    ):
        at += direction
    return abs(times[at] - times[start])
