"""Finding a photo's XMP sidecars, and changing our regions in them but nothing else."""

import errno
import logging
import os
from collections import defaultdict
from pathlib import Path
from zlib import crc32

from vidannot.errors import InputError
from vidannot.files import write_file
from vidannot.media.photo_file import open_photo
from vidannot.publish.exports.regions import EMPTY_PACKET, Packet, Region
from vidannot.values import Value

log = logging.getLogger(__name__)

# Files that share a photo's stem without being another picture, as in a Live Photo.
_COMPANIONS = (".xmp", ".mov", ".mp4", ".aae", ".json", ".txt")


class Tagging(Value):
    """The named faces of one photo."""

    photo: Path
    """Its place on this machine."""
    size: tuple[int, int]
    """Of the stored pixels."""
    regions: list[Region]


class Written(Value):
    """What was last written beside one photo."""

    tagging: Tagging
    sidecars: dict[str, int | None]
    """By file name: the checksum of a sidecar that we made and nobody has changed, else null."""
    added: list[Region] | None = None
    """The regions that were not there before we wrote them. Format 1 took all for such."""


class Finder:
    """Finds sidecars, listing each folder once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[Path]]] = {}

    def places(self, photo: Path) -> list[tuple[Path, Path | None]]:
        """The sidecars to write, each with the file that it starts from.

        `a.jpg.xmp` is the name that digiKam and Immich try first; `a.xmp` is Adobe's. When `a.xmp`
        may belong to `a.cr2`, it is copied instead of changed, so that the new file hides nothing.
        """
        files = self._by_stem(photo.parent)
        long, short = (
            [path for path in files[stem] if path.suffix.lower() == ".xmp"]
            for stem in (photo.name, photo.stem)
        )
        shared = sum(path.suffix.lower() not in _COMPANIONS for path in files[photo.stem]) > 1
        if existing := long if shared else long + short:
            return [(path, path) for path in existing]
        return [(Path(f"{photo}.xmp"), short[0] if short else None)]

    def _by_stem(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._folders:
            files = self._folders[folder] = defaultdict(list)
            for path in folder.glob("*"):
                files[path.stem].append(path)
        return self._folders[folder]


class Sidecar:
    """The next version of one sidecar. Raises `ValueError` if the present one is not XMP."""

    def __init__(
        self, path: Path, source: Path | None, tagging: Tagging, earlier: Written | None
    ) -> None:
        self.path = path
        self._tagging = tagging
        self._exists = source == path
        data = source.read_bytes() if source else EMPTY_PACKET
        checksum = earlier and earlier.sidecars.get(path.name)
        self._is_ours = not self._exists or checksum == crc32(data)
        try:
            packet = Packet(data)
        except ValueError as error:
            raise ValueError(f"{source} is not valid XMP ({error}). It is unchanged.") from error
        ours = (
            []
            if not earlier
            else earlier.tagging.regions
            if earlier.added is None
            else earlier.added
        )
        is_changed = self._merge(packet, ours)
        self.content = bytes(packet) if is_changed else data

    def save(self) -> int | None:
        """Write it, and return its checksum if it is still ours alone."""
        if self._is_ours and not self._tagging.regions:
            self.path.unlink()
        elif not self._exists:
            write_file(self.path, self.content)
        elif self.content != self.path.read_bytes():
            target = self.path.resolve()
            if (
                not target.stat().st_mode & 0o200
            ):  # Replacing a file would get around its write protection.
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(self.path))
            write_file(target, self.content, durable=not self._is_ours)
        return crc32(self.content) if self._is_ours else None

    def _merge(self, packet: Packet, earlier: list[Region]) -> bool:
        """Replace the `earlier` regions with the wanted ones. Returns whether anything changed."""
        wanted, size = self._tagging.regions, self._tagging.size
        before = bytes(packet)
        if wanted and not packet.has_regions:
            # Readers prefer a sidecar's list to the photo's own, so it must repeat that.
            packet.adopt_regions(_embedded(self._tagging.photo))
        outdated = [region for region in earlier if region not in wanted]
        stale = [
            item
            for item, face in packet.faces().items()
            if any(face.is_copy(region, size) for region in outdated)
        ]
        others = [face for item, face in packet.faces().items() if item not in stale]
        packet.add(new := [region for region in wanted if self._is_missing(region, others)], size)
        self.added = [region for region in wanted if region in earlier or region in new]
        for item in stale:
            packet.remove(item)
        return bytes(packet) != before

    def _is_missing(self, region: Region, others: list[Region]) -> bool:
        # Two of our own faces may overlap without being one.
        names = [
            other.name
            for other in others
            if other.is_same_face(region)
            and (other.name == region.name or other not in self._tagging.regions)
        ]
        if names and region.name not in names:
            log.warning("%s calls %r %r. That name was kept.", self.path, region.name, names[0])
        return not names


def _embedded(photo: Path) -> Packet:
    """The XMP inside a photo. It is empty if there is none that can be read."""
    try:
        with open_photo(photo) as image:
            return Packet((image.info.get("xmp") or EMPTY_PACKET).rstrip(b"\0"))
    except InputError:
        return Packet(EMPTY_PACKET)
