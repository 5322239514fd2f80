"""What Pillow leaves undone for TIFF: deep grey pictures, pages, and RAW files in disguise."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, BinaryIO
from warnings import catch_warnings

import av
import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import PREFIXES, ImageFileDirectory_v2, TiffImageFile

from vidannot.errors import InputError
from vidannot.limits import MAX_PHOTO_PIXELS

Tags = ImageFileDirectory_v2
WHITE_IS_ZERO, BLACK_IS_ZERO, SENSOR_MOSAIC = 0, 1, 32803
THUMBNAIL, MASK = 1, 4
"""Bits of `NewSubfileType`."""
UNSIGNED, SIGNED, FLOAT = 1, 2, 3
MAX_DIRECTORIES = 10_000
_UNREADABLE = "the photo cannot be read: it is damaged, or a rare kind of grey TIFF"


def directories(file: BinaryIO) -> list[Tags]:
    """The tags of each picture in a TIFF. Any other file has none."""
    found: list[Tags] = []
    with suppress(SyntaxError, OSError, ValueError, OverflowError, struct.error):
        found.extend(_directories(file))
    return found


def _directories(file: BinaryIO) -> Iterator[Tags]:
    file.seek(0)
    header = file.read(16)
    if not header.startswith(tuple(PREFIXES)):
        return
    header = header if header[2] == 43 else header[:8]  # BigTIFF's is longer.
    at, seen = Tags(header).next, set[int]()
    while at and at not in seen and len(seen) < MAX_DIRECTORIES:
        seen.add(at)
        tags = Tags(header)
        file.seek(at)
        with catch_warnings(action="ignore"):
            tags.load(file)
        yield tags
        at = tags.next


def count_pages(pictures: list[Tags]) -> int:
    """Thumbnails, masks and the levels of a pyramid are no pages."""
    widths = [tags.get(Tag.ImageWidth) for tags in pictures if not _role(tags) & (THUMBNAIL | MASK)]
    steps = list(pairwise(width for width in widths if isinstance(width, int)))
    is_pyramid = len(steps) > 1 and all(abs(a - 2 * b) <= 1 for a, b in steps)
    return 1 if is_pyramid else 1 + len(steps)


def is_raw(tags: Tags) -> bool:
    """From the first directory, which in most RAW files describes a preview."""
    return (
        Tag.DNGVersion in tags
        or tags.get(Tag.PhotometricInterpretation) == SENSOR_MOSAIC
        or bool(_role(tags) & THUMBNAIL and Tag.SubIFDs in tags and Tag.Make in tags)
    )


def _role(tags: Tags) -> int:
    role = tags.get(Tag.NewSubfileType)
    return role if isinstance(role, int) else 0


def is_deep_grey(tags: Tags) -> bool:
    grey = tags.get(Tag.PhotometricInterpretation) in (WHITE_IS_ZERO, BLACK_IS_ZERO)
    return grey and bool(tags.get(Tag.BitsPerSample, (1,))[0] > 8)


def read_deep_grey(file: BinaryIO, tags: Tags) -> Image.Image:
    """As 8 bits. Pillow misreads half of these layouts, and refuses the rest."""
    if tags.get(Tag.ImageWidth, 0) * tags.get(Tag.ImageLength, 0) > MAX_PHOTO_PIXELS:
        raise Image.DecompressionBombError
    file.seek(0)
    has_alpha = tags.get(Tag.SamplesPerPixel, 1) > 1
    values = (_grey_and_alpha if has_alpha else _grey)(file, tags)
    if values.dtype.kind == "f":
        # White is 1, unless the values show that they count to 255 or beyond.
        peak = np.nan_to_num(values, copy=False, posinf=0, neginf=0).max()
        white = 1 if peak < 4 else max(255, peak)
    else:
        white = np.iinfo(values.dtype).max
    levels = np.empty(values.shape, np.uint8)
    for target, row in zip(levels, values, strict=True):
        target[:] = (row * (255 / float(white))).clip(0, 255).round()
    if tags[Tag.PhotometricInterpretation] == WHITE_IS_ZERO:
        grey = levels[..., 0] if has_alpha else levels
        np.invert(grey, out=grey)
    image = Image.fromarray(levels)
    if has_alpha:  # Only FFmpeg leaves the picture unturned.
        image.getexif()[Tag.Orientation] = tags.get(Tag.Orientation, 1)
    return image


def _grey(file: BinaryIO, tags: Tags) -> NDArray[Any]:
    bits, kind = tags[Tag.BitsPerSample][0], tags.get(Tag.SampleFormat, (UNSIGNED,))[0]
    if kind == SIGNED or (kind, bits) == (UNSIGNED, 32):
        values = np.asarray(TiffImageFile(file))
        return values.astype(np.uint16 if bits == 16 else np.uint32)
    if bits in ((32, 64) if kind == FLOAT else (10, 12, 14, 16)):
        with suppress(cv2.error):
            decoded = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
            if decoded is not None:
                return decoded
    raise InputError(_UNREADABLE)


def _grey_and_alpha(file: BinaryIO, tags: Tags) -> NDArray[Any]:
    frames = []
    if Tag.TileWidth not in tags:  # FFmpeg would give a blank picture.
        with suppress(av.FFmpegError):
            frames = av.CodecContext.create("tiff", "r").decode(av.Packet(file.read()))
    if not frames or not frames[0].format.name.startswith("ya16"):
        raise InputError(_UNREADABLE)
    frame = frames[0]
    values = np.frombuffer(bytes(frame.planes[0]), ">u2" if frame.format.is_big_endian else "<u2")
    values = values.reshape(frame.height, -1, 2)[:, : frame.width]
    # FFmpeg inverts the alpha along with the grey.
    return ~values if tags[Tag.PhotometricInterpretation] == WHITE_IS_ZERO else values
