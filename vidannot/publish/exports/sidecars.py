"""Changing our regions in a photo's XMP sidecar, but nothing else."""

import errno
import logging
import os
from pathlib import Path
from zlib import crc32

from vidannot.files import write_file
from vidannot.media.xmp import Region, embedded_packet
from vidannot.publish.exports.regions import EMPTY_PACKET, Packet
from vidannot.publish.exports.sidecar_record import Tagging, Written

log = logging.getLogger(__name__)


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
        before = bytes(packet)
        self._unfill(packet, earlier.filled if earlier else [])
        self._merge(packet, earlier.own_regions if earlier else [])
        self.content = bytes(packet) if bytes(packet) != before else data

    def save(self) -> int | None:
        """Write it, and return its checksum if it is still ours alone."""
        if self._is_ours and not self._tagging.regions:
            self.path.unlink()
        elif not self._exists:
            write_file(self.path, self.content)
        elif self.content != self.path.read_bytes():
            target = self.path.resolve()
            # Replacing a file would get around its write protection.
            if not target.stat().st_mode & 0o200:
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(self.path))
            write_file(target, self.content, durable=not self._is_ours)
        return crc32(self.content) if self._is_ours else None

    def _unfill(self, packet: Packet, filled: list[Region]) -> None:
        """Take back the names that we gave to another program's regions."""
        for item, face in packet.faces().items():
            if any(face.is_copy(region, self._tagging.size) for region in filled):
                packet.rename(item, "")

    def _merge(self, packet: Packet, earlier: list[Region]) -> None:
        """Replace the `earlier` regions with the wanted ones."""
        wanted, size = self._tagging.regions, self._tagging.size
        if wanted and not packet.has_regions:
            # Readers prefer a sidecar's list to the photo's own, so it must repeat that.
            packet.adopt_regions(Packet(embedded_packet(self._tagging.photo) or EMPTY_PACKET))
        outdated = [region for region in earlier if region not in wanted]
        stale = [
            item
            for item, face in packet.faces().items()
            if any(face.is_copy(region, size) for region in outdated)
        ]
        others = [face for item, face in packet.faces().items() if face.name and item not in stale]
        missing = [region for region in wanted if self._is_missing(region, others)]
        packet.add(new := self._fill(packet, missing), size)
        self.added = [region for region in wanted if region in earlier or region in new]
        for item in stale:
            packet.remove(item)

    def _fill(self, packet: Packet, regions: list[Region]) -> list[Region]:
        """Name the unnamed regions that lie on these faces. Returns the faces that have none."""
        self.filled: list[Region] = []
        left = list(regions)
        for item, face in packet.faces().items():
            if not face.name and (region := face.same_face_among(left)):
                packet.rename(item, region.name)
                self.filled.append(face._replace(name=region.name))
                left.remove(region)
        return left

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
