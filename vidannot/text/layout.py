"""What the lines around a name say of it: a caption has a role, and a subtitle has other speech."""

from bisect import bisect_left

from vidannot.text.lines import Caption, Line
from vidannot.text.wording import JOB, is_credit, is_job, is_label

SUBLINE, LOW, HIGH = 0.4, 0.1, -0.3
"""What a smaller line beneath adds to a caption's weight; and lying low or high in the picture."""
NEARBY_SECONDS = 15


def weighed(lines: list[Line]) -> list[Line]:
    """The lines, in order of their starts, with each caption's role and final weight."""
    starts = [line.start for line in lines]
    lasting = [x for x in lines if x.length > NEARBY_SECONDS]

    def around(line: Line) -> list[Line]:
        first, last = (
            bisect_left(starts, t) for t in (line.start - NEARBY_SECONDS, line.end + NEARBY_SECONDS)
        )
        return [
            other for other in dict.fromkeys([*lines[first:last], *lasting]) if other is not line
        ]

    return [
        line.replace(caption=_weighed(line, line.caption, around(line))) if line.caption else line
        for line in lines
    ]


def _weighed(line: Line, caption: Caption, others: list[Line]) -> Caption:
    shown = [other for other in others if _are_together(line, other)]
    above = next((other for other in shown if _is_above(other, line)), None)
    below = next((other for other in shown if _is_above(line, other)), None)
    beside = next((other for other in shown if _is_beside(line, other)), None)
    touching = [other for other in (below, beside, above) if other]
    role = next((other for other in touching if is_job(other.text) and not _is_name(other)), None)
    if (
        not caption.weight
        or any(is_credit(other.text) for other in touching)
        or (above and _is_name(above) and not _is_smaller(above, line))  # A firm, or a cast list.
        or (below and _is_name(below) and not _is_smaller(below, line))
        or (not role and not caption.role and _is_speech(line, above, below, others))
    ):
        return caption.replace(weight=0)
    middle = line.box[1] + line.box[3] / 2
    weight = caption.weight + (LOW if middle > 0.5 else HIGH if middle < 0.25 else 0)
    if role and not caption.role:
        return caption.replace(role=role.text, has_job=True, weight=round(weight + JOB, 2))
    if below and _is_smaller(below, line) and is_label(below.text):
        return caption.replace(role=caption.role or below.text, weight=round(weight + SUBLINE, 2))
    return caption.replace(weight=round(weight, 2))


def _is_speech(line: Line, above: Line | None, below: Line | None, others: list[Line]) -> bool:
    """Whether it is part of a sentence, or stands where subtitles do."""
    if any(o and _is_prose(o) and not _is_smaller(o, line) for o in (above, below)):
        return True
    x, y, width, height = line.box
    in_its_place = [
        other
        for other in others
        if _is_prose(other)
        and abs(other.box[1] + other.box[3] - y - height) < height / 2
        and abs(other.box[0] + other.box[2] / 2 - x - width / 2) < 0.02
    ]
    return len(in_its_place) > 1


def _is_prose(line: Line) -> bool:
    return sum(word.islower() for word in line.text.split()) > 1 or line.text.endswith((".", "?"))


def _is_name(line: Line) -> bool:
    return bool(line.caption and line.caption.weight > 0.8 and not line.caption.role)


def _is_smaller(line: Line, other: Line) -> bool:
    return line.box[3] < 0.92 * other.box[3]


def _are_together(line: Line, other: Line) -> bool:
    """A logo or a ticker outlasts a caption, and is no part of it."""
    shared = min(line.end, other.end) - max(line.start, other.start)
    return shared >= 0.5 * line.length and other.length <= 3 * line.length + 3


def _is_above(upper: Line, lower: Line) -> bool:
    (x, y, width, height), (other_x, other_y, other_width, other_height) = upper.box, lower.box
    offsets = (abs(x + share * width - other_x - share * other_width) for share in (0, 0.5, 1))
    gap = other_y - y - height
    return min(offsets) < 0.05 and -min(height, other_height) / 2 < gap < max(height, other_height)


def _is_beside(left: Line, right: Line) -> bool:
    (x, y, width, height), (other_x, other_y, _, other_height) = left.box, right.box
    return y < other_y + other_height / 2 < y + height and -0.02 < other_x - x - width < 0.08
