import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from examples.make_demo import view
from vidannot.errors import InputError
from vidannot.media.photo import read_photo

PIXELS = view("collins", (320, 180))
IMAGE = Image.fromarray(PIXELS[..., ::-1])
GREY = np.asarray(IMAGE.convert("L"))
STORED_AS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("PNG", "RGBA"),
        ("WEBP", "RGB"),
        ("HEIF", "RGB"),
        ("AVIF", "RGB"),
        ("BMP", "RGB"),
        ("TIFF", "CMYK"),
        ("GIF", "RGB"),
    ],
)
def test_colour_formats_under_a_wrong_extension(tmp_path, kind, mode):
    if kind == "HEIF":
        pillow_heif.from_pillow(IMAGE).save(tmp_path / "a.BMP")
    else:
        IMAGE.convert(mode).save(tmp_path / "a.BMP", kind)
    assert np.abs(read_photo(tmp_path / "a.BMP").pixels.astype(int) - PIXELS).mean() < 6


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pgm"])
@pytest.mark.parametrize("values", [GREY, GREY.astype(np.uint16) * 257])
def test_grey_at_8_and_16_bits(tmp_path, name, values):
    Image.fromarray(values).save(tmp_path / name)
    assert (read_photo(tmp_path / name).pixels == GREY[..., None]).all()


@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.png", "a.webp"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_orientations(tmp_path, name, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    IMAGE.transpose(Image.Transpose[STORED_AS[orientation]]).save(tmp_path / name, exif=exif)
    picture = read_photo(tmp_path / name)
    assert (picture.size, picture.orientation) == ((320, 180), orientation)
    assert np.abs(picture.pixels.astype(int) - PIXELS).mean() < 6


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_a_large_photo_is_scaled_but_keeps_its_size(tmp_path, name):
    IMAGE.save(tmp_path / name)
    picture = read_photo(tmp_path / name, 70)
    assert (picture.pixels.shape, picture.size) == ((45, 80, 3), (320, 180))


def test_a_photo_over_the_limit_is_refused_from_its_header(tmp_path):
    IMAGE.save(tmp_path / "a.png")
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", 17_000, 17_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(InputError, match="over the limit of 250 megapixels"):
        read_photo(tmp_path / "a.png")
