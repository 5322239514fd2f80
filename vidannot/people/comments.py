"""Keeping a user's comments with their person when `people.yaml` is written anew.

Not ruamel.yaml: it ties a comment to the line above, which belongs to the person before.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from vidannot.paths import folded

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
"""What YAML counts lines by."""

Address = tuple[int | str, ...]
"""The keys that lead to a line. A person is given by number, and any other item by its text."""


def carry_comments(old: str, new: str, forgotten: list[str] | None = None) -> str:
    """Put each comment of `old` into `new`: beside or above its line, or else above its person.

    With `forgotten`, those that hold one of these names, or whose person is gone, are dropped.
    """
    if "#" not in old:
        return new
    lines = _LINE_BREAK.split(new)
    before, after = (list(_values(yaml.compose(text, yaml.CBaseLoader), ())) for text in (old, new))
    line_of = {address: node.start_mark.line for address, node in reversed(after)}
    heirs = _heirs(before, after)
    targets: dict[int, int] = {}
    ends: dict[int, int] = {}
    dropped = set()
    for address, node in before:
        first, last = node.start_mark.line, node.end_mark.line
        ends |= dict.fromkeys(range(first, last), len(old)) | {last: node.end_mark.column}
        if address[0] == "people" and address[1:]:
            address = ("people", heirs.get(address[1], -1), *address[2:])
        if forgotten is not None and address[1:2] == (-1,):
            dropped.add(first)
        nearest = next((address[:n] for n in range(4, 0, -1) if address[:n] in line_of), ())
        targets.setdefault(first, line_of.get(nearest, len(lines) - 1))
    above: dict[int, list[str]] = {}
    waiting: list[str] = []
    for number, line in enumerate(_LINE_BREAK.split(old)):
        _, mark, comment = line[ends.get(number, 0) :].partition("#")
        if any(folded(name) in folded(comment) for name in forgotten or []):
            mark = ""
        if number in dropped:
            waiting = []
        elif number in targets:
            # What stands above the first line is about the whole file.
            target = targets[number] if above else 0
            above.setdefault(target, []).extend(waiting)
            lines[targets[number]] += f"  #{comment}" if mark else ""
            waiting = []
        elif mark:
            waiting.append(f"#{comment}")
    above.setdefault(len(lines) - 1 if above else 0, []).extend(waiting)
    for number, comments in above.items():
        indent = " " * (len(lines[number]) - len(lines[number].lstrip()))
        lines[number] = "\n".join([*(indent + comment for comment in comments), lines[number]])
    return "\n".join(lines)


def _values(node: Any, address: Address) -> Iterator[tuple[Address, Any]]:
    """Each key and value in order. A person also stands at their own first key."""
    if isinstance(node, yaml.MappingNode):
        for index, (key, value) in enumerate(node.value):
            if address and not index:
                yield address, key
            yield (*address, key.value), key
            yield from _values(value, (*address, key.value))
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _values(item, (*address, item.value if item.id == "scalar" else index))
    elif node and address:
        yield address, node


def _heirs(before: list[tuple[Address, Any]], after: list[tuple[Address, Any]]) -> dict[Any, Any]:
    """Each old person's new number: that of their id, or else of one of their names or faces."""

    def marks(values: list[tuple[Address, Any]]) -> list[tuple[Any, str]]:
        ranks = {"id": 0, "name": 1, "also_called": 1, "faces": 2}
        own = [(a, n.value) for a, n in values if a[0] == "people" and a[2:] and a[2] in ranks]
        own.sort(key=lambda pair: -ranks[str(pair[0][2])])
        return [(address[1], text) for address, text in own if text != address[2]]

    owners = {text: number for number, text in marks(after)}
    return {number: owners[text] for number, text in marks(before) if text in owners}
