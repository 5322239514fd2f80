"""Progress bars, all in one style."""

from collections.abc import Callable
from threading import RLock
from typing import Any


def bar(action: str, total: float | None, *, show: bool) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # No thread of its own, which would stop workers being forked.

    Bar.set_lock(RLock())  # tqdm's own lock fixes the program's way of starting processes.
    layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed} gone, {remaining} left"
    return Bar(
        desc=action, total=total, disable=not show, leave=False, bar_format=layout, smoothing=0.05
    )


def follower(shown: Any) -> Callable[[float], None]:
    """Moves a bar to the amount that it is given."""
    return lambda done: shown.update(min(done, shown.total) - shown.n)
