"""Keeping a user's comments when their YAML file is written anew."""

import re
from collections import Counter

import yaml

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
"""What YAML counts lines by."""


def carry_comments(old: str, new: str) -> str:
    """Put each comment of `old` into `new`: beside its line, or above the next that is left."""
    lines = _LINE_BREAK.split(new)
    line_of = {label: number for number, (label, _) in _values_by_line(new).items() if label}
    values = _values_by_line(old)
    waiting: list[str] = []
    above: dict[int, list[str]] = {}
    for number, line in enumerate(_LINE_BREAK.split(old)):
        label, end = values.get(number, (None, 0))
        _, mark, comment = line[end:].partition("#")
        if label and label in line_of:
            above[line_of[label]], waiting = waiting, []
            lines[line_of[label]] += f"  #{comment}" if mark else ""
        elif mark:
            waiting.append(f"#{comment}")
    above[len(lines) - 1] = waiting
    for number, comments in above.items():
        indent = " " * (len(lines[number]) - len(lines[number].lstrip()))
        lines[number] = "\n".join([*(indent + comment for comment in comments), lines[number]])
    return "\n".join(lines)


def _values_by_line(text: str) -> dict[int, tuple[tuple[str, int] | None, int]]:
    """For each line, a label made of its last value, and the column where that value ends."""
    found: dict[int, tuple[tuple[str, int] | None, int]] = {}
    seen: Counter[str] = Counter()
    for token in yaml.scan(text, yaml.CBaseLoader):
        if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
            first, last = token.start_mark.line, token.end_mark.line
            found |= dict.fromkeys(range(first, last), (None, len(text)))
            seen[token.value] += 1
            label = (token.value, seen[token.value]) if first == last else None
            found[last] = label, token.end_mark.column
    return found
