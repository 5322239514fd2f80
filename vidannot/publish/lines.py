"""A video's lines of text, shared among its shots. Logos and clocks are listed once instead."""

from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher

from vidannot.publish.screen_time import seconds, union
from vidannot.results import ShotSpan, TextLine
from vidannot.text.lines import Line, letters, share_a_place

FIXED_SHARE, FIXED_SECONDS, FIXED_SHOTS = 0.4, 120, 4
"""A logo is seen for that share of a video or that long, and in at least so many shots."""
MOST_LOGOS = 20
"""Only so many of the longest lines are also sought under another reading."""
BRUSH = 0.3
"""Seconds. A line that overlaps a shot by less only seems to, as its ends are not exact."""


def published(line: Line) -> TextLine:
    return TextLine(**{key: getattr(line, key) for key in TextLine.model_fields})


def by_shot(
    lines: list[Line], shots: list[ShotSpan]
) -> tuple[list[list[TextLine]], list[TextLine]]:
    """The lines of each shot, and those that are fixed."""
    starts, length = [shot.start for shot in shots], shots[-1].end - shots[0].start

    def shots_of(line: Line) -> range:
        brush = min(BRUSH, line.length / 2.01)
        first = max(0, bisect_right(starts, line.start + brush) - 1)
        return range(first, max(first + 1, bisect_left(starts, line.end - brush)))

    own: list[list[TextLine]] = [[] for _ in shots]
    fixed = []
    for group in _recurring(lines):
        shown = seconds(union((line.start, line.end) for line in group))
        is_logo = shown >= min(FIXED_SHARE * length, FIXED_SECONDS) and (
            len({number for line in group for number in shots_of(line)}) >= FIXED_SHOTS
        )
        if is_logo or any(line.ticks for line in group):
            start, end = min(line.start for line in group), max(line.end for line in group)
            fixed.append(published(group[0]).replace(start=start, end=end))
        else:
            for line in group:
                for number in shots_of(line):
                    own[number].append(published(line))
    return [sorted(each, key=TextLine.order) for each in own], sorted(fixed, key=TextLine.order)


def _recurring(lines: list[Line]) -> list[list[Line]]:
    """Lines in one place with one text, longest first. A logo is often misread or read in part."""
    groups: list[list[Line]] = []
    lasting: list[list[Line]] = []
    by_text: dict[str, list[list[Line]]] = {}
    for line in sorted(lines, key=lambda line: -line.length):
        alike = (
            group
            for group in (*by_text.get(line.text, ()), *lasting)
            if share_a_place(group[0].box, line.box) and _is_reading_of(line, group[0])
        )
        if not (group := next(alike, [])):
            groups.append(group)
            by_text.setdefault(line.text, []).append(group)
            if len(lasting) < MOST_LOGOS:
                lasting.append(group)
        group.append(line)
    return groups


def _is_reading_of(line: Line, other: Line) -> bool:
    own, theirs = letters(line.text), letters(other.text)
    if (line.ticks and other.ticks) or own in theirs or theirs in own:
        return True
    blocks = SequenceMatcher(None, own, theirs).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) >= 0.6 * min(len(own), len(theirs))
