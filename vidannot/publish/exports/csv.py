"""The tables as files, for spreadsheets, pandas and R."""

import csv
import io
from collections.abc import Iterator

from vidannot.publish.manifest import Output
from vidannot.results import Collection
from vidannot.results.tables import TABLES, Row

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_TIMES = "start", "end", "duration", "seconds"

BY_PERSON = False


def export(collection: Collection, person: str | None) -> Iterator[Output]:
    has_text = any(each.text_read for each in collection.inputs)
    for name, rows in TABLES.items():
        if name != "text" or has_text:
            yield Output.of(f"exports/{name}.csv", _table(rows(collection)))


def _table(rows: Iterator[Row]) -> str:
    table = io.StringIO()
    table.write("\ufeff")  # Without a byte order mark, Excel reads a legacy code page.
    writer = csv.writer(table)
    writer.writerow(columns := next(rows))
    are_times = [column in _TIMES for column in columns]
    writer.writerows(map(_cell, row, are_times) for row in rows)
    return table.getvalue()


def _cell(value: str | float | None, is_time: bool) -> str | float | None:
    """An apostrophe goes before what a spreadsheet would run as a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return f"{value:.3f}" if is_time and value is not None else value
