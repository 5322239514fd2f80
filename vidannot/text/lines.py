"""Lines of text, and joining the readings of one line into one."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

from vidannot.faces.framing import area, shared_area
from vidannot.results import Box, TextLine
from vidannot.values import Value

ALIKE = 0.85
"""The share of their letters that two readings of one line have in common."""
PAUSE, GLIMPSE, SWEEP = 1.2, 0.8, 3.0
"""Seconds. A line may go unread for a pause. One that moves is only glimpsed, at each sweep."""
_TIME = re.compile(r"\d[:.]\d\d")


class Caption(Value):
    """A line that holds a name."""

    name: str
    role: str | None = None
    has_job: bool = False
    """Whether its role is a job or an office, rather than any words beneath it."""
    weight: float
    """How much its wording and layout suggest that it labels a face. 1 is enough."""
    picture: int = 0
    """The number of its crop."""


class Line(TextLine):
    caption: Caption | None = None
    ticks: bool = False
    """Whether it is a clock or a counter. Its text is the first reading."""

    @property
    def length(self) -> float:
        return self.end - self.start


def letters(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def are_alike(first: str, second: str) -> bool:
    """Whether they differ only as OCR slips. Other numbers make another text."""
    a, b = letters(first), letters(second)
    if a == b or re.findall(r"\d+", first) != re.findall(r"\d+", second):
        return a == b
    match = SequenceMatcher(None, a, b)
    return match.real_quick_ratio() >= ALIKE and match.ratio() >= ALIKE


def share_a_place(a: Box, b: Box) -> bool:
    """Whether half of the smaller lies in the other."""
    return shared_area(a, b) > min(area(a), area(b)) / 2


def merged(readings: Iterable[Line]) -> list[Line]:
    """In order of appearance, from the top down."""
    lines: list[Line] = []
    recent: list[int] = []
    for line in sorted(readings, key=Line.order):
        recent = [n for n in recent if line.start - lines[n].end <= SWEEP + PAUSE]
        for number in reversed(recent):
            if joined := _joined(lines[number], line):
                lines[number] = joined.replace(
                    start=lines[number].start, end=max(lines[number].end, line.end)
                )
                break
        else:
            recent.append(len(lines))
            lines.append(line)
    return lines


def _joined(old: Line, new: Line) -> Line | None:
    """The reading that stands for both, if they are of one line."""
    pause, stays = new.start - old.end, share_a_place(old.box, new.box)
    if stays and pause <= PAUSE:
        if _counts(old, new):
            return old.replace(ticks=True)
        short, long = sorted((old, new), key=lambda line: len(letters(line.text)))
        # It was being typed or wiped in or out, or something passed over it.
        part, whole = letters(short.text), letters(long.text)
        if short.length <= PAUSE and part != whole and part in whole:
            return long
    elif pause < 0 or (pause > PAUSE and min(old.length, new.length) > GLIMPSE):
        return None
    if not are_alike(old.text, new.text):
        return None
    return max(old, new, key=lambda line: (line.caption is not None, line.confidence))


def _counts(old: Line, new: Line) -> bool:
    first, second = letters(old.text), letters(new.text)
    only_digits_differ = first != second and re.sub(r"\d", "", first) == re.sub(r"\d", "", second)
    is_quick = old.ticks or old.length <= GLIMPSE
    return only_digits_differ and (is_quick or all(_TIME.search(x.text) for x in (old, new)))
