"""A photo is seen as a viewer shows it, or its result says what is missing."""

import struct
import subprocess
import sys
from itertools import accumulate

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.media.test_photo import GREY, IMAGE, PIXELS, STORED_AS
from vidannot.errors import InputError
from vidannot.media.photo import read_photo
from vidannot.scan.analysers.shots import Shots
from vidannot.scan.decoding import scan_photo

JPEGS = [{}, {"progressive": True}, {"restart_marker_rows": 1}]


def write_tiff(path, values, tags):
    """One uncompressed strip, with tags that Pillow would not write."""
    data = values.tobytes()
    tags = {256: [320], 257: [180], 259: [1], 273: [8], 278: [180], 279: [len(data)]} | tags
    entries = []
    for tag, value in sorted(tags.items()):
        if isinstance(value, bytes):
            entries.append(struct.pack("<HHI4s", tag, 1, len(value), value))
        else:
            kind, code = (4, "I") if tag in (254, 273, 279) else (3, "H")
            packed = struct.pack(f"<{len(value)}{code}", *value)
            entries.append(struct.pack("<HHI4s", tag, kind, len(value), packed))
    directory = struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory)
    return path


def write_dng(path, orientation=1):
    red, green, blue = (np.asarray(IMAGE).transpose(2, 0, 1) / 255) ** 2.2 * 65535
    mosaic = green.astype("<u2")
    mosaic[::2, ::2], mosaic[1::2, 1::2] = red[::2, ::2], blue[1::2, 1::2]
    tags = {254: [0], 258: [16], 262: [32803], 274: [orientation], 277: [1], 33421: [2, 2]}
    return write_tiff(path, mosaic, tags | {33422: b"\0\1\1\2", 50706: b"\1\4\0\0"})


