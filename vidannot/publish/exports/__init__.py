"""Results in the formats of other tools: a module for each name in `config.Format`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from vidannot.errors import needs_extra
from vidannot.publish.manifest import Output
from vidannot.results import Collection, VideoAnnotations

ALWAYS_EXPORTED = ("csv", "vtt")


class Exporter(Protocol):
    BY_PERSON: bool
    """Whether it can be limited to one person's shots."""

    def export(self, collection: Collection, person: str | None) -> Iterable[Output | Path]:
        """Its files in `exports/`, and the paths of any that it keeps up to date elsewhere."""


def exporter(name: str) -> Exporter:
    """Raises `UsageError`, with the line that installs it, if the format's library is missing."""
    with needs_extra("editors", f"The {name} export"):
        return cast(Exporter, import_module(f"{__name__}.{name}"))


def for_each_video(
    collection: Collection, name: str, render: Callable[[Collection, VideoAnnotations], str]
) -> Iterator[Output]:
    for video in collection.videos:
        basis = video, ascii((collection.folder, collection.locations.get(video.id)))
        yield Output(f"exports/{name}/{video.id}.{name}", partial(render, collection, video), basis)
