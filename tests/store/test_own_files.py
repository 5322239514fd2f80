"""We touch only files that we wrote, and damage gets a message and a repair."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import vidannot
from tests.clips import COMMAND, cli, contents, holding, photos, results
from tests.conftest import DEMO
from vidannot.errors import StoreError, UsageError
from vidannot.people.edits import Rename, Undo
from vidannot.pipeline import publishing
from vidannot.store.database import database_of

NAMING = Rename(person="p1", name="Eileen")


@pytest.mark.parametrize("name", ["run.json", "index.html", "exports/a.txt", "inputs/a.mp4"])
def test_someone_elses_folder_is_not_written_into(tmp_path, name):
    for each in {name, "run.json"}:
        (tmp_path / each).parent.mkdir(exist_ok=True)
        (tmp_path / each).write_text("{}")
    before = contents(tmp_path)
    with pytest.raises(UsageError, match="already holds"):
        vidannot.annotate(DEMO, tmp_path)
    assert contents(tmp_path) == before


def test_the_users_files_outlive_every_change(out):
    [link] = out.glob("report/media/*")
    link.unlink()
    folder = next(out.glob("inputs/demo*"))
    theirs = [link, link.with_name("mine.webm"), folder / "notes.txt", folder / "faces/mine.jpg"]
    theirs.append(out / "report/people/mine.html")
    for path in theirs:
        path.write_text("mine")
    vidannot.annotate(shutil.copy(DEMO, out.parent), out)
    vidannot.remove(out, ["demo.mp4"])
    assert [path.read_text() for path in theirs] == ["mine"] * 5
    assert sorted(contents(folder)) == ["faces/mine.jpg", "notes.txt"]


def test_a_copy_leaves_the_originals_sidecars_and_a_moved_folder_keeps_its_own(tmp_path, hybrid):
    album, out = photos(tmp_path / "album", "collins"), tmp_path / "out"
    vidannot.annotate(album, out, config=vidannot.Config(exports=["xmp"]))
    vidannot.correct(out, NAMING)
    before, copy = contents(album), shutil.copytree(out, tmp_path / "copy")
    vidannot.export(copy, "xmp")
    vidannot.remove(copy, ["album"])
    assert (contents(album), len(before)) == (before, 2)
    vidannot.remove(out.rename(tmp_path / "moved"), ["album"])
    assert list(contents(album)) == ["IMG_0.jpg"]


def test_people_yaml_stays_a_link_with_its_mode(out, tmp_path):
    (target := tmp_path / "names.yaml").touch(0o600)
    (out / "people.yaml").symlink_to(target)
    for edit, is_named in (NAMING, True), (Undo(), False):
        vidannot.correct(out, edit)
        assert ((out / "people.yaml").is_symlink(), "Eileen" in target.read_text()) == (
            True,
            is_named,
        )
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("obstacle", ["file", "library"])
def test_an_export_that_fails_blocks_nothing_and_can_be_turned_off(out, obstacle, monkeypatch):
    vidannot.export(out, ["edl", "eaf"])
    shutil.rmtree(out / "exports/eaf")
    if obstacle == "file":
        (out / "exports/eaf").write_text("in the way")
    else:
        monkeypatch.setitem(sys.modules, "vidannot.publish.exports.eaf", None)
    for found in (vidannot.correct(out, NAMING), vidannot.load(out)):
        assert "The eaf export failed" in found.notes[0]
    assert "Eileen" in next(out.glob("exports/edl/*")).read_text()
    assert vidannot.annotate(DEMO, out).run.status == "partial"
    with pytest.raises(vidannot.VidannotError, match="eaf export"):
        vidannot.export(out, "eaf")
    assert vidannot.export(out, ["eaf", "edl"], off=True) == []
    assert (vidannot.annotate(DEMO, out).notes, (out / "exports/edl").exists()) == ([], False)


@pytest.mark.parametrize("is_old", [False, True])
def test_a_read_only_folder_can_be_read(out, tmp_path, is_old):
    if is_old:
        out = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")
    # File modes do not bind root, unless it gives that right up.
    bound = ["setpriv", "--bounding-set=-dac_override"] * (getattr(os, "geteuid", int)() == 0)
    for path in (out, *out.rglob("*")):
        path.is_symlink() or path.chmod(path.stat().st_mode & ~0o222)
    before = contents(out)

    def run(*words):
        return subprocess.run([*bound, *words], capture_output=True, text=True)

    assert "p2" in run(*COMMAND, "people", out).stdout
    assert "demo.mp4" in run(*COMMAND, "find", out, "--name", "p1").stdout
    code = "import pathlib, sys; from vidannot.review.session import Review as R; "
    code += "print(len(R(pathlib.Path(sys.argv[1])).current().people))"
    assert run(sys.executable, "-c", code, out).stdout == "2\n"
    assert (
        run(*COMMAND, "people", out, "name", "p1", "A").stderr
        == f"error: {out}: the folder is read-only\n"
    )
    assert contents(out) == before


@pytest.mark.parametrize(
    ("damage", "videos"),
    [
        ("UPDATE records SET json = '{' WHERE kind = 'faces' AND length(json) > 900", 0),
        ("DELETE FROM records WHERE kind = 'shots' AND length(json) > 400", 0),
        ("UPDATE records SET json = '[]' WHERE kind = 'inputs' AND key LIKE 'demo%'", 0),
        ("UPDATE records SET json = x'ff' WHERE kind = 'settings'", 1),
    ],
)
def test_a_damaged_record_gets_a_message_and_a_repair(out, damage, videos):
    vidannot.correct(out, NAMING)
    whole = results(out)
    with closing(sqlite3.connect(database_of(out))) as database, database:
        assert database.execute(damage).rowcount == 1
    refused = cli("people", out)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "vidannot repair" in refused.stderr
    assert ("demo" in cli("repair", out).stdout) == (not videos)
    assert len(vidannot.load(out).videos) == len(list(out.glob("exports/vtt/*"))) == videos
    assert results(vidannot.annotate(DEMO, out).folder) == whole


@pytest.mark.parametrize("damage", ["UPDATE pictures SET jpeg = x'00'", "DELETE FROM pictures"])
def test_a_damaged_pointset_is_repaired(out, album, damage):
    with closing(sqlite3.connect(database_of(out))) as database, database:
        database.execute(f"{damage} WHERE kind = 'views' AND number = 1")
    with pytest.raises(StoreError, match="vidannot repair"):
        vidannot.find(out, picture=album / "both.jpg")
    assert vidannot.repair(out) == [str(DEMO)]
    assert vidannot.find(out, picture=album / "both.jpg")[0].photo == "both.jpg"


def test_damaged_records_that_only_save_work_are_made_again(out):
    whole = vidannot.load(out)
    with closing(sqlite3.connect(database_of(out))) as database, database:
        kinds = "'clusters', 'video people', 'fingerprints', 'published', 'ids'"
        database.execute(f"UPDATE records SET json = '{{' WHERE kind IN ({kinds})")
    assert vidannot.load(out) == whole


@pytest.mark.parametrize("seed", range(6))
def test_after_any_damage_a_repair_leaves_no_stale_file(out, album, seed):
    vidannot.correct(out, Rename(person="p1", name="Old Name"))
    chance, data = random.Random(seed), bytearray(database_of(out).read_bytes())
    for page in chance.sample(range(len(data) // 4096), 4) if seed else [0]:
        data[page * 4096 : (page + 1) * 4096] = chance.randbytes(4096)
    database_of(out).write_bytes(data)
    (out / "people.yaml").write_text((out / "people.yaml").read_text().replace("Old", "New"))
    try:
        vidannot.load(out)
    except StoreError as error:
        assert "vidannot repair" in str(error)
    vidannot.repair(out)
    # A database holds it for `undo`.
    assert [name for name in holding(out, "Old Name") if not name.endswith(".sqlite")] == []
    found = vidannot.annotate([DEMO, album], out)
    assert {(p.name, p.shots, p.photos) for p in found.people} == {("New Name", 3, 2), (None, 3, 2)}


@pytest.mark.parametrize("then", ["remove", "load"])
def test_a_remove_that_was_cut_short_is_finished(out, monkeypatch, then):
    def die(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(publishing, "write_results", die)
        vidannot.remove(out, ["demo.mp4"])
    vidannot.remove(out, ["demo.mp4"]) if then == "remove" else vidannot.load(out)
    assert [name for name in holding(out, "demo") if name != "run.json"] == []
