"""Reading the face regions of the Metadata Working Group (MWG) from a photo or its sidecars.

RDF lets a field be an attribute or an element, and a structure be wrapped in a Description or not.
Each form is in use.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import hypot, isfinite
from pathlib import Path
from typing import NamedTuple, Protocol, Self, TypeVar
from xml.etree import ElementTree

from vidannot.errors import InputError
from vidannot.media.orientation import turn_of
from vidannot.results import Box

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
}
RDF, MWG, AREA, DIM = (f"{{{uri}}}" for uri in NAMESPACES.values())

# Files that share a photo's stem without being another picture, as in a Live Photo.
_COMPANIONS = (".xmp", ".mov", ".mp4", ".aae", ".json", ".txt")


class _Element(Protocol):
    """Python's own, or that of lxml, which only editing needs."""

    def get(self, key: str, /) -> str | None: ...
    def findtext(self, path: str, /) -> str | None: ...
    def iterfind(self, path: str, /) -> Iterator[Self]: ...


Element = TypeVar("Element", bound=_Element)


class Region(NamedTuple):
    """A face: its name if any, centre and size, as fractions of the pixels before any turning."""

    name: str
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def from_upright(cls, name: str, box: Box, orientation: int) -> Self:
        left, top = max(0, box[0]), max(0, box[1])
        w, h = min(1, box[0] + box[2]) - left, min(1, box[1] + box[3]) - top
        x, y, turn = left + w / 2, top + h / 2, turn_of(orientation)
        x, y = 1 - x if turn.flip_x else x, 1 - y if turn.flip_y else y
        area = (y, x, h, w) if turn.transpose else (x, y, w, h)
        return cls(name, *(round(value, 6) for value in area))

    def is_same_face(self, other: Self) -> bool:
        """Whether each holds the other's centre. Tools draw boxes of different sizes."""
        across, down = abs(self.x - other.x), abs(self.y - other.y)
        return 2 * across < min(self.w, other.w) and 2 * down < min(self.h, other.h)

    def same_face_among(self, others: Iterable[Self]) -> Self | None:
        """The nearest, since faces can overlap."""
        same = filter(self.is_same_face, others)
        return min(same, key=lambda other: hypot(self.x - other.x, self.y - other.y), default=None)

    def is_copy(self, other: Self, size: tuple[int, int]) -> bool:
        """Whether they are equal but for the rounding to pixels with which digiKam saves them."""
        sides = zip(self[1:], other[1:], size * 2, strict=True)
        return self.name == other.name and all(abs(a - b) * side < 2 for a, b, side in sides)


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


def embedded_packet(photo: Path) -> bytes:
    """The XMP inside a photo. It is empty if there is none that can be read."""
    from vidannot.media.photo_file import open_photo

    with suppress(InputError), warnings.catch_warnings(action="ignore"), open_photo(photo) as image:
        if isinstance(packet := image.info.get("xmp"), bytes):
            return packet.rstrip(b"\0")
    return b""


def regions_of(photo: Path, sidecars: list[Path]) -> list[Region]:
    """The sidecars' faces, and then the photo's own. What cannot be read is passed over."""
    packets, found = [], list[Region]()
    for sidecar in sidecars:
        with suppress(OSError):
            packets.append(sidecar.read_bytes())
    for packet in filter(None, [*packets, embedded_packet(photo)]):
        with suppress(ElementTree.ParseError, ValueError, LookupError):  # Or an unknown encoding.
            for rdf in ElementTree.fromstring(packet).iter(f"{RDF}RDF"):
                found += faces_in(rdf).values()
    return found


def faces_in(rdf: Element) -> dict[Element, Region]:
    items = rdf.iterfind(f"*/{MWG}Regions//{MWG}RegionList/*/{RDF}li")
    return {item: region for item in items if (region := _read(item))}


def fields(structure: Element) -> Element:
    return next(structure.iterfind(f"{RDF}Description"), structure)


def _value(structure: _Element, tag: str) -> str:
    own = fields(structure)
    return own.get(tag) or own.findtext(tag) or ""


def _read(item: _Element) -> Region | None:
    area = next(fields(item).iterfind(f"{MWG}Area"), None)
    if area is None or _value(item, f"{MWG}Type") not in ("Face", ""):
        return None
    try:
        values = [float(_value(area, AREA + key)) for key in "xywh"]
    except ValueError:  # A point or a circle.
        return None
    name = _value(item, f"{MWG}Name").strip()
    return Region(name, *values) if all(map(isfinite, values)) else None
