"""Reading a photo as upright 8-bit colour, whatever its format, depth or file extension."""

import math
import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from vidannot.errors import InputError
from vidannot.limits import MAX_PHOTO_PIXELS
from vidannot.media.pixels import Pixels, fit

# Listed, because some of Pillow's other readers start outside programs.
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF", "PPM", "BMP")

pillow_heif.register_heif_opener(thumbnails=False)
Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS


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
    try:
        if not path.stat().st_size:
            raise InputError("the file is empty")
        with warnings.catch_warnings(action="ignore"):
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(path, formats=FORMATS) as image:
                return _decode(image, side)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        limit = MAX_PHOTO_PIXELS // 10**6
        raise InputError(f"the photo is over the limit of {limit} megapixels") from error
    except UnidentifiedImageError as error:
        raise InputError("not a photo, or too damaged to open") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise InputError(f"the photo cannot be read: {cause}") from error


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
