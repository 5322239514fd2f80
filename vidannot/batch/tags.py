"""Keeping up with the names in photos' XMP. They change while the picture and its scan do not."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from vidannot.batch.jobs import Batch, size_and_dates
from vidannot.keys import Maker
from vidannot.media.xmp import Finder, Region, regions_of
from vidannot.paths import folded
from vidannot.store.catalogue import Catalogue
from vidannot.store.records import File, Input, name_key

READER = Maker("tags", 1)
PLACEHOLDERS = ("", "unknown", "unconfirmed", "ignored")
"""These name nobody, and would make one person of many."""


def read_tags(
    catalogue: Catalogue,
    batch: Batch,
    is_ours: Callable[[str, Region], bool],
    forgotten: set[str],
) -> None:
    """Of the photos that this run came across. `is_ours` is asked with `ALBUM_ID/PATH`."""
    finder = Finder()

    def tagged(album: Input, file: File) -> File:
        photo = file.place(batch.folder)
        if not photo or file.missing or not batch.has_read(photo):
            return file
        sidecars = [path for _, path in finder.places(photo) if path and path.is_file()]
        key = READER.key(batch.stamp(photo), sorted(map(_stamp, sidecars)))
        if key == file.tags_key:
            return file
        tags = [
            region._replace(name=name)
            for region in regions_of(photo, sorted(sidecars))
            if folded(name := " ".join(region.name.split())) not in PLACEHOLDERS
            and name_key(name) not in forgotten
            and not is_ours(f"{album.id}/{file.path}", region)
        ]
        return file.replace(tags=tags, tags_key=key)

    for album in (item for item in catalogue.inputs if item.is_album):
        catalogue.put(album.replace(files=[tagged(album, file) for file in album.files]))


def _stamp(sidecar: Path) -> tuple[int, ...]:
    with suppress(OSError):
        return size_and_dates(sidecar.stat())
    return ()
