"""Words and tables for the terminal."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

FAILED, BAD_USAGE, PARTIAL = 1, 2, 3
"""Exit codes."""

Folder = Annotated[Path, typer.Argument(metavar="OUT", help="An output folder.")]
Input = Annotated[str, typer.Argument(metavar="INPUT", help="A path, file name, title or id.")]
Time = Annotated[str, typer.Argument(metavar="TIME", help="Seconds, or H:MM:SS.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def plain(text: object) -> str:
    """Names and titles may hold line breaks and escape codes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


@cache
def warn(text: str) -> None:
    """Each line is said once, though a note that came early is also among the results."""
    print(plain(text), file=sys.stderr)


class WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.DEBUG:  # A traceback, which keeps its lines.
            print(*map(plain, record.getMessage().splitlines()), sep="\n", file=sys.stderr)
        else:
            warn(record.getMessage())


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{tenths / 10:04.1f}"


def print_json(value: object) -> None:
    """In ASCII, which no console's encoding can spoil."""
    print(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[plain(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
