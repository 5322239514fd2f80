"""Sidecars are read back, and other programs' sidecars are made, with ExifTool."""

import errno
import json
import shutil
import subprocess

import pytest
from PIL import Image, ImageOps

from tests.publish.exports import samples
from tests.publish.exports.samples import (
    ADA,
    BOB,
    UNNAMED,
    album,
    collection,
    export,
    person,
    save_photo,
)

pytestmark = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")

LEFT, RIGHT = (0.1, 0.2, 0.1, 0.3), (0.6, 0.2, 0.1, 0.3)

# Structures in Descriptions and fields as attributes, as Adobe's programs write them.
FOREIGN = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- a remark -->
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"
  xmp:Label="café&#10;two"/>
<rdf:Description rdf:about="" xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"
  xmlns:a="http://ns.adobe.com/xmp/sType/Area#" xmlns:d="http://ns.adobe.com/xap/1.0/sType/Dimensions#">
<r:Regions><rdf:Description>
 <r:AppliedToDimensions d:w="400" d:h="200" d:unit="pixel"/>
 <r:RegionList><rdf:Seq>
  <rdf:li><rdf:Description r:Name="Gran" r:Type="Face">
   <r:Area a:x="0.65" a:y="0.35" a:w="0.14" a:h="0.36"/></rdf:Description></rdf:li>
  <rdf:li><rdf:Description r:Name="Spot" r:Type="Focus">
   <r:Area a:x="0.15" a:y="0.35"/></rdf:Description></rdf:li>
 </rdf:Seq></r:RegionList>
