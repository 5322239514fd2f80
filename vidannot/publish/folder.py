"""Bringing the output folder's files up to date, touching only those that changed."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from vidannot.exports import Format, export
from vidannot.files import write_file
from vidannot.publish.collection import keyframe_path, thumbnail_path
from vidannot.report.pages import write_report
from vidannot.results import Annotations, Collection, People
from vidannot.store.contents import Contents
from vidannot.store.places import TrackKey
from vidannot.store.records import Input
from vidannot.store.scans import PictureKind, load_picture

ALWAYS_EXPORTED: list[Format] = ["csv", "vtt"]


def publish(contents: Contents, collection: Collection, *, repair: bool = False) -> None:
    """With `repair`, also put back any picture that has been deleted."""
    store, folder = contents.store, collection.folder
    inputs: list[Annotations] = [*collection.videos, *collection.albums]
    texts = {each.id: each.model_dump_json().encode() + b"\n" for each in inputs}
    thumbnails = {person.id: person.thumbnail for person in collection.people}
    states = {each.id: _state(each, texts[each.id], thumbnails, collection) for each in inputs}
    published: dict[str, str] = store.get("published") or {}
    changed = {
        each.id
        for each in inputs
        if states[each.id] != published.get(each.id)
        or not (folder / each.directory / "annotations.json").exists()
    }
    # Marked first, so that what a killed run left half done counts as changed next time.
    store.put("published", "", published | dict.fromkeys(changed, ""))
    store.commit()
    for item in contents.inputs:
        if repair or not published.get(item.id) or not (folder / "inputs" / item.id).exists():
            _write_pictures(contents, item)
        if item.id in changed:
            write_file(folder / "inputs" / item.id / "annotations.json", texts[item.id])
    for gone in published.keys() - states.keys():
        shutil.rmtree(folder / "inputs" / gone, ignore_errors=True)
    people = People(people=collection.people, unknown_seconds=collection.unknown_seconds)
    write_file(folder / "people.json", people.model_dump_json() + "\n")
    export(collection, ALWAYS_EXPORTED, changed=changed)
    for name, person in contents.preferences.exports:
        export(collection, [name], person=person, changed=changed)
    write_report(collection, changed)
    store.put("published", "", states)


def _state(
    annotations: Annotations, text: bytes, thumbnails: dict[str, str], collection: Collection
) -> str:
    """Changes whenever anything that the input's files show does."""
    context = [
        collection.locations.get(annotations.id),
        *(thumbnails[p.id] for p in annotations.people),
    ]
    return hashlib.sha256(text + ascii(context).encode()).hexdigest()[:24]


def _write_pictures(contents: Contents, item: Input) -> None:
    folder = contents.store.folder
    wanted = {path for path, *_ in _pictures(contents, item)}
    present = {
        f"inputs/{item.id}/{kind}/{name}"
        for kind in ("keyframes", "faces")
        for name in _names(folder / "inputs" / item.id / kind)
    }
    for path in present - wanted:
        (folder / path).unlink()
    for path, scan, kind, number in _pictures(contents, item):
        if path not in present:
            write_file(folder / path, load_picture(contents.store, scan, kind, number))


def _pictures(contents: Contents, item: Input) -> Iterator[tuple[str, str, PictureKind, int]]:
    for file in item.files:
        scan = contents.scans[file.scan]
        for number in range(len(scan.shots) or 1):
            yield keyframe_path(item, file.scan, number), file.scan, "keyframes", number
        for number in range(len(scan.tracks)):
            yield thumbnail_path(item, TrackKey(file.scan, number)), file.scan, "faces", number


def _names(folder: Path) -> list[str]:
    return [n for n in os.listdir(folder) if n.endswith(".jpg")] if folder.is_dir() else []  # noqa: PTH208
