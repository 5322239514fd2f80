import shutil
import subprocess

import av
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from examples.make_demo import encode, view
from tests.clips import clip, remux
from vidannot.media.fingerprints import fingerprint

SUFFIXES = [".jpg", ".png", ".webp", ".tif", ".gif", ".heic", ".avif"]


def save(path, spot=None):
    pixels = view("collins", (320, 240)).copy()
    if spot:
        pixels[spot] = 255 - pixels[spot]
    image = Image.fromarray(pixels)
    (pillow_heif.from_pillow(image) if path.suffix == ".heic" else image).save(path)
    return path


def exiftool(*words):
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool")
    subprocess.run(["exiftool", "-overwrite_original", *words], check=True, capture_output=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_tags_leave_a_photo_what_it_was(tmp_path, suffix):
    path = save(tmp_path / f"a{suffix}")
    before, data = fingerprint(path, is_photo=True), path.read_bytes()
    exiftool("-Rating=3", "-Artist=Zoë", "-Subject=holiday", path)
    assert (fingerprint(path, is_photo=True), path.read_bytes() != data) == (before, True)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".bmp"])
def test_a_small_change_anywhere_makes_another_photo(tmp_path, suffix):
    spots = [None, np.s_[:8, :8], np.s_[-8:, -8:]]
    names = {fingerprint(save(tmp_path / f"a{suffix}", s), is_photo=True).content for s in spots}
    assert len(names) == 3


def test_a_turned_photo_is_the_same_one_shown_otherwise(tmp_path):
    before = fingerprint(path := save(tmp_path / "a.jpg"), is_photo=True)
    exiftool("-Orientation#=3", path)
    after = fingerprint(path, is_photo=True)
    assert (after.content == before.content, after.view == before.view) == (True, False)


@pytest.mark.parametrize("name", ["b.mp4", "b.mov", "b.mkv"])
def test_tags_and_containers_leave_a_video_what_it_was(tmp_path, name):
    original = clip(tmp_path / "a.mp4", "collins")
    copy = remux(original, tmp_path / name, title="Tagged")
    assert fingerprint(copy, is_photo=False) == fingerprint(original, is_photo=False)


def test_every_byte_of_a_videos_picture_counts(tmp_path):
    path = encode(tmp_path / "a.avi", [view("rocket", (64, 64))] * 50, codec="rawvideo")
    with av.open(str(path)) as container:
        places = [packet.pos + packet.size // 2 for packet in container.demux() if packet.size]
    data, names = path.read_bytes(), {fingerprint(path, is_photo=False).content}
    for at in places:
        path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        names.add(fingerprint(path, is_photo=False).content)
    assert len(names) == 51


def test_joined_recordings_that_begin_alike_are_told_apart(tmp_path):
    start = clip(tmp_path / "start.mp4", "rocket").read_bytes()
    for name in ("collins", "hopper"):
        (path := clip(tmp_path / f"{name}.mp4", name)).write_bytes(start + path.read_bytes())
    assert len({fingerprint(path, is_photo=False).content for path in tmp_path.iterdir()}) == 3
