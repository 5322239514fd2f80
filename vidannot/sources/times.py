"""The times that a link states."""

import re
from urllib.parse import parse_qsl, urlsplit

from vidannot.errors import InputError
from vidannot.settings import Span

TIMES_IN_PATH = re.compile(r"/start/([\d.:]+)(?:/end/([\d.:]+))?/?$")


def stated_times(link: str, *, in_query: bool) -> Span | None:
    """From `#t=60,120`; with `in_query` also `?t=`, `?start=&end=` and `/start/60/end/120`."""
    parts = urlsplit(link)
    given = dict(parse_qsl(parts.query) if in_query else []) | dict(parse_qsl(parts.fragment))
    start, end, *_ = *re.split("[,/]", given.get("t", "").removeprefix("npt:")), ""
    start, end = given.get("start", start), given.get("end", end)
    if in_query and (in_path := TIMES_IN_PATH.search(parts.path)):
        start, end = in_path.groups("")
    span = _seconds(start), _seconds(end) if end else None
    if span[1] is not None and span[1] <= span[0]:
        raise InputError("its end does not come after its start. Check the link")
    return None if span == (0, None) else span


def _seconds(time: str) -> float:
    """Such as `90`, `1m30s` or `1:30`."""
    number = r"(\d{1,9}(?:\.\d+)?)"
    found = re.fullmatch(rf"(?:{number}h)?(?:{number}m)?(?:{number}s?)?", time)
    found = found or re.fullmatch(rf"(?:{number}:)?{number}:{number}", time)
    if not found:
        raise InputError(f"{time[:40]!r} is not a time. Check the link")
    hours, minutes, seconds = map(float, found.groups("0"))
    return 3600 * hours + 60 * minutes + seconds
