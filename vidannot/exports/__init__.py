"""Results in the formats of other tools, kept in step with a `Collection`."""

from __future__ import annotations

from collections.abc import Container, Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal

from vidannot.errors import needs_extra

if TYPE_CHECKING:
    from vidannot.exports.ledger import Ledger
    from vidannot.results import Collection

Format = Literal["csv", "vtt", "eaf", "otio", "edl", "xmp"]

TIMELINES: tuple[Format, ...] = ("otio", "edl")
"""The formats that can be limited to one person."""


def check_available(formats: Iterable[Format]) -> None:
    """Raise `UsageError`, with the line that installs it, if a format's library is missing."""
    for name in formats:
        _module(name)


def export(
    collection: Collection,
    formats: Iterable[Format],
    *,
    person: str | None = None,
    changed: Container[str] | None = None,
) -> list[Path]:
    """Bring the files of `formats` up to date, remove their stale ones, and return the rest.

    With `person`, an id, the timeline formats give that person's shots from all videos, instead
    of a timeline for each video. `changed` holds the ids of the inputs whose annotations or
    location changed since the last call; None stands for all. Trouble with one file is a warning.
    """
    from vidannot.exports.ledger import Ledger

    modules = {name: _module(name) for name in formats}
    paths = []
    for name, module in modules.items():
        alone = person if name in TIMELINES else None
        with Ledger(collection.folder, f"{name}-{alone}" if alone else name) as ledger:
            if name == "csv":
                paths += ledger.write_all(module.tables(collection))
            elif name == "xmp":
                paths += module.update_sidecars(collection, ledger, changed)
            elif alone:
                paths += ledger.write_all(module.person_files(collection, alone))
            else:
                paths += _video_files(collection, name, ledger, changed)
    return paths


def _module(name: Format) -> ModuleType:
    with needs_extra("editors", f"The {name} export"):
        return import_module(f"{__name__}.{name}")


def _video_files(
    collection: Collection, name: Format, ledger: Ledger, changed: Container[str] | None
) -> list[Path]:
    render = _module(name).video_file
    paths = []
    for video in collection.videos:
        file = f"{name}/{video.id}.{name}"
        unchanged = changed is not None and video.id not in changed
        kept = ledger.keep(file) if unchanged else None
        paths.append(kept or ledger.write(file, render(collection, video)))
    return paths