@pytest.mark.parametrize("options", JPEGS)
@pytest.mark.parametrize("ending", [b"", b"\xff", bytes(500)], ids=len)
def test_a_jpeg_without_its_end_marker_is_whole(tmp_path, options, ending):
    IMAGE.save(tmp_path / "a.jpg", **options)
    (tmp_path / "b.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:-2] + ending)
    assert (read_photo(tmp_path / "b.jpg").pixels == read_photo(tmp_path / "a.jpg").pixels).all()


@pytest.mark.parametrize("options", JPEGS)
@pytest.mark.parametrize("ending", [b"", bytes(9000), b"\xff\xd9"], ids=len)
def test_a_jpeg_without_some_of_its_picture_is_refused(tmp_path, options, ending):
    IMAGE.save(path := tmp_path / "a.jpg", **options)
    data = path.read_bytes()
    ends = [len(data) // 2, len(data) - 100, max(data.rfind(b"\xff\xd3"), data.rfind(b"\xff\xc4"))]
    if options.get("progressive") and ending == b"\xff\xd9":
        ends = [data.find(b"\xff\xda") + 100]  # Later, it is a valid picture with less detail.
    for end in ends:
        path.write_bytes(data[:end] + ending)
        with pytest.raises(InputError):
            read_photo(path)


@pytest.mark.parametrize("options", JPEGS)
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_jpeg_may_really_be_grey(tmp_path, options, mode):
    Image.new("L", (64, 64), 128).convert(mode).save(tmp_path / "a.jpg", **options)
    assert (read_photo(tmp_path / "a.jpg").pixels == 128).all()


@pytest.mark.parametrize("orientation", STORED_AS)
def test_heic_turned_without_exif(tmp_path, orientation):
    exif, path = Image.Exif(), tmp_path / "a.heic"
    exif[0x0112] = orientation
    stored = IMAGE.transpose(Image.Transpose[STORED_AS[orientation]])
    pillow_heif.encode("RGB", stored.size, stored.tobytes(), path, exif=exif.tobytes())
    data, tag = path.read_bytes(), b"\x01\x12\x00\x03\x00\x00\x00\x01"
    assert tag in data
    path.write_bytes(data.replace(tag, b"\x01\x11" + tag[2:]))
    picture = read_photo(path)
    assert (picture.size, picture.orientation) == ((320, 180), orientation)
    assert np.abs(picture.pixels.astype(int) - PIXELS).mean() < 6


@pytest.mark.parametrize(
    ("name", "mode"), [("a.png", "RGBA"), ("a.png", "LA"), ("a.tif", "RGBA"), ("a.webp", "RGBA")]
)
def test_white_shows_through_alpha(tmp_path, name, mode):
    image = IMAGE.convert(mode)
    image.putalpha(0)
    image.save(tmp_path / name, exact=True)
    assert (read_photo(tmp_path / name).pixels == 255).all()


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", "P"), ("a.gif", "P"), ("a.png", "L"), ("a.png", "RGB"), ("a.png", "I;16")],
)
def test_white_shows_through_a_transparent_colour(tmp_path, name, mode):
    colour = (0, 0, 0) if mode == "RGB" else 0
    Image.new(mode, (8, 8), colour).save(tmp_path / name, transparency=colour)
    assert (read_photo(tmp_path / name).pixels == 255).all()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_large_photo_is_held_only_once(tmp_path):
    Image.new("RGBA", (8000, 6000), (9, 9, 9, 200)).save(tmp_path / "a.png", compress_level=1)
    script = (
        "import pathlib, sys; from vidannot.media.photo import read_photo\n"
        "peak = lambda: int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])\n"
        "before = peak(); read_photo(pathlib.Path(sys.argv[1]), 960); print(peak() - before)"
    )
    grown = int(subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.png"]))
    assert grown * 1024 < 1.6 * 8000 * 6000 * 4


DEEP = GREY.astype("<u2") * 257
TWELVE_BITS = np.unpackbits(DEEP.astype(">u2").view(np.uint8)).reshape(-1, 16)[:, :12]


@pytest.mark.parametrize(
    ("values", "tags"),
    [
        (np.packbits(TWELVE_BITS), {258: [12]}),
        (~DEEP, {258: [16], 262: [0]}),
        (GREY.astype("<u4") << 24, {258: [32]}),
        ((GREY / 255).astype("<f4"), {258: [32], 339: [3]}),
        (GREY.astype("<f4"), {258: [32], 339: [3]}),
        (np.dstack([DEEP, DEEP | 65535]), {258: [16, 16], 277: [2], 338: [2]}),
    ],
)
def test_grey_tiffs(tmp_path, values, tags):
    pixels = read_photo(write_tiff(tmp_path / "a.tif", values, {262: [1]} | tags)).pixels
    assert np.abs(pixels.astype(int) - GREY[..., None]).max() <= 1


@pytest.mark.parametrize(
    ("divisors", "notes"), [([1], ["Only the first of its 2 pages was read."]), ([2, 2], [])]
)
def test_further_pages_are_reported_but_a_pyramid_is_not(tmp_path, divisors, notes):
    _, *others = accumulate(divisors, Image.Image.reduce, initial=IMAGE)
    IMAGE.save(tmp_path / "a.tif", save_all=True, append_images=others)
    assert scan_photo(tmp_path / "a.tif", [Shots(None, None)])["shots"].record.damage == notes


@pytest.mark.parametrize("name", ["a.DNG", "a.tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_raw(tmp_path, name, orientation):
    pytest.importorskip("rawpy")
    path = write_dng(tmp_path / name, orientation)
    picture = read_photo(path)
    size = (180, 320) if orientation > 4 else (320, 180)
    assert (picture.size, picture.orientation, read_photo(path, 70).size) == (
        size,
        orientation,
        size,
    )
    stored = Image.fromarray(picture.pixels)
    if orientation > 1:
        stored = stored.transpose(Image.Transpose[STORED_AS[orientation]])
    assert np.corrcoef(np.ravel(stored), PIXELS.ravel())[0, 1] > 0.95


def test_a_raw_files_thumbnail_is_never_the_photo(tmp_path):
    pytest.importorskip("rawpy")
    IMAGE.save(tmp_path / "a.nef", "TIFF")
    with pytest.raises(InputError, match="RAW file is damaged"):
        read_photo(tmp_path / "a.nef")


def test_raw_without_the_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rawpy", None)
    with pytest.raises(InputError, match=r'pip install "\.\[raw\]"'):
        read_photo(write_dng(tmp_path / "a.dng"))
