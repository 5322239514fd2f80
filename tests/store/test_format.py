"""`format-1` holds the demo clip and one photo, from the first release. Never remake it.

`format-1.json` holds the JSON files that that release published from it.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zlib import crc32

import pytest

import vidannot
from examples.make_demo import demo_frames, encode
from tests.clips import remux
from tests.conftest import DEMO
from vidannot.errors import StoreError
from vidannot.files import write_file
from vidannot.people.edits import Undo
from vidannot.store import migrations
from vidannot.store.database import database_of, open_store
from vidannot.store.records import INPUTS


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "out"))


def test_format_1_opens_whole(folder):
    found = vidannot.load(folder)
    assert [(p.id, p.name, p.shots, p.photos) for p in found.people] == [
        ("p1", "Eileen Collins", 3, 1),
        ("p2", "Grace Hopper", 2, 1),
    ]
    assert (len(found.videos[0].shots), len(found.hidden), found.notes) == (6, 1, [])
    assert vidannot.correct(folder, Undo()).people[0].name == "Grace Hopper"
    assert all(
        (folder / shot.keyframe).read_bytes()[:2] == b"\xff\xd8" for shot in found.videos[0].shots
    )


def test_format_1_scans_are_renewed_when_annotated_and_still_compare_until_then(
    folder, hybrid, album
):
    before = vidannot.load(folder).videos[0]
    assert vidannot.annotate(album, folder).videos[0].tracks == before.tracks
    found = vidannot.annotate(DEMO, folder)
    assert [(s.id, s.scanned) for s in found.run.inputs] == [(before.id, True)]
    assert {p.id: p.name for p in found.people} == {"p1": "Eileen Collins", "p2": "Grace Hopper"}
    assert (len(found.hidden), found.notes) == (1, [])


@pytest.mark.parametrize("is_tagged", [True, False])
def test_a_file_that_changed_since_format_1_is_the_same_only_if_it_looks_so(
    folder, hybrid, tmp_path, is_tagged
):
    video = tmp_path / "demo.mp4"
    with open_store(folder) as store:
        [item] = (item for item in store.rows(INPUTS).values() if not item.is_album)
        store.put(INPUTS, item.replace(files=[item.files[0].replace(location=str(video))]), item.id)
    if is_tagged:
        remux(DEMO, video, title="Tagged")
    else:
        encode(
            video,
            [frame[:, ::-1].copy() for frame in demo_frames()],
            options={"preset": "ultrafast"},
        )
    found = vidannot.annotate(video, folder)
    assert sorted(each.missing for each in found.videos) == (
        [False] if is_tagged else [False, True]
    )
    assert (item.id in [each.id for each in found.videos], len(found.hidden)) == (True, 1)


def test_files_that_format_1_published_are_known_as_ours_and_no_others(folder):
    ours = ["inputs/gone-123456/annotations.json", "report/people/p9.html", "exports/vtt/gone.vtt"]
    theirs = ["inputs/notes.txt", "exports/vtt/edited.vtt", "report/media/mine.mp4"]
    for name in ours + theirs:
        write_file(folder / name, "old")
    write_file(folder / ".exports/csv.json", "{}")
    sums = {"vtt/gone.vtt": crc32(b"old"), "vtt/edited.vtt": crc32(b"as written")}
    write_file(folder / ".exports/vtt.json", json.dumps(sums))
    vidannot.load(folder)
    assert [name for name in ours + theirs if (folder / name).exists()] == theirs


def test_a_migration_that_is_cut_short_changes_nothing(folder, monkeypatch):
    def fail(database):
        raise sqlite3.OperationalError("database or disk is full")

    before = database_of(folder).read_bytes()
    monkeypatch.setattr(migrations, "_STEPS", [*migrations._STEPS, fail])
    with pytest.raises(StoreError, match="disk is full"):
        vidannot.load(folder)
    monkeypatch.undo()
    with closing(sqlite3.connect(database_of(folder))) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
    assert len(database_of(folder).read_bytes()) == len(before)
    assert len(vidannot.load(folder).people) == 2


def test_the_json_of_format_1_is_still_what_is_published(folder):
    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        if isinstance(old, list):
            return len(old) == len(new) and all(map(within, old, new))
        return old == new

    vidannot.load(folder)
    old = json.loads(Path(__file__).with_name("format-1.json").read_text("utf-8"))
    assert len(old) == 3
    assert within(old, {name: json.loads((folder / name).read_bytes()) for name in old})


def test_a_newer_format_is_refused_and_untouched(folder):
    with closing(sqlite3.connect(database_of(folder))) as database:
        database.execute("PRAGMA user_version = 99")
    before = database_of(folder).read_bytes()
    with pytest.raises(StoreError, match="newer vidannot"):
        vidannot.annotate(DEMO, folder)
    assert database_of(folder).read_bytes() == before
