"""Reading a photo as upright 8-bit colour, whatever its format, depth or file extension."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from vidannot.media import tiff
from vidannot.media.dates import first_day
from vidannot.media.heif import heif_orientation
from vidannot.media.jpeg_end import may_be_cut_short, whole_jpeg
from vidannot.media.orientation import turn_of
from vidannot.media.photo_file import identify, photo_errors
from vidannot.media.pixels import Pixels, shrink, turn
from vidannot.media.raw import develop
from vidannot.media.suffixes import RAW_SUFFIXES

FIRST_SIDE = 960
"""The long side at which a photo is first looked at."""
STRIP_PIXELS = 2**22
"""How much is converted at a time, so that a large photo is never held twice."""


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    """Upright BGR, perhaps scaled down."""
    size: tuple[int, int]
    """The upright width and height at full scale."""
    orientation: int
    notes: tuple[str, ...] = ()
    """What the file holds that was not read."""
    recorded: str | None = None

    @property
    def reduction(self) -> float:
        return max(self.size) / int(max(self.pixels.shape))


def read_photo(path: Path, side: int | None = None) -> Picture:
    """With `side`, a large photo comes back with a long side between that and twice that."""
    with photo_errors(), path.open("rb") as file:
        pages = tiff.directories(file)
        if _is_raw(path, file, pages):
            image, size, orientation = develop(file, side)
            return Picture(_pixels(image, side), size, orientation)
        count = tiff.count_pages(pages)
        notes = (f"Only the first of its {count} pages was read.",) if count > 1 else ()
        if pages and tiff.is_deep_grey(pages[0]):
            image = tiff.read_deep_grey(file, pages[0])
        else:
            image = identify(file)
        if isinstance(image, JpegImageFile):
            return _decode_jpeg(file, image, side)
        with image:
            # The readers of these two turn the picture themselves.
            if image.format == "HEIF":
                picture = _decode(image, side)
                return replace(picture, orientation=heif_orientation(file))
            if pages:
                orientation = _valid(pages[0].get(ExifTags.Base.Orientation))
                return replace(_decode(image, side), orientation=orientation, notes=notes)
            return _decode(image, side)


def _is_raw(path: Path, file: BinaryIO, pages: list[tiff.Tags]) -> bool:
    file.seek(0)
    start = file.read(12)
    if path.suffix.lower() in RAW_SUFFIXES:
        return bool(start) and not start.startswith(b"\xff\xd8")  # Exports get misnamed.
    return bool(pages) and (start[8:10] == b"CR" or tiff.is_raw(pages[0]))


def _decode_jpeg(file: BinaryIO, image: JpegImageFile, side: int | None) -> Picture:
    with suppress(OSError), image:
        picture = _decode(image, side)
        if not may_be_cut_short(file, image):
            return picture
    file.seek(0)
    with whole_jpeg(file.read()) as mended:
        return _decode(mended, side)


def _decode(image: Image.Image, side: int | None) -> Picture:
    width, height = image.size
    long_side = max(width, height)
    if side and long_side > side:  # JPEG can decode straight to a half, a quarter or an eighth.
        image.draft(None, (width * side // long_side or 1, height * side // long_side or 1))
    is_deep_png = isinstance(image, PngImageFile) and any(t.args == "RGB;16B" for t in image.tile)
    if is_deep_png and "transparency" in image.info:
        # Pillow drops the low bytes of the pixels, but not of the transparent colour.
        image.info["transparency"] = tuple(value >> 8 for value in image.info["transparency"])
    image.load()
    orientation = _valid(image.getexif().get(ExifTags.Base.Orientation))
    pixels = turn(_pixels(image, side), *turn_of(orientation))
    size = (height, width) if turn_of(orientation).transpose else (width, height)
    return Picture(pixels, size, orientation, recorded=_taken(image))


def _taken(image: Image.Image) -> str | None:
    with suppress(OSError, ValueError, TypeError):  # Broken EXIF does not spoil the picture.
        exif = image.getexif().get_ifd(ExifTags.IFD.Exif)
        return first_day(exif.get(ExifTags.Base.DateTimeOriginal))
    return None


def _valid(orientation: Any) -> int:
    return int(orientation) if orientation in range(1, 9) else 1


def _pixels(image: Image.Image, side: int | None) -> Pixels:
    """BGR, reduced by a power of two."""
    factor = 1 << max(0, int(math.log2(max(image.size) / side))) if side else 1
    width, height = (max(1, length // factor) for length in image.size)
    pixels = np.empty((height, width, 3), np.uint8)
    rows = max(1, STRIP_PIXELS // (image.width * factor))
    for top in range(0, height, rows):
        target = pixels[top : top + rows]
        bottom = min(image.height, (top + len(target)) * factor)
        strip = _on_white(image.crop((0, top * factor, image.width, bottom)))
        target[:] = cv2.cvtColor(shrink(np.asarray(strip), (width, len(target))), cv2.COLOR_RGB2BGR)
    return pixels


def _on_white(image: Image.Image) -> Image.Image:
    """8-bit RGB, with white showing through whatever is transparent."""
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it.
        values = np.asarray(image)
        clear = values == image.info.get("transparency", -1)
        image = Image.fromarray(np.where(clear, 255, values >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    layer = (image.convert("LA") if image.mode == "La" else image).convert("RGBA")
    flat = Image.new("RGB", image.size, "white")
    flat.paste(layer, mask=layer)
    return flat
