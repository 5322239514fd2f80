"""XMP sidecars beside the photos, with a face region for each named person.

Other programs write to the same files and drop any mark that we might leave in them. So the
output folder records the regions that we wrote, and only copies of those are ever removed.
"""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from vidannot.files import write_file
from vidannot.media.orientation import turn_of
from vidannot.media.xmp import Finder, Region
from vidannot.paths import recalled_path
from vidannot.publish.exports.sidecar_record import RECORD, Tagging, Written, read_record
from vidannot.publish.exports.sidecars import Sidecar
from vidannot.publish.exports.text import label
from vidannot.publish.manifest import Output
from vidannot.results import AlbumAnnotations, Collection

BY_PERSON = False

log = logging.getLogger(__name__)


def export(collection: Collection, person: str | None) -> list[Output | Path]:
    """Make the sidecars agree with the names, and return those that hold a named face."""
    record = collection.folder / RECORD
    updater = _Updater(_claim_record(collection.folder))
    wanted = {
        key: tagging
        for album in collection.albums
        for key, tagging in _taggings(album, collection.locations)
    }
    paths: list[Output | Path] = []
    try:
        for key in updater.written.keys() - wanted.keys():
            updater.withdraw(key)
        for key, tagging in wanted.items():
            paths += updater.current(key, tagging) or updater.tag(key, tagging)
    finally:
        write_file(
            record,
            json.dumps(
                {key: each.model_dump() for key, each in updater.written.items()}, default=str
            ),
        )
    if updater.refusals:
        log.warning(
            "%d of the sidecars could not go beside their photos (%s). They are in %s.",
            len(updater.refusals),
            updater.refusals[0],
            collection.folder / "exports" / "xmp",
        )
    return paths


def _claim_record(folder: Path) -> dict[str, Written]:
    """A copy of an output folder starts with none, as the original wrote those sidecars."""
    record = folder / RECORD
    mark = record.with_name("owner")
    owner = (
        recalled_path(mark.read_text("ascii", "replace"), record.parent) if mark.exists() else mark
    )
    if owner.exists() and not owner.samefile(mark):
        record.unlink(missing_ok=True)
    write_file(mark, quote(bytes(mark.absolute())))
    return read_record(folder)


def _taggings(album: AlbumAnnotations, locations: dict[str, Path]) -> Iterator[tuple[str, Tagging]]:
    """The photos that show a named person, each with a key that outlasts a move of the album."""
    names = {person.id: label(person) for person in album.people if person.name}
    for photo in album.photos:
        regions = [
            Region.from_upright(names[face.person], face.box, photo.orientation)
            for face in photo.faces
            if face.person in names
        ]
        if regions and not photo.missing:
            upright = photo.width, photo.height
            size = upright[::-1] if turn_of(photo.orientation).transpose else upright
            key = f"{album.id}/{photo.path}"
            path = locations.get(key) or locations[album.id] / photo.path
            yield key, Tagging(photo=path.absolute(), size=size, regions=regions)


class _Updater:
    def __init__(self, written: dict[str, Written]) -> None:
        self.written = written
        self.refusals: list[str] = []
        self._finder = Finder()

    def current(self, key: str, tagging: Tagging) -> list[Path]:
        """The photo's sidecars, if they exist and were written for these regions."""
        written = self.written.get(key)
        if not written or written.tagging != tagging:
            return []
        paths = [tagging.photo.with_name(name) for name in written.sidecars]
        return paths if all(path.is_file() for path in paths) else []

    def tag(self, key: str, tagging: Tagging) -> list[Output | Path]:
        try:
            places = self._finder.places(tagging.photo)
            sidecars = [Sidecar(*place, tagging, self.written.get(key)) for place in places]
            return self._save(key, tagging, sidecars)
        except (OSError, ValueError) as error:
            log.warning("No faces were written for %s: %s", tagging.photo, error)
            return []

    def _save(self, key: str, tagging: Tagging, sidecars: list[Sidecar]) -> list[Output | Path]:
        try:
            tagging.photo.stat()  # No sidecar beside a photo that is gone.
            checksums = {sidecar.path.name: sidecar.save() for sidecar in sidecars}
        except OSError as error:
            self.refusals.append(f"{error.filename}: {error.strerror}")
            return [Output.of(f"exports/xmp/{key}.xmp", sidecars[0].content)]
        added = list(dict.fromkeys(region for sidecar in sidecars for region in sidecar.added))
        filled = [region for sidecar in sidecars for region in sidecar.filled]
        self.written[key] = Written(tagging=tagging, sidecars=checksums, added=added, filled=filled)
        return [sidecar.path for sidecar in sidecars]

    def withdraw(self, key: str) -> None:
        """Take our regions back. The record stays while its folder is away, as on a USB disk."""
        earlier = self.written[key]
        photo = earlier.tagging.photo
        nobody = earlier.tagging.replace(regions=[])
        try:
            if photo.parent.is_dir():
                for path in filter(Path.is_file, map(photo.with_name, earlier.sidecars)):
                    Sidecar(path, path, nobody, earlier).save()
                del self.written[key]
        except (OSError, ValueError) as error:
            log.warning("The old faces of %s could not be removed: %s", photo, error)
