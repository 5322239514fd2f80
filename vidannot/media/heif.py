"""How a HEIF file turns its picture. Its EXIF tag is only a copy, which may be absent or wrong."""

import struct
from typing import BinaryIO

from vidannot.media.boxes import Box, boxes, children, content

# EXIF's numbers for 0 to 3 anticlockwise quarter turns, without and with a left-right flip first.
_ORIENTATIONS = ((1, 8, 3, 6), (2, 5, 4, 7))


def heif_orientation(file: BinaryIO) -> int:
    turns, mirrored = 0, False
    try:
        for box in _primary_properties(file):
            if box.kind == b"irot":
                turns += content(file, box)[0] & 3
            elif box.kind == b"imir":
                top_to_bottom = not content(file, box)[0] & 1
                turns, mirrored = 2 * top_to_bottom - turns, not mirrored
    except (LookupError, struct.error):  # A sequence of pictures need have no such boxes.
        return 1
    return _ORIENTATIONS[mirrored][turns % 4]


def _primary_properties(file: BinaryIO) -> list[Box]:
    whole = Box(b"", 0, 0, file.seek(0, 2))
    meta = children(file, children(file, whole)[b"meta"], skip=4)
    primary = int.from_bytes(content(file, meta[b"pitm"])[4:])
    tables = children(file, meta[b"iprp"])
    properties = list(boxes(file, tables[b"ipco"].body, tables[b"ipco"].end))
    links = content(file, tables[b"ipma"])
    entry = struct.Struct(">IB" if links[0] else ">HB")
    code, mask = ("H", 0x7FFF) if links[3] & 1 else ("B", 0x7F)
    at = 8
    while True:
        item, count = entry.unpack_from(links, at)
        numbers = struct.unpack_from(f">{count}{code}", links, at + entry.size)
        if item == primary:
            return [properties[(number & mask) - 1] for number in numbers if number & mask]
        at += entry.size + struct.calcsize(f">{count}{code}")
