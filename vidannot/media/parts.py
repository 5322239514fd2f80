"""Finding the places where FFmpeg would stop, or lose the picture, in the middle of a file."""

import io
import mmap
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from vidannot.errors import InputError
from vidannot.media.boxes import Box, boxes, children

_TS_UNIT_START = re.compile(rb"\x47[\x40-\x5f].[\x10-\x1f\x30-\x3f]", re.DOTALL)
_TS_PACKET = 188
_TS_PACKETS = re.compile(rb"(\x47.{187}){6}|(\x47.{191}){6}|(\x47.{203}){6}", re.DOTALL)
_TS_VIDEO_TYPES = frozenset(b"\x01\x02\x10\x1b\x24\x33\x42\xd1\xea")
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_DV_FRAME_BYTES = {b"\x1f\x07\x00\x3f": 120_000, b"\x1f\x07\x00\xbf": 144_000}
_FRAGMENT_START = b"moof\0\0\0\x10mfhd"


@dataclass(frozen=True)
class Part:
    """A range of bytes that FFmpeg can read as a file of its own."""

    start: int
    end: int
    holes: tuple[range, ...] = ()
    """The stretches of an MP4 that must be stepped over."""


class PartFile(io.FileIO):
    """A part as a file. Each hole reads as a box of padding."""

    def __init__(self, path: Path, part: Part) -> None:
        super().__init__(path)
        self._part = part
        self.seek(0)

    def tell(self) -> int:
        return super().tell() - self._part.start

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        base = (self._part.start, super().tell(), self._part.end)[whence]
        return super().seek(max(0, base + offset)) - self._part.start

    def read(self, size: int | None = -1) -> bytes:
        at = super().tell()
        left = max(0, self._part.end - at)
        data = bytearray(super().read(left if size is None or size < 0 else min(size, left)))
        for hole in self._part.holes:
            if at - 16 < hole.start < at + len(data):
                header = struct.pack(">I4sQ", 1, b"free", len(hole))
                for index, byte in enumerate(header, hole.start - at):
                    if 0 <= index < len(data):
                        data[index] = byte
        return bytes(data)


def parts_of(path: Path) -> list[Part]:
    """The parts in order, or none for a file that can be read as it is."""
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            is_ts = _TS_PACKETS.search(file.read(2**16))
            joins = set(_mp4_joins(file, size))
            file.seek(0)
            joins.update(_ts_joins(file) if is_ts and not joins else _dv_joins(file))
            parts = [
                Part(start, end, tuple(_mp4_holes(file, start, end)))
                for start, end in pairwise(sorted({0, *joins, size}))
            ]
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    return [] if parts == [Part(0, size)] else parts


def _dv_joins(file: BinaryIO) -> Iterator[int]:
    """Where a tape changes between NTSC and PAL."""
    at, length = 0, 0
    while header := file.read(4):
        stated = _DV_FRAME_BYTES.get(header, length)
        if not stated:
            return
        if length and stated != length:
            yield at
        length = stated
        at = file.seek(at + length)


def _ts_joins(file: BinaryIO) -> Iterator[int]:
    """Where the programme tables replace every video stream with another."""
    programmes: dict[bytes, set[bytes]] = {}
    before: set[bytes] = set()
    for at, table in _ts_tables(file):
        if table[0] == 0:  # The list of programmes.
            listed = {table[n : n + 2] for n in range(8, len(table) - 4, 4)}
            programmes = {number: programmes[number] for number in listed & programmes.keys()}
            continue
        programmes[table[3:5]] = set(_video_streams(table))
        if now := set().union(*programmes.values()):
            if before and now.isdisjoint(before):
                yield at
            before = now


def _video_streams(table: bytes) -> Iterator[bytes]:
    """The codec and identifier of each, from a programme's map."""
    at = 12 + (int.from_bytes(table[10:12]) & 0xFFF)
    while at + 5 <= len(table) - 4:
        if table[at] in _TS_VIDEO_TYPES:
            yield table[at : at + 3]
        at += 5 + (int.from_bytes(table[at + 3 : at + 5]) & 0xFFF)


def _ts_tables(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each intact programme list or map, with the position of the latest list."""
    position, rest, latest_list = 0, b"", 0
    while chunk := file.read(2**20):
        data = rest + chunk
        searched = max(0, len(data) - _TS_PACKET)
        # Searching, unlike counting packets, survives lost bytes and any size of packet.
        for match in _TS_UNIT_START.finditer(data, 0, searched + 3):
            packet = data[match.start() : match.start() + _TS_PACKET]
            payload = packet[5 + packet[4] :] if packet[3] & 0x20 else packet[4:]
            table = payload[1 + payload[0] :] if payload else b""
            table = table[: 3 + (int.from_bytes(table[1:3]) & 0xFFF)]
            # MPEG's checksum is zlib's with the bits in reverse.
            if (
                len(table) >= 12
                and table[0] in (0, 2)
                and zlib.crc32(table.translate(_REVERSED_BITS)) == 0xFFFFFFFF
            ):
                if table[0] == 0:
                    latest_list = position + match.start()
                yield latest_list, table
        position, rest = position + searched, data[searched:]


def _mp4_joins(file: BinaryIO, size: int) -> list[int]:
    """Where each of several movies begins. FFmpeg would read only the first."""
    return [box.start for box in boxes(file, 0, size) if box.kind == b"ftyp"]


def _mp4_holes(file: BinaryIO, start: int, end: int) -> Iterator[range]:
    """In a fragmented movie: from each break in the chain of boxes to the next fragment."""
    movie = next((box for box in boxes(file, start, end) if box.kind == b"moov"), None)
    if not movie or b"mvex" not in children(file, movie):
        return
    at = movie.end
    while (broken := _first_break(file, at, end)) + 16 <= end:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            found = data.find(_FRAGMENT_START, broken + 20, end)
        at = found - 4 if found >= 0 else end
        yield range(broken, at)


def _first_break(file: BinaryIO, at: int, size: int) -> int:
    previous = b""
    for box in boxes(file, at, size):
        if box.kind == b"mfra":  # The closing index.
            return size
        if box.kind == b"moof" and not _is_whole_fragment(file, box):
            break
        # A download that stopped in the middle of a fragment is FFmpeg's to notice.
        if box.end > size and (previous, box.kind) != (b"moof", b"mdat"):
            break
        at, previous = box.end, box.kind
    return at


def _is_whole_fragment(file: BinaryIO, box: Box) -> bool:
    inner = list(boxes(file, box.body, box.end))
    if not inner or inner[-1].end != box.end:
        return False
    tracks = [each for each in inner if (box.kind, each.kind) == (b"moof", b"traf")]
    return all(_is_whole_fragment(file, track) for track in tracks)
