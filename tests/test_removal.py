"""What the user hides or erases is gone."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import vidannot
from tests.clips import cast, cli, clip, contents, holding, photos
from tests.conftest import DEMO
from tests.sources.fake_archive import FakeArchive
from vidannot import Config
from vidannot.errors import UsageError
from vidannot.people.edits import Hide, Rename, Separate, Undo
from vidannot.store.database import database_of

NAME = "Jane Roë"


def traces(folder, person):
    """Pieces of the person's crops and descriptions, short enough to lie within one page."""
    found = vidannot.load(folder)
    faces = [t for v in found.videos for t in v.tracks]
    faces += [face for album in found.albums for photo in album.photos for face in photo.faces]
    pieces = []
    with closing(sqlite3.connect(database_of(folder))) as database:
        for face in (face for face in faces if face.person == person):
            scan, track = face.id.split("-")
            query = "SELECT embedding, attributes FROM faces WHERE scan LIKE ? AND track = ?"
            blobs = [blob for row in database.execute(query, [f"{scan}%", track]) for blob in row]
            blobs.append((folder / face.thumbnail).read_bytes()[700:])
            pieces += [blob[at : at + 48] for blob in blobs for at in (0, 200)]
    assert pieces
    return pieces


def remains(folder, pieces):
    return [name for name, data in contents(folder).items() if any(p in data for p in pieces)]


def flatness(folder, picture, box):
    with Image.open(io.BytesIO((folder / picture).read_bytes())) as image:
        x, y, width, height = (round(value * image.size[n % 2]) for n, value in enumerate(box))
        return np.asarray(image.convert("L"))[y : y + height, x : x + width].std()


def test_a_forgotten_person_is_in_no_byte_and_does_not_come_back(tmp_path, own_album, hybrid):
    out, known = tmp_path / "out", photos(tmp_path / "known" / NAME, "collins").parent
    config = Config(inputs=[DEMO, own_album], known_people=known, exports=["eaf", "xmp"])
    before = vidannot.annotate(output=out, config=config)
    vidannot.export(out, "edl", person=NAME)
    (out / "people.yaml").write_text(
        f"# Ask {NAME}\npeople:\n# her\n- id: p1\n# the admiral\n- id: p2\n"
    )
    for edit in (
        Rename(person="p1", name=NAME),
        Rename(person="p2", name="Grace"),
        Separate(people=("p2", "p1")),
    ):
        vidannot.correct(out, edit)
    pieces = traces(out, "p1")
    assert (remains(out, pieces) != [], holding(own_album, NAME) != []) == (True, True)

    left = vidannot.forget(out, NAME)
    assert ([path.name for path in left.sources], left.mentions) == (
        ["both.jpg", "collins.jpg", "demo.mp4"],
        [],
    )
    assert [line for line in (out / "people.yaml").read_text().splitlines() if "#" in line] == [
        "# the admiral"
    ]
    with pytest.raises(UsageError, match="nothing to undo"):
        vidannot.correct(out, Undo())

    def check(found):
        assert [person.name for person in found.people if person.shots > 1] == ["Grace"]
        assert [len(people) for people in cast(found.videos[0])] == [0, 0, 1, 1, 0, 1]
        assert remains(out, pieces) == holding(out, NAME) == holding(own_album, NAME) == []
        for track in before.videos[0].tracks:
            keyframe = found.videos[0].shots[track.shot].keyframe
            assert (flatness(out, keyframe, track.boxes[0].box) < 2) == (track.person == "p1")
        for old, new in zip(before.albums[0].photos, found.albums[0].photos, strict=True):
            for face in old.faces:
                assert (flatness(out, new.preview, face.box) < 2) == (face.person == "p1")

    check(left.collection)
    check(
        vidannot.annotate(
            output=out, config=config.replace(scan=config.scan.replace(sample_rate=3.0))
        )
    )
    vidannot.remove(out, ["demo.mp4", "album"])
    check(vidannot.annotate(output=out, config=config))
    check(vidannot.annotate(DEMO, out, method="classic"))


def test_forgetting_reaches_what_format_1_left_and_its_rescan(tmp_path, hybrid):
    out = shutil.copytree(Path(__file__).with_name("store") / "format-1", tmp_path / "out")
    pieces = traces(out, "p1")
    vidannot.forget(out, "Eileen Collins")
    assert remains(out, pieces) == holding(out, "Eileen") == []
    assert [person.name for person in vidannot.annotate(DEMO, out).people] == ["Grace Hopper"]


def test_forget_asks_first_and_says_what_remains(out):
    vidannot.correct(out, Rename(person="p1", name="Eileen"))
    (out / "exports/mine.txt").write_text("Call Eileen")
    for answer in ("n\n", ""):
        assert cli("people", out, "forget", "p1", input=answer).returncode == 1
    assert len(vidannot.load(out).people) == 2
    said = cli("people", out, "forget", "eileen", "--yes").stdout
    assert (f"{DEMO} still shows" in said, "mine.txt still holds" in said) == (True, True)


def test_a_hidden_persons_name_and_crops_are_in_no_published_file(out):
    def published(names):
        return [name for name in names if not name.startswith((".vidannot/", "people.yaml"))]

    crops = [
        (out / t.thumbnail).read_bytes()
        for t in vidannot.load(out).videos[0].tracks
        if t.person == "p1"
    ]
    vidannot.correct(out, Rename(person="p1", name=NAME))
    vidannot.export(out, ["otio", "edl"], person="p1")
    [hidden] = vidannot.correct(out, Hide(items=["p1"])).hidden
    assert (published(remains(out, crops)), (out / hidden.thumbnail).exists()) == ([], True)
    for gone in ("demo.mp4", "album"):
        assert published(holding(out, NAME)) == []
        vidannot.remove(out, [gone])
    assert published(holding(out, NAME)) == []


def test_remove_deletes_the_download(tmp_path):
    data, out = clip(tmp_path / "a.mp4", "rocket").read_bytes(), tmp_path / "out"
    with FakeArchive() as server:
        vidannot.annotate(link := server.add_file("newsreel.mp4", data), out, method="classic")
        assert data in contents(out).values()
        vidannot.remove(out, [link])
        assert (data in contents(out).values(), holding(out, "newsreel")) == (False, ["run.json"])
        assert vidannot.annotate(link, out).run.inputs[0].scanned


def test_the_faces_of_a_dropped_reference_photo_go(out, tmp_path):
    def scans():
        with closing(sqlite3.connect(database_of(out))) as database:
            query = "SELECT scan FROM faces UNION SELECT scan FROM pictures"
            return len(database.execute(query).fetchall())

    before, known = scans(), photos(tmp_path / "known", "collins", "hopper")
    vidannot.annotate(DEMO, out, config=Config(known_people=known))
    assert scans() == before + 6
    (known / "IMG_0.jpg").unlink()
    vidannot.annotate(DEMO, out)
    assert scans() == before + 3
    vidannot.annotate(DEMO, out, config=Config())
    assert scans() == before
