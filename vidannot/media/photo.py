"""Reading a photo as upright 8-bit colour, whatever its format, depth or file extension."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from vidannot.media.photo_file import open_photo
from vidannot.media.pixels import Pixels, fit

FIRST_SIDE = 960
"""The long side at which a photo is first looked at."""


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    """Upright BGR, perhaps scaled down."""
    size: tuple[int, int]
    """The upright width and height at full scale."""
    orientation: int

    @property
    def reduction(self) -> float:
        return max(self.size) / int(max(self.pixels.shape))


def read_photo(path: Path, side: int | None = None) -> Picture:
    """With `side`, a large photo comes back with a long side between that and twice that."""
    with open_photo(path) as image:
        return _decode(image, side)


def _decode(image: Image.Image, side: int | None) -> Picture:
    # HEIF's reader turns the picture itself, and keeps the tag aside.
    tag = image.info.get("original_orientation") or image.getexif().get(ExifTags.Base.Orientation)
    long_side = max(image.size)
    size = image.size
    if side and long_side > side:  # JPEG can decode straight to a half, a quarter or an eighth.
        image.draft(
            None, (image.width * side // long_side or 1, image.height * side // long_side or 1)
        )
    was_wide = image.width > image.height
    ImageOps.exif_transpose(image, in_place=True)
    if was_wide != (image.width > image.height):
        size = size[::-1]
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    pixels: Pixels = np.asarray(cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR), np.uint8)
    if side and max(pixels.shape) >= 2 * side:
        pixels = fit(pixels, max(pixels.shape) >> int(math.log2(max(pixels.shape) / side)))
    return Picture(pixels, size, int(tag) if tag and tag in range(1, 9) else 1)
