"""Editing the face regions of an XMP packet in place, so that all else in it survives."""

from collections.abc import Iterable
from typing import Self

from lxml import etree
from lxml.etree import _Element as Element

from vidannot.media.xmp import AREA, DIM, MWG, NAMESPACES, RDF, Region, faces_in, fields

_STRUCTURE = {f"{RDF}parseType": "Resource"}

EMPTY_PACKET = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    '<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="vidannot">'
    f'<rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}"/></x:xmpmeta><?xpacket end="w"?>'
).encode()


class Packet:
    """An XMP document. Raises `ValueError` for anything else."""

    def __init__(self, data: bytes) -> None:
        try:
            root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise ValueError(error.msg) from error
        rdf = next(root.iter(f"{RDF}RDF"), None)
        if rdf is None:
            raise ValueError("it has no rdf:RDF element")
        self._rdf = rdf

    def __bytes__(self) -> bytes:
        return etree.tostring(self._rdf.getroottree(), encoding="utf-8") + b"\n"

    @property
    def has_regions(self) -> bool:
        return self._regions() is not None

    def faces(self) -> dict[Element, Region]:
        return faces_in(self._rdf)

    def rename(self, item: Element, name: str) -> None:
        """An empty name takes it away."""
        own = fields(item)
        own.attrib.pop(f"{MWG}Name", "")
        for old in own.findall(f"{MWG}Name"):
            own.remove(old)
        items = next(item.iterancestors())
        if name:
            etree.SubElement(own, f"{MWG}Name").text = name
        items.insert(0 if name else len(items), item)  # Named ones first, as in `add`.

    def adopt_regions(self, other: Self) -> None:
        if (regions := other._regions()) is not None:
            self._description().append(regions)

    def add(self, faces: Iterable[Region], size: tuple[int, int]) -> None:
        # First in the list, because digiKam stops reading at a region without a name.
        for index, face in enumerate(faces):
            items = self._list(size)
            item = etree.SubElement(items, f"{RDF}li", _STRUCTURE, NAMESPACES)
            etree.SubElement(item, f"{MWG}Name").text = face.name
            etree.SubElement(item, f"{MWG}Type").text = "Face"
            area = {AREA + key: f"{value:.6f}" for key, value in zip("xywh", face[1:], strict=True)}
            etree.SubElement(item, f"{MWG}Area", area | {f"{AREA}unit": "normalized"})
            items.insert(index, item)

    def remove(self, item: Element) -> None:
        items = next(item.iterancestors())
        items.remove(item)
        if len(items) == 0:
            regions = next(items.iterancestors(f"{MWG}Regions"))
            next(regions.iterancestors()).remove(regions)

    def _regions(self) -> Element | None:
        return self._rdf.find(f"*/{MWG}Regions")

    def _description(self) -> Element:
        return _child(self._rdf, f"{RDF}Description", {f"{RDF}about": ""})

    def _list(self, size: tuple[int, int]) -> Element:
        regions = self._regions()
        if regions is None:
            regions = _child(self._description(), f"{MWG}Regions", _STRUCTURE)
        own = fields(regions)
        # Immich ignores regions without these.
        dimensions = {f"{DIM}w": str(size[0]), f"{DIM}h": str(size[1]), f"{DIM}unit": "pixel"}
        _child(own, f"{MWG}AppliedToDimensions", dimensions)
        holder = _child(own, f"{MWG}RegionList", {})
        sequence = holder.find(f"{RDF}Seq")
        return _child(holder, f"{RDF}Bag", {}) if sequence is None else sequence


def _child(parent: Element, tag: str, attributes: dict[str, str]) -> Element:
    """The child with this tag. If there is none, one is made with these attributes."""
    child = parent.find(tag)
    return etree.SubElement(parent, tag, attributes, NAMESPACES) if child is None else child
