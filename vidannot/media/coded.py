"""Reading a file's coded picture without its tags. Decoded pixels would vary with the decoder."""

import math
import struct
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import av
from PIL import ExifTags, Image, TiffImagePlugin

from vidannot.errors import InputError
from vidannot.media.container import open_container, source_timecode
from vidannot.media.frame import Display
from vidannot.media.parts import Part, parts_of
from vidannot.media.photo_file import open_photo
from vidannot.media.reader import Reader
from vidannot.media.segments import OVERLAP, choose_entries

Take = Callable[[Any], None]
Ranges = Iterator[tuple[int, int]]
"""The start and end of stretches of a file."""

_AT_ONCE = 2**22
_TIFF_DATA = {273: 279, 324: 325, 513: 514}
"""The tags of the offsets of strips, tiles and an embedded JPEG, with those of their lengths."""


def hash_video(path: Path, take: Take) -> tuple[object, float, list[float]]:
    """Pass each packet of the picture to `take`.

    Returns how it is shown, for how long, and where its segments begin.
    """
    parts = parts_of(path)
    first, keyframes = _hash_part(path, parts[0] if parts else None, take)
    shown = [first]
    for part in parts[1:]:
        with suppress(InputError):  # The scan reports it.
            shown.append(_hash_part(path, part, take)[0])
    seconds = sum(end - start for start, end, _ in shown)
    return shown, seconds, [] if parts else choose_entries(keyframes, seconds)


def _hash_part(
    path: Path, part: Part | None, take: Take
) -> tuple[tuple[float, float, object], list[float]]:
    """Also gives the times of the keyframes, if reading can start at them."""
    with closing(Reader(path, part, 1)) as reader:
        stream, display, first, last = reader.stream, None, math.inf, -math.inf
        aspect, index = float(stream.sample_aspect_ratio or 1), stream.index
        unit, keyframes, is_steady = float(stream.time_base or 0), [], reader.can_enter
        for packet in (each for each in reader.packets if each.size and each.stream_index == index):
            take(packet)
            if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                # After a splice or a gap, a frame's time depends on all that came before.
                is_steady &= first > last or abs(stamp - last) * unit < OVERLAP
                first, last = min(first, stamp), max(last, stamp)
                if packet.is_keyframe and stamp == last:
                    keyframes.append(stamp * unit - reader.origin)
            if display is None:
                with suppress(av.FFmpegError):
                    frames = stream.codec_context.decode(packet)
                    display = next((Display.of(frame, aspect, 0) for frame in frames), None)
        if display is None:  # A copy with a ruined header must not stand for the whole one.
            take(b"no frame")
        times = (stamp * unit - reader.origin for stamp in (first, last))
        start, end = (abs(round(time, 2)) if first <= last else 0 for time in times)
        has_audio = bool(reader.container.streams.audio)
        tags = display, has_audio, source_timecode(reader.container, stream)
        return (start, end, tags), keyframes if is_steady else []


def hash_photo(path: Path, take: Take) -> object:
    """Pass the picture data to `take`. Returns how it is shown."""
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        ranges = []
        with suppress(struct.error, IndexError, SyntaxError, av.FFmpegError, InputError):
            ranges = list(_ranges(data, path))
        for start, end in ranges or [(0, len(data))]:
            for at in range(start, min(end, len(data)), _AT_ONCE):
                take(data[at : min(end, at + _AT_ONCE)])
    with suppress(InputError), open_photo(path) as image:
        # The base class's method, as PNG's own would decode the picture.
        turn = Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)
        return image.size, str(image.info.get("original_orientation") or turn)
    return None


def _ranges(data: mmap, path: Path) -> Ranges:
    """None for a format that holds no tags, or that we do not know."""
    if data[:2] == b"\xff\xd8":
        yield from _jpeg(data)
    elif data[:4] == b"\x89PNG":
        yield from _png(data)
    elif data[:4] == b"RIFF":
        yield from _webp(data)
    elif data[:3] == b"GIF":
        yield from _gif(data)
    elif data[:2] in (b"II", b"MM"):
        yield from _tiff(data)
    elif data[4:8] == b"ftyp":
        yield from _heif(path)


def _jpeg(data: mmap) -> Ranges:
    at = 2
    while (marker := data[at + 1]) != 0xDA:
        end = at + (1 if marker == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0])
        if marker < 0xE0:  # Not an application's segment, a comment or padding.
            yield at, end
        at = end
    # Coded data never holds the end marker. What follows it is a trailer.
    end = data.find(b"\xff\xd9", at)
    yield at, end if end > 0 else len(data)


def _png(data: mmap) -> Ranges:
    at, kind = 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind in (b"IHDR", b"PLTE", b"tRNS", b"IDAT"):
            yield at + 8, at + 8 + length
        at += 12 + length


def _webp(data: mmap) -> Ranges:
    at = 12
    while at + 8 <= len(data):
        kind, length = struct.unpack_from("<4sI", data, at)
        if kind in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            yield at + 8, at + 8 + length
        at += 8 + length + length % 2


def _gif(data: mmap) -> Ranges:
    def palette(flags: int) -> int:
        return 3 << (flags & 7) + 1 if flags & 0x80 else 0

    at = 13 + palette(data[10])
    yield 6, at
    while (kind := data[at]) in b"!,":
        start, at = at, at + (2 if kind == ord("!") else 11 + palette(data[at + 9]))
        while length := data[at]:
            at += 1 + length
        at += 1
        if kind == ord(","):
            yield start, at


def _tiff(data: mmap) -> Ranges:
    """Most RAW files are TIFFs too."""
    directory = TiffImagePlugin.ImageFileDirectory_v2(data[: 16 if b"+" in data[2:4] else 8])
    seen = set()
    while directory.next and directory.next not in seen:
        seen.add(directory.next)
        data.seek(min(directory.next, len(data)))
        directory.load(data)  # type: ignore[arg-type]
        for tags in _TIFF_DATA.items():
            starts, lengths = (
                v if isinstance(v := directory.get(t, ()), tuple) else (v,) for t in tags
            )
            yield from ((start, start + n) for start, n in zip(starts, lengths, strict=False))


def _heif(path: Path) -> Ranges:
    """FFmpeg lists the tiles of HEIC and AVIF as streams."""
    with open_container(path) as container:
        packets = (packet for packet in container.demux() if packet.stream.type == "video")
        yield from sorted((p.pos, p.pos + p.size) for p in packets if p.size and p.pos is not None)
