"""Developing a camera's RAW file with LibRaw."""

from typing import BinaryIO

from PIL import Image

from vidannot.errors import InputError, UsageError, needs_extra
from vidannot.limits import MAX_PHOTO_PIXELS

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
"""EXIF's number for each of LibRaw's."""


def develop(file: BinaryIO, side: int | None) -> tuple[Image.Image, tuple[int, int], int]:
    """The upright picture, halved if `side` allows; its full size; and its orientation."""
    try:
        with needs_extra("raw", "camera RAW"):
            import rawpy
    except UsageError as error:  # The rest of a batch can go on without it.
        raise InputError(str(error)) from error
    file.seek(0)
    try:
        with rawpy.RawPy() as raw:
            raw.open_buffer(file)
            width, height, flip = raw.sizes.width, raw.sizes.height, raw.sizes.flip & 7
            if width * height > MAX_PHOTO_PIXELS:
                raise Image.DecompressionBombError
            halve = side is not None and max(width, height) >= 2 * side
            image = Image.fromarray(raw.postprocess(half_size=halve, use_camera_wb=True))
    except rawpy.LibRawError as error:
        raise InputError("the RAW file is damaged, or of a kind that LibRaw cannot read") from error
    # Some sensors' pictures are stretched as they are developed, and some cannot be halved.
    scale = 2 if max(image.size) < 0.75 * max(width, height) and halve else 1
    return image, (scale * image.width, scale * image.height), _ORIENTATIONS[flip]
