"""Progress bars, all in one style."""

from typing import Any


def bar(action: str, total: float | None, *, show: bool) -> Any:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # No thread of its own, which would stop workers being forked.
    layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed} gone, {remaining} left"
    return tqdm(
        desc=action, total=total, disable=not show, leave=False, bar_format=layout, smoothing=0.05
    )
