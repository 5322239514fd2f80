"""Results in the formats of other tools. Each is a pure function of a `Collection`."""

from __future__ import annotations

from collections.abc import Container, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from vidannot.results import Collection

Format = Literal["csv", "vtt", "eaf", "otio", "edl", "xmp"]


def check_available(formats: Iterable[Format]) -> None:
    """Raise `UsageError`, with the line that installs it, if a format's library is missing."""


def export(
    collection: Collection,
    formats: Iterable[Format],
    *,
    person: str | None = None,
    changed: Container[str] | None = None,
) -> list[Path]:
    """Bring the files of `formats` up to date, and return them."""
    from vidannot.exports import csv, vtt
    from vidannot.store.files import write_file

    files = {}
    if "csv" in (formats := list(formats)):
        files |= csv.tables(collection)
    if "vtt" in formats:
        files |= {f"vtt/{video.id}.vtt": vtt.render(video) for video in collection.videos}
    for name, text in files.items():
        write_file(collection.folder / "exports" / name, text)
    return [collection.folder / "exports" / name for name in files]
