"""Names that other programs left in photos and their sidecars."""

import shutil
import subprocess
import sys

import pytest
from PIL import Image

import vidannot
from tests.clips import holding, photos
from tests.publish.exports.test_xmp import exiftool, tags
from vidannot.media.xmp import regions_of
from vidannot.people.edits import Hide, Move, Rename, Undo

pytestmark = [
    pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool"),
    pytest.mark.usefixtures("hybrid"),
]

RIGHT = "X=0.75,Y=0.4,W=0.25,H=0.5"
"""Hopper in `both.jpg`."""
MIDDLE = "X=0.5,Y=0.35,W=0.5,H=0.5"


def tag(path, name, area=MIDDLE):
    region = f"{{Area={{{area},Unit=normalized}},Type=Face{f',Name={name}' * bool(name)}}}"
    exiftool("-overwrite_original", f"-XMP-mwg-rs:RegionInfo={{RegionList=[{region}]}}", path)


def named(found):
    return sorted((person.name or "", person.photos) for person in found.people)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def annotate(own_album, folder):
    return lambda **how: vidannot.annotate(own_album, folder, jobs=1, **how)


@pytest.mark.parametrize("file", ["both.jpg", "both.jpg.xmp", "both.xmp"])
def test_tags_are_followed_without_a_rescan(own_album, annotate, file):
    assert named(annotate()) == [("", 2), ("", 2)]
    for name in ("Grace", "Amazing Grace", "Unknown"):
        tag(own_album / file, name, RIGHT)
        found = annotate()
        names = {person.id: person.name for person in found.people}
        alone = [names[photo.faces[0].person] for photo in found.albums[0].photos[1:]]
        assert alone == [None, None if name == "Unknown" else name]
        assert not found.run.inputs[0].scanned


def test_regions_refer_to_the_stored_pixels(own_album, annotate):
    path = own_album / "both.jpg"
    Image.open(path).transpose(Image.Transpose.ROTATE_90).save(path)
    exiftool("-overwrite_original", "-Orientation#=6", path)
    tag(path, "Grace", "X=0.4,Y=0.25,W=0.5,H=0.25")
    found = annotate()
    [grace] = [person.id for person in found.people if person.name == "Grace"]
    assert found.albums[0].photos[2].faces[0].person == grace


def test_the_users_word_comes_first(own_album, annotate, folder):
    tag(own_album / "hopper.jpg", "Grace")
    annotate()
    vidannot.correct(folder, Rename(person="Grace", name="Admiral"))
    assert named(annotate()) == [("", 2), ("Admiral", 2)]
    vidannot.correct(folder, Rename(person="Admiral", name=""))
    assert named(annotate()) == [("", 2), ("", 2)]


def test_a_tag_goes_with_a_face_that_is_moved(own_album, annotate, folder):
    tag(photos(own_album, "hopper") / "IMG_0.jpg", "Grace")
    annotate()
    found = vidannot.correct(folder, Move(faces=["IMG_0.jpg"]))
    assert named(found) == [("", 2), ("", 2), ("Grace", 1)]


def test_one_name_is_one_person_unless_they_share_a_frame(own_album, annotate):
    tag(own_album / "hopper.jpg", "Grace")
    tag(own_album / "collins.jpg", "grace")
    assert [bool(name) for name, _ in named(annotate())] == [False, True]
    (own_album / "both.jpg").unlink()
    [person] = vidannot.annotate(own_album, own_album.with_name("other"), jobs=1).people
    assert (person.name.lower(), person.photos) == ("grace", 2)


def test_a_hidden_person_stays_hidden(own_album, annotate, folder):
    (own_album / "both.jpg").unlink()
    tag(own_album / "hopper.jpg", "Grace")
    annotate()
    vidannot.correct(folder, Hide(items=["Grace"]))
    tag(own_album / "collins.jpg", "Grace")
    assert annotate().people == []
    assert holding(folder, "Grace") == [".vidannot/store.sqlite"]


def test_a_forgotten_name_does_not_come_back(own_album, annotate, folder):
    tag(own_album / "hopper.jpg", "Grace")
    annotate()
    vidannot.correct(folder, Rename(person="Grace", name="Admiral"))
    vidannot.forget(folder, "Admiral")
    assert holding(folder, "Grace") == []
    tag(photos(own_album, "hopper") / "IMG_0.jpg", "Grace")
    tag(own_album / "both.jpg", "Grace", RIGHT)
    assert named(annotate()) == [("", 1), ("", 2)]
    assert holding(folder, "Grace") == []


@pytest.mark.parametrize("file", ["hopper.jpg", "hopper.jpg.xmp"])
def test_an_unnamed_region_is_filled_and_our_names_are_not_read_back(
    own_album, annotate, folder, file
):
    def regions():
        listed = tags(own_album / "hopper.jpg.xmp")["RegionInfo"]["RegionList"]
        return [(region.get("Name"), region["Area"]["W"]) for region in listed]

    tag(own_album / file, "")
    person = annotate().albums[0].photos[2].faces[0].person
    vidannot.export(folder, "xmp")
    for name in ("Grace", "Admiral"):
        vidannot.correct(folder, Rename(person=person, name=name))
        assert named(annotate()) == [("", 2), (name, 2)]
        assert regions() == [(name, 0.5)]
    vidannot.correct(folder, Undo())
    assert named(vidannot.correct(folder, Undo())) == named(annotate()) == [("", 2), ("", 2)]
    if file.endswith(".xmp"):
        assert regions() == [(None, 0.5)]
    else:
        assert list(own_album.glob("*.xmp")) == []


def test_what_is_no_region_is_passed_over(own_album):
    photo, sidecar = own_album / "hopper.jpg", own_album / "hopper.xmp"
    tag(photo, "Grace")
    tag(sidecar, "Other")
    endless = sidecar.read_bytes().replace(b">0.35<", b">nan<")
    for content in (b"", b"<a", b"<?xml version='1.0' encoding='x'?><a/>", endless):
        sidecar.write_bytes(content)
        assert [region.name for region in regions_of(photo, [sidecar])] == ["Grace"]


def test_reading_needs_no_extra():
    code = "import sys, vidannot.pipeline; assert 'lxml' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
