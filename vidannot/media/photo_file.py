"""Opening a photo's file, without changing the settings that Pillow shares with other code."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from PIL import Image
from pillow_heif import HeifImageFile, is_supported

from vidannot.errors import InputError
from vidannot.limits import MAX_PHOTO_PIXELS
from vidannot.wording import one_line

# Listed, because some of Pillow's other readers start outside programs.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "PPM", "BMP")
_TOO_LARGE = f"the photo is over the limit of {MAX_PHOTO_PIXELS // 10**6} megapixels"


@contextmanager
def open_photo(path: Path) -> Iterator[Image.Image]:
    """The photo, not yet decoded, for its metadata. Of a RAW file, this is at best a preview."""
    with photo_errors(), path.open("rb") as file, identify(file) as image:
        yield image


@contextmanager
def photo_errors() -> Iterator[None]:
    """Faults in opening or decoding a photo come out as `InputError`."""
    try:
        yield
    except Image.DecompressionBombError as error:
        raise InputError(_TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = one_line(getattr(error, "strerror", None) or error)
        raise InputError(f"the photo cannot be read: {cause}") from error


def identify(file: BinaryIO) -> Image.Image:
    file.seek(0)
    image = _open(file)
    if image.width * image.height > MAX_PHOTO_PIXELS:
        raise InputError(_TOO_LARGE)
    return image


def _open(file: BinaryIO) -> Image.Image:
    """Not `Image.open`, whose size limit and readers can only be set for the whole program."""
    if not (start := file.read(16)):
        raise InputError("the file is empty")
    Image.preinit()
    for name in FORMATS:
        if name not in Image.OPEN:
            Image.init()
        reader, accepts = Image.OPEN[name]
        with suppress(SyntaxError, IndexError, TypeError, struct.error):
            if accepts and accepts(start) is True:
                file.seek(0)
                return reader(file, "")
    with suppress(SyntaxError):
        if is_supported(start):
            file.seek(0)
            return HeifImageFile(file)  # type: ignore[no-untyped-call]
    raise InputError("not a photo, or too damaged to open")
