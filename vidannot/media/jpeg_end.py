"""Telling a JPEG that lacks only its end marker from one that lacks picture data.

libjpeg makes up whatever is missing. So a picture is whole if it comes out the same however the
data is continued.
"""

import re
import zlib
from io import BytesIO
from typing import BinaryIO

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from vidannot.errors import InputError

_END = b"\xff\xd9"
_FILLER = b"".join(b"\x5a\xc3" * 32 + bytes([0xFF, restart]) for restart in range(0xD0, 0xD8))
_SCAN_HEADER = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e]([\x01-\x04])")
_STRIP_ROWS = 256


def may_be_cut_short(file: BinaryIO, decoded: Image.Image) -> bool:
    """Missing data raises no error if an end marker or zeros follow. The first leaves grey."""
    file.seek(max(0, file.seek(0, 2) - 16))
    if not any(file.read()):
        file.seek(0)
        if not file.read().rstrip(b"\0").endswith(_END):
            return True
    return decoded.getpixel((decoded.width - 1, decoded.height - 1)) in (128, (128, 128, 128))


def whole_jpeg(data: bytes) -> JpegImageFile:
    """The photo with its end mended, not yet decoded. Refuses one that lacks picture data."""
    file = BytesIO(data)
    header = JpegImageFile(file)
    start = data.rfind(b"\xff\xda", 0, file.tell())  # An embedded thumbnail has markers too.
    if (end := data.find(_END, start)) < 0:
        # Recovered files are padded with zeros, of which only the first few can be data.
        end = len(data.rstrip(b"\0")) + 4
    body = data[:end].removesuffix(b"\xff")
    lacks_scans = header.info.get("progressive") and not _has_last_scans(body[start:], header)
    if lacks_scans or _checksum(body + _END) != _checksum(body + _FILLER + _END):
        raise InputError("the photo is cut short: part of its picture is missing")
    return JpegImageFile(BytesIO(body + _END))


def _has_last_scans(scans: bytes, header: JpegImageFile) -> bool:
    """Whether each colour of a progressive JPEG gets the last bit of its finest detail."""
    finished = set()
    for match in _SCAN_HEADER.finditer(scans):
        fields = scans[match.end() : match.end() + 5]
        if match[1] == b"\x01" and len(fields) == 5 and fields[3] == 63 and not fields[4] & 15:
            finished.add(fields[0])
    return len(finished) == header.layers


def _checksum(data: bytes) -> int:
    checksum = 0
    with JpegImageFile(BytesIO(data)) as image:
        for top in range(0, image.height, _STRIP_ROWS):
            strip = image.crop((0, top, image.width, top + _STRIP_ROWS))
            checksum = zlib.crc32(strip.tobytes(), checksum)
    return checksum
