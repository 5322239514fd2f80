"""The nested boxes of which MP4 and HEIF files are made."""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple


class Box(NamedTuple):
    kind: bytes
    start: int
    body: int
    end: int
    """As the header claims: it may lie beyond the file."""


def boxes(file: BinaryIO, start: int, end: int) -> Iterator[Box]:
    """Those that follow one another from `start`, until `end` or something that is no box."""
    while start + 8 <= end:
        file.seek(start)
        size, kind, large_size = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        size, header = (large_size, 16) if size == 1 else (size or end - start, 8)
        if size < header or not kind.replace(b" ", b"").isalnum():
            return
        yield Box(kind, start, start + header, start + size)
        start += size


def children(file: BinaryIO, parent: Box, skip: int = 0) -> dict[bytes, Box]:
    return {box.kind: box for box in boxes(file, parent.body + skip, parent.end)}


def content(file: BinaryIO, box: Box) -> bytes:
    file.seek(box.body)
    return file.read(box.end - box.body)
