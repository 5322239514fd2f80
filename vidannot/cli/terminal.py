"""Words and tables for the terminal."""

import json
import logging
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from vidannot.wording import printable

FAILED, BAD_USAGE, PARTIAL = 1, 2, 3
"""Exit codes."""

Folder = Annotated[Path, typer.Argument(metavar="OUT", help="An output folder.")]
Input = Annotated[str, typer.Argument(metavar="INPUT", help="A path, file name, title or id.")]
Time = Annotated[str, typer.Argument(metavar="TIME", help="Seconds, or H:MM:SS.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


@cache
def warn(text: str) -> None:
    """Each line is said once, though a note that came early is also among the results."""
    print(printable(text), file=sys.stderr)


class WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.DEBUG:  # A traceback, which keeps its lines.
            print(*map(printable, record.getMessage().splitlines()), sep="\n", file=sys.stderr)
        else:
            warn(record.getMessage())


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{tenths / 10:04.1f}"


def print_json(value: object) -> None:
    """In ASCII, which no console's encoding can spoil."""
    print(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (n - _width(cell)) for cell, n in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def _width(text: str) -> int:
    """In a terminal, Chinese and Japanese letters take two columns, and accents none."""
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in spacing)