</rdf:Description></r:Regions>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>""".encode()


def exiftool(*arguments):
    return subprocess.run(["exiftool", *arguments], check=True, capture_output=True).stdout


def tags(path):
    [found] = json.loads(exiftool("-json", "-struct", "-XMP:all", "-Warning", path))
    assert "Warning" not in found
    return found


def names(path):
    return [region["Name"] for region in tags(path).get("RegionInfo", {}).get("RegionList", [])]


@pytest.fixture
def photo(tmp_path):
    return save_photo(tmp_path / "album" / "a.jpg")


@pytest.fixture
def sidecar(photo):
    return photo.with_name("a.jpg.xmp")


@pytest.fixture
def tag(tmp_path, photo):
    def export_faces(*faces):
        return export(collection(tmp_path, album({"a.jpg": faces})), ["xmp"])

    return export_faces


@pytest.mark.parametrize("orientation", range(1, 9))
def test_regions_cover_the_face_in_the_stored_pixels(tmp_path, photo, orientation):
    stored, exif = Image.new("L", (400, 200)), Image.Exif()
    stored.paste(255, (40, 20, 120, 80))
    exif[0x0112] = orientation
    stored.save(photo, "PNG", exif=exif)
    original = photo.read_bytes()
    with Image.open(photo) as image:
        upright = ImageOps.exif_transpose(image)
    (left, top, right, bottom), (width, height) = upright.getbbox(), upright.size
    box = (left / width, top / height, (right - left) / width, (bottom - top) / height)

    photos = album({"a.jpg": [(ADA, box)]}, orientation=orientation, size=upright.size)
    [path] = export(collection(tmp_path, photos), ["xmp"])
    area = {"X": 0.2, "Y": 0.25, "W": 0.2, "H": 0.3, "Unit": "normalized"}
    assert tags(path)["RegionInfo"] == {
        "AppliedToDimensions": {"W": 400, "H": 200, "Unit": "pixel"},
        "RegionList": [{"Name": "Ada", "Type": "Face", "Area": area}],
    }
    assert photo.read_bytes() == original


def test_only_named_people_get_regions_and_only_inside_the_picture(tag, sidecar):
    assert tag((UNNAMED, LEFT), (None, RIGHT)) == []
    assert not sidecar.exists()
    assert tag((UNNAMED, LEFT), (ADA, (-0.1, 0.8, 0.3, 0.4))) == [sidecar]
    [region] = tags(sidecar)["RegionInfo"]["RegionList"]
    assert region["Area"] == {"X": 0.1, "Y": 0.9, "W": 0.2, "H": 0.2, "Unit": "normalized"}


def test_names_stay_text(tag, sidecar):
    tag(*((who, (n / 12, 0, 0.05, 0.1)) for n, who in enumerate(samples.AWKWARD)))
    assert names(sidecar) == samples.ON_ONE_LINE


def test_our_sidecar_follows_corrections_and_goes_with_the_last_name(tag, sidecar):
    tag((ADA, LEFT), (BOB, RIGHT))
    tag((person(1, "Eve"), LEFT), (BOB, RIGHT))
    assert names(sidecar) == ["Eve", "Bob"]
    tag((person(1), LEFT), (BOB, RIGHT))
    assert names(sidecar) == ["Bob"]
    tag()
    assert not sidecar.exists()


@pytest.mark.parametrize("name", ["a.jpg.xmp", "a.xmp", "a.XMP"])
def test_an_existing_sidecar_keeps_all_that_it_held(tag, photo, name):
    path = photo.with_name(name)
    path.write_bytes(FOREIGN)
    path.chmod(0o600)
    photo.with_name("a.mov").touch()
    before = tags(path)

    assert tag((ADA, LEFT)) == tag((BOB, LEFT)) == [path]
    assert names(path) == ["Bob", "Gran", "Spot"]
    tag()
    assert tags(path) == before
    assert b"<!-- a remark -->" in path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o600


def test_what_another_program_adds_to_our_sidecar_stays(tag, sidecar):
    tag((ADA, LEFT))
    area = "{X=0.151,Y=0.348,W=0.1,H=0.3}"  # Rounded to pixels, as digiKam would.
    exiftool("-Rating=5", f"-RegionList={{Name=Ada,Type=Face,Area={area}}}", sidecar)
    tag((BOB, LEFT))
    assert names(sidecar) == ["Bob"]
    tag()
    assert tags(sidecar).keys() == {"SourceFile", "XMPToolkit", "Rating"}


def test_a_face_that_is_already_named_is_not_named_twice(tag, sidecar, caplog):
    sidecar.write_bytes(FOREIGN)
    tag((person(1, "Gran"), RIGHT))
    assert not caplog.text
    tag((ADA, RIGHT))
    assert "'Ada' 'Gran'" in caplog.text
    tag()
    assert sidecar.read_bytes() == FOREIGN


def test_a_raw_files_sidecar_is_copied_not_changed(tag, photo, sidecar):
    photo.with_name("a.cr2").touch()
    photo.with_name("a.xmp").write_bytes(FOREIGN)
    assert tag((ADA, LEFT)) == [sidecar]
    assert names(sidecar) == ["Ada", "Gran", "Spot"]
    assert photo.with_name("a.xmp").read_bytes() == FOREIGN


def test_faces_named_inside_the_photo_are_not_hidden(tag, photo, sidecar):
    save_photo(photo, xmp=FOREIGN)
    tag((ADA, LEFT))
    assert names(sidecar) == ["Ada", "Gran", "Spot"]


@pytest.mark.parametrize("content", [FOREIGN[:300], b"", b"<html/>", b"\xff\xd8"])
def test_a_broken_sidecar_is_left_and_stops_no_other(tmp_path, sidecar, caplog, content):
    sidecar.write_bytes(content)
    other = save_photo(tmp_path / "album" / "b.jpg")
    photos = album({"a.jpg": [(ADA, LEFT)], "b.jpg": [(ADA, LEFT)]})
    assert export(collection(tmp_path, photos), ["xmp"]) == [other.with_name("b.jpg.xmp")]
    assert sidecar.read_bytes() == content
    assert f"{sidecar} is not valid XMP" in caplog.text


def test_a_protected_sidecar_is_merged_in_the_output_folder(tmp_path, tag, sidecar, caplog):
    sidecar.write_bytes(FOREIGN)
    sidecar.chmod(0o444)
    [copy] = tag((ADA, LEFT))
    assert copy == tmp_path / "out/exports/xmp/album/a.jpg.xmp"
    assert names(copy) == ["Ada", "Gran", "Spot"]
    assert sidecar.read_bytes() == FOREIGN
    assert "Permission denied" in caplog.text

    sidecar.chmod(0o644)
    assert tag((ADA, LEFT)) == [sidecar]
    assert not copy.exists()


def test_a_read_only_folder_gets_one_warning(tmp_path, photo, caplog, monkeypatch):
    def refuse(path, content):  # File modes would not stop a test that runs as root.
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    monkeypatch.setattr("vidannot.publish.exports.sidecars.write_file", refuse)
    save_photo(tmp_path / "album/more/a.jpg")
    photos = album({"a.jpg": [(ADA, LEFT)], "more/a.jpg": [(BOB, LEFT)]})
    paths = export(collection(tmp_path, photos), ["xmp"])
    assert [names(path) for path in paths] == [["Ada"], ["Bob"]]
    assert paths[1] == tmp_path / "out/exports/xmp/album/more/a.jpg.xmp"
    assert len(caplog.records) == 1


def test_corrections_made_while_the_photos_are_away_arrive_later(tmp_path, tag, photo, sidecar):
    tag((ADA, LEFT))
    away = photo.parent.rename(tmp_path / "away")
    tag()
    tag((BOB, LEFT))
    assert not photo.parent.exists()
    away.rename(photo.parent)
    tag((BOB, LEFT))
    assert names(sidecar) == ["Bob"]


def test_another_output_folder_removes_none_of_our_regions(tmp_path, tag, photo, sidecar):
    tag((ADA, LEFT))
    other = collection(tmp_path / "other", album({"a.jpg": [(UNNAMED, LEFT), (BOB, RIGHT)]}))
    other.locations["album"] = photo.parent
    export(other, ["xmp"])
    export(collection(tmp_path / "other"), ["xmp"])
    assert names(sidecar) == ["Ada"]
