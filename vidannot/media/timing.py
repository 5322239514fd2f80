"""From a file's timestamps to the times that a player shows."""

MAX_STEP_BACK, MAX_BROADCAST_GAP = 0.5, 10.0
"""Seconds. Larger jumps are splices or wrap-arounds, which players play straight through."""


class Clock:
    """Gives each frame in turn a time. Times only ever increase."""

    def __init__(self, origin: float, period: float, *, broadcast: bool) -> None:
        self.period = period
        self.uneven = False
        self._last_step = period
        self._offset = -origin
        self._max_gap = MAX_BROADCAST_GAP if broadcast else float("inf")
        self._last: float | None = None

    def restart(self, origin: float) -> None:
        """Before the first frame, choose another stamp to count from."""
        self._offset = -origin

    def tick(self, stamp: float | None) -> float:
        if self._last is None:
            self._last = 0.0 if stamp is None else max(0.0, stamp + self._offset)
            return self._last
        step = self.period if stamp is None else stamp + self._offset - self._last
        if not -MAX_STEP_BACK < step < self._max_gap:
            self._offset += self.period - step
            step = self.period
        # One step late: a clip that was cut from another often has a gap before its last frame.
        self.uneven |= abs(self._last_step - self.period) > self.period / 4
        self._last_step = step
        self._last += max(step, 0.001)
        return self._last
