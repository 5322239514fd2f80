"""Every file of the output folder, as a function of a snapshot."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vidannot.errors import UsageError
from vidannot.publish.collection import build_collection
from vidannot.publish.exports import ALWAYS_EXPORTED, exporter
from vidannot.publish.exports.site import site_files
from vidannot.publish.manifest import Manifest, Output
from vidannot.publish.pictures import picture_files
from vidannot.publish.report.media import drop_proxies
from vidannot.publish.report.pages import report_files
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection, People
from vidannot.values import Value


class Published(NamedTuple):
    collection: Collection
    exports: dict[tuple[str, str | None], list[Path]]
    """The files of each format, and of the person that it is limited to."""
    faults: dict[str, str]
    """Why a format could not be written. The others were."""


def write_results(snapshot: Snapshot) -> Published:
    collection, folder = build_collection(snapshot), snapshot.folder
    drop_proxies(folder, keep={video.id for video in collection.videos})
    exported, faults = {}, {}
    for name, person in snapshot.setup.exporting(ALWAYS_EXPORTED).exports:
        try:
            exported[name, person] = list(exporter(name).export(collection, person))
        except (UsageError, OSError) as error:
            faults[name] = str(error)
    exports = [file for files in exported.values() for file in files if isinstance(file, Output)]
    report = report_files(collection, [file.path for file in exports], snapshot.signatures)
    shared = site_files(snapshot) if ("site", None) in exported else ()
    unwritten = Manifest(folder).update(
        [*picture_files(snapshot), *_json(collection), *exports, *report, *shared]
    )
    for path, fault in unwritten.items():
        faults[path.rpartition(".")[2]] = f"{folder / path}: {fault.strerror}"
    notes = [
        f"The {name} export failed: {cause}."
        + f" To stop it, run `vidannot export OUT --format {name} --off`."
        * (name not in ALWAYS_EXPORTED)
        for name, cause in faults.items()
    ]
    paths = {
        export: [file if isinstance(file, Path) else folder / file.path for file in files]
        for export, files in exported.items()
    }
    return Published(
        replace(collection, notes=collection.notes + notes),
        paths,
        dict(zip(faults, notes, strict=True)),
    )


def _json(collection: Collection) -> Iterator[Output]:
    people = People(people=collection.people, unknown_seconds=collection.unknown_seconds)
    inputs = collection.inputs
    files: dict[str, Value] = {f"{each.directory}/annotations.json": each for each in inputs}
    for path, value in (files | {"people.json": people}).items():
        yield Output(path, partial(_line, value), (value,))


def _line(value: Value) -> str:
    return value.model_dump_json() + "\n"
