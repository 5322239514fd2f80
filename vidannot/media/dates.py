"""The day on which a file says that it was recorded."""

import re
from contextlib import suppress
from datetime import date

UNSET = "1904-01-01", "1970-01-01"
"""Where the clocks of QuickTime and Unix start."""


def first_day(*stamps: object) -> str | None:
    """Of the first that is a date in the form of ISO 8601 or EXIF."""
    for stamp in stamps:
        if found := re.match(r"(\d{4})[-:](\d\d)[-:](\d\d)", str(stamp)):
            with suppress(ValueError):
                if (day := date(*map(int, found.groups())).isoformat()) not in UNSET:
                    return day
    return None
