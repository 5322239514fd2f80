"""`format-1` holds the demo clip and one photo, from the first release. Never remake it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import vidannot
from tests.conftest import DEMO
from vidannot.errors import StoreError, UsageError
from vidannot.people.edits import Undo
from vidannot.store.database import database_of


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


def test_format_1_scans_are_reused_and_their_faces_still_compare(folder, hybrid, album):
    found = vidannot.annotate([DEMO, album], folder)
    assert {status.source: status.scanned for status in found.run.inputs} == {
        "album": True,
        "demo.mp4": False,
    }
    assert {p.name for p in found.people} == {"Grace Hopper", "Eileen Collins"}


def test_a_newer_format_is_refused_and_untouched(folder):
    with closing(sqlite3.connect(database_of(folder))) as database:
        database.execute("PRAGMA user_version = 2")
    before = database_of(folder).read_bytes()
    with pytest.raises(StoreError, match="newer vidannot"):
        vidannot.annotate(DEMO, folder)
    assert database_of(folder).read_bytes() == before


def test_someone_elses_folder_is_not_written_into(tmp_path):
    (tmp_path / "index.html").write_text("My site")
    with pytest.raises(UsageError, match=r"already holds index\.html"):
        vidannot.annotate(DEMO, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
