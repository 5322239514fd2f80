"""Face regions of the Metadata Working Group (MWG) inside an XMP packet.

A packet is edited in place, so that all else in it survives. RDF lets a field be an attribute
or an element, and a structure be wrapped in a Description or not. Each form is in use.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

from lxml import etree
from lxml.etree import _Element as Element

from vidannot.results import Box

_NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
}
_RDF, _MWG, _AREA, _DIM = (f"{{{uri}}}" for uri in _NAMESPACES.values())
_STRUCTURE = {f"{_RDF}parseType": "Resource"}

EMPTY_PACKET = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    '<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="vidannot">'
    f'<rdf:RDF xmlns:rdf="{_NAMESPACES["rdf"]}"/></x:xmpmeta><?xpacket end="w"?>'
).encode()


class Region(NamedTuple):
    """A named face: its centre and size, as fractions of the stored pixels before any turning."""

    name: str
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def from_upright(cls, name: str, box: Box, orientation: int) -> Self:
        left, top = max(0, box[0]), max(0, box[1])
        w, h = min(1, box[0] + box[2]) - left, min(1, box[1] + box[3]) - top
        x, y = left + w / 2, top + h / 2
        if orientation in (2, 3, 6, 7):
            x = 1 - x
        if orientation in (3, 4, 7, 8):
            y = 1 - y
        area = (y, x, h, w) if is_sideways(orientation) else (x, y, w, h)
        return cls(name, *(round(value, 6) for value in area))

    def is_same_face(self, other: Self) -> bool:
        """Whether each holds the other's centre. Tools draw boxes of different sizes."""
        across, down = abs(self.x - other.x), abs(self.y - other.y)
        return 2 * across < min(self.w, other.w) and 2 * down < min(self.h, other.h)

    def is_copy(self, other: Self, size: tuple[int, int]) -> bool:
        """Whether they are equal but for the rounding to pixels with which digiKam saves them."""
        sides = zip(self[1:], other[1:], size * 2, strict=True)
        return self.name == other.name and all(abs(a - b) * side < 2 for a, b, side in sides)


def is_sideways(orientation: int) -> bool:
    return orientation in (5, 6, 7, 8)


class Packet:
    """An XMP document. Raises `ValueError` for anything else."""

    def __init__(self, data: bytes) -> None:
        try:
            root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise ValueError(error.msg) from error
        rdf = next(root.iter(f"{_RDF}RDF"), None)
        if rdf is None:
            raise ValueError("it has no rdf:RDF element")
        self._rdf = rdf

    def __bytes__(self) -> bytes:
        return etree.tostring(self._rdf.getroottree(), encoding="utf-8") + b"\n"

    @property
    def has_regions(self) -> bool:
        return self._regions() is not None

    def faces(self) -> dict[Element, Region]:
        """The regions that have a name and an area."""
        items = self._rdf.iterfind(f"*/{_MWG}Regions//{_MWG}RegionList/*/{_RDF}li")
        return {item: region for item in items if (region := _read(item))}

    def adopt_regions(self, other: Self) -> None:
        if (regions := other._regions()) is not None:
            self._description().append(regions)

    def add(self, faces: Iterable[Region], size: tuple[int, int]) -> None:
        # First in the list, because digiKam stops reading at a region without a name.
        for index, face in enumerate(faces):
            items = self._list(size)
            item = etree.SubElement(items, f"{_RDF}li", _STRUCTURE, _NAMESPACES)
            etree.SubElement(item, f"{_MWG}Name").text = face.name
            etree.SubElement(item, f"{_MWG}Type").text = "Face"
            area = {
                _AREA + key: f"{value:.6f}" for key, value in zip("xywh", face[1:], strict=True)
            }
            etree.SubElement(item, f"{_MWG}Area", area | {f"{_AREA}unit": "normalized"})
            items.insert(index, item)

    def remove(self, item: Element) -> None:
        items = next(item.iterancestors())
        items.remove(item)
        if len(items) == 0:
            regions = next(items.iterancestors(f"{_MWG}Regions"))
            next(regions.iterancestors()).remove(regions)

    def _regions(self) -> Element | None:
        return self._rdf.find(f"*/{_MWG}Regions")

    def _description(self) -> Element:
        return _child(self._rdf, f"{_RDF}Description", {f"{_RDF}about": ""})

    def _list(self, size: tuple[int, int]) -> Element:
        regions = self._regions()
        if regions is None:
            regions = _child(self._description(), f"{_MWG}Regions", _STRUCTURE)
        fields = _fields(regions)
        # Immich ignores regions without these.
        dimensions = {f"{_DIM}w": str(size[0]), f"{_DIM}h": str(size[1]), f"{_DIM}unit": "pixel"}
        _child(fields, f"{_MWG}AppliedToDimensions", dimensions)
        holder = _child(fields, f"{_MWG}RegionList", {})
        sequence = holder.find(f"{_RDF}Seq")
        return _child(holder, f"{_RDF}Bag", {}) if sequence is None else sequence


def _child(parent: Element, tag: str, attributes: dict[str, str]) -> Element:
    """The child with this tag. If there is none, one is made with these attributes."""
    child = parent.find(tag)
    return etree.SubElement(parent, tag, attributes, _NAMESPACES) if child is None else child


def _fields(structure: Element) -> Element:
    return next(structure.iterfind(f"{_RDF}Description"), structure)


def _value(structure: Element, tag: str) -> str:
    fields = _fields(structure)
    return fields.get(tag) or fields.findtext(tag) or ""


def _read(item: Element) -> Region | None:
    name, area = _value(item, f"{_MWG}Name"), _fields(item).find(f"{_MWG}Area")
    if not name or area is None or _value(item, f"{_MWG}Type") not in ("Face", ""):
        return None
    try:
        return Region(name, *(float(_value(area, _AREA + key)) for key in "xywh"))
    except ValueError:  # A point or a circle.
        return None
