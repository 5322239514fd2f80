"""Counts, times and other people's text, as lines that are safe to show and to store."""

import re
from functools import reduce

# Colour codes, line breaks, control characters, and what XML or UTF-8 cannot encode.
_UNPRINTABLE = re.compile(
    r"(?:\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff])+"
)


def printable(text: object) -> str:
    return _UNPRINTABLE.sub(" ", str(text))


def one_line(text: object) -> str:
    return printable(text).strip()


def counted(number: int, noun: str) -> str:
    """`1 shot`, `3,000 shots` or `2 people`."""
    plural = "people" if noun == "person" else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def seconds_of(clock: str) -> float:
    """Of a time such as `61.2`, `02:03` or `1:02:03`."""
    return reduce(lambda seconds, part: 60 * seconds + float(part), clock.split(":"), 0.0)
