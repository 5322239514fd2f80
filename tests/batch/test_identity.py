"""An input is its content, and only `remove` takes results away."""

import json
import os
import shutil
import unicodedata

import pytest

import vidannot
from tests.clips import cast, cli, clip, contents, photos, remux, results
from tests.conftest import DEMO
from vidannot import Config
from vidannot.errors import InputError
from vidannot.people.edits import Hide, Rename

pytestmark = pytest.mark.usefixtures("hybrid")


@pytest.fixture
def annotate(tmp_path):
    return lambda inputs=(), **how: vidannot.annotate(inputs, tmp_path / "out", **how)


def listed(found):
    return {a.source: [(p.path.split(" ")[0], p.missing) for p in a.photos] for a in found.albums}


def tag(path):
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xfe\x00\x07rated" + data[2:])


def test_a_refilled_card_keeps_both_results_until_the_missing_are_removed(annotate, tmp_path):
    card = photos(tmp_path / "card", "collins", "collins")
    clip(card / "MOV_1.mp4", "collins")
    annotate(card)
    vidannot.correct(tmp_path / "out", Rename(person="p1", name="Eileen"))
    vidannot.export(tmp_path / "out", "xmp")
    photos(card, "hopper", "hopper", first=5)
    clip(card / "MOV_1.mp4", "hopper")
    found = annotate(card)
    assert sorted((v.missing, cast(v)) for v in found.videos) == [
        (False, [["p2"]]),
        (True, [["p1"]]),
    ]
    assert {(p.name, p.shots, p.photos) for p in found.people} == {("Eileen", 1, 2), (None, 1, 2)}
    assert len({photo.path for photo in found.albums[0].photos}) == 4
    assert (list(card.glob("*.xmp")), len(list(tmp_path.glob("out/report/media/*")))) == ([], 1)
    left = vidannot.remove(tmp_path / "out", missing=True)
    assert [(p.id, p.name, p.shots, p.photos) for p in left.people] == [("p2", None, 1, 2)]


def test_one_more_photo_joins_its_album_whatever_was_set_since(annotate, tmp_path):
    annotate(album := photos(tmp_path / "album", "collins", "hopper"))
    vidannot.correct(tmp_path / "out", Rename(person="p1", name="Eileen"))
    vidannot.export(tmp_path / "out", "xmp")
    annotate(clip(tmp_path / "a.mp4", "rocket"), config=Config(scan={"sample_rate": 2}))
    found = annotate(photos(album, "collins", "hopper", "collins") / "IMG_2.jpg")
    assert len(found.albums[0].photos) == 3
    assert sorted(path.name for path in album.glob("*.xmp")) == ["IMG_0.jpg.xmp", "IMG_2.jpg.xmp"]


def test_tagging_and_renaming_change_nothing(annotate, tmp_path):
    album = photos(tmp_path / "album", "collins", "hopper", "collins")
    annotate([album, video := clip(tmp_path / "a.mp4", "hopper", "collins")])
    vidannot.correct(tmp_path / "out", Rename(person="p2", name="Eileen"))
    before = vidannot.correct(tmp_path / "out", Hide(items=["p1"]))
    for path in album.iterdir():
        tag(path)
    annotate(album)
    renamed = album.rename(tmp_path / "renamed"), remux(video, tmp_path / "b.mkv", title="New")
    found = annotate(renamed)
    assert [status.scanned for status in found.run.inputs] == [False, False]
    assert (found.people, found.hidden, found.notes) == (before.people, before.hidden, [])
    assert found.albums[0].photos == before.albums[0].photos


@pytest.mark.parametrize("order", [["all/sub", "all"], ["all", "all/sub"], [["all/sub", "all"]]])
def test_folders_within_folders_count_once(annotate, tmp_path, monkeypatch, order):
    monkeypatch.chdir(tmp_path)
    photos(tmp_path / "all", "collins")
    clip(photos(tmp_path / "all/sub", "collins", first=1) / "a.mp4", "collins")
    found = [annotate(each) for each in order][-1]
    assert listed(found) == {"all": [("IMG_0.jpg", False), ("sub/IMG_0.jpg", False)]}
    assert [(person.shots, person.photos) for person in found.people] == [(1, 2)]


def test_a_titled_album_stays_apart_and_a_copied_photo_counts_once(annotate, tmp_path):
    inner = photos(tmp_path / "all/sub", "collins", "collins")
    shutil.copy(inner / "IMG_0.jpg", tmp_path / "all/copy.jpg")
    annotate(config=Config(inputs=[{"source": str(inner), "title": "Trip"}]))
    found = annotate(tmp_path / "all")
    assert [(a.title, len(a.photos)) for a in found.albums] == [("all", 1), ("Trip", 2)]
    assert found.people[0].photos == 2


def test_overlapping_ranges_count_once(annotate):
    ranges = [{"source": str(DEMO), "start": a, "end": b} for a, b in ((0, 12), (2, 16))]
    [video] = annotate(config=Config(inputs=ranges)).videos
    assert (video.shots[0].start, video.shots[-1].end, len(video.shots)) == (0, 16, 6)


def test_a_deleted_file_is_marked_and_only_where_the_run_looked(annotate, tmp_path):
    here, away = (clip(tmp_path / f"{name}/a.mp4", name) for name in ("collins", "hopper"))
    album = photos(here.parent, "collins", "hopper")
    annotate([here.parent, away.parent])
    kept = here.rename(tmp_path / "kept")
    for path in (away, album / "IMG_1.jpg"):
        path.unlink()
    found = annotate(here.parent)
    assert [video.missing for video in found.videos] == [True, False]
    assert listed(found) == {"collins": [("IMG_0.jpg", False), ("IMG_1.jpg", True)]}
    assert "File missing" in found.report.read_text("utf-8")
    kept.rename(here)
    assert "2 videos" in cli("remove", tmp_path / "out", "--missing").stdout  # One is back.
    here.unlink()
    annotate(here.parent)
    left = vidannot.remove(tmp_path / "out", missing=True)
    assert ([v.source for v in left.videos], len(left.albums[0].photos)) == (["hopper/a.mp4"], 1)


def test_a_run_with_no_result_changes_no_setting(out, tmp_path):
    before = contents(out)
    with pytest.raises(InputError, match="no such file"):
        vidannot.annotate("dmeo.mp4", out, method="classic")
    changed = [name for name, data in contents(out).items() if data != before[name]]
    assert [name for name in changed if name[0] != "."] == ["run.json"]
    (tmp_path / "bad.mp4").write_text("no video")
    with pytest.raises(InputError, match="not a video"):
        vidannot.annotate(tmp_path / "bad.mp4", out, method="classic")
    assert vidannot.annotate(DEMO, out).run.method == "hybrid"


def test_a_title_a_range_and_a_rate_stay_until_they_are_stated_anew(annotate, tmp_path):
    video = clip(tmp_path / "tapes/a.mp4", "collins", "hopper", "rocket")
    entry = {
        "source": str(video),
        "title": "Part",
        "start": 1,
        "end": 2,
        "scan": {"sample_rate": 4},
    }

    def state(found):
        [video] = (each for each in found.videos if each.source.endswith("a.mp4"))
        return video.title, len(video.shots), video.settings["scan"]["sample_rate"], video.method

    assert state(annotate(config=Config(inputs=[video.parent, entry]))) == ("Part", 1, 4, "hybrid")
    again = annotate(video.parent)
    assert (state(again), again.run.inputs[0].scanned) == (("Part", 1, 4, "hybrid"), False)
    other = clip(tmp_path / "b.mp4", "rocket")
    assert state(annotate(other, method="classic")) == ("Part", 1, 4, "classic")
    whole = Config(inputs=[{"source": str(video), "start": 0}])
    assert state(annotate(config=whole)) == ("Part", 3, 4, "classic")


@pytest.mark.parametrize("name", [unicodedata.normalize("NFD", "Zoë"), os.fsdecode(b"Zo\xeb")])
def test_any_file_name_gets_its_sidecar_and_its_rescan(annotate, tmp_path, name):
    album = photos(tmp_path / "album", "collins")
    (album / "IMG_0.jpg").rename(album / f"{name}.jpg")
    annotate(album)
    vidannot.correct(tmp_path / "out", Rename(person="p1", name="Eileen"))
    assert vidannot.export(tmp_path / "out", "xmp") == [album / f"{name}.jpg.xmp"]
    [found] = annotate(clip(tmp_path / "a.mp4", "rocket"), method="classic").albums
    assert (found.method, found.notes, (album / f"{name}.jpg.xmp").exists()) == (
        "classic",
        [],
        True,
    )


def test_every_file_that_is_passed_over_is_listed(tmp_path):
    folder = photos(tmp_path / "roll", "collins", "hopper")
    clip(folder / "IMG_0.MOV", "collins")
    shutil.copy(clip(folder / "IMG_1.mp4", "hopper", seconds=6), folder / "copy.mp4")
    for name in ("IMG_1.CR2", "notes.doc", ".hidden.jpg", "@eaDir/a.jpg"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("x")
    done = cli("annotate", folder, "-o", tmp_path / "out")
    assert (done.returncode, "6 passed over" in done.stdout) == (0, True)
    skipped = json.loads((tmp_path / "out/run.json").read_text())["skipped"]
    assert {each["source"].removeprefix("roll/"): each["cause"] for each in skipped} == {
        "IMG_0.MOV": "the moving part of the Live Photo IMG_0.jpg",
        "IMG_1.CR2": "the RAW file of IMG_1.jpg",
        "copy.mp4": "the same video as roll/IMG_1.mp4",
        "notes.doc": "not named as a video or photo",
        ".hidden.jpg": "hidden",
        "@eaDir": "a system folder",
    }


def test_media_beside_an_output_folders_files_is_found(tmp_path):
    inner = photos(tmp_path / "a/2023", "collins")
    vidannot.annotate(clip(inner / "v.mp4", "hopper").parent, inner)
    found = vidannot.annotate(tmp_path / "a", tmp_path / "all")
    assert (listed(found), len(found.videos)) == ({"a": [("2023/IMG_0.jpg", False)]}, 1)


def test_a_failure_stands_until_it_succeeds_or_is_removed(annotate, tmp_path):
    folder = clip(tmp_path / "tapes/good.mp4", "rocket").parent
    for name in ("mended", "deleted", "removed"):
        (folder / f"{name}.mp4").write_text(name)
    annotate(folder)
    later = annotate(folder / "good.mp4")
    assert (later.run.status, len(later.run.failures), len(later.failures)) == ("complete", 3, 3)
    before = results(tmp_path / "out")
    assert len(vidannot.remove(tmp_path / "out", ["removed.mp4"]).failures) == 2
    assert results(tmp_path / "out") == before
    assert len(annotate(clip(folder / "mended.mp4", "collins")).failures) == 1
    for name in ("deleted", "removed"):
        (folder / f"{name}.mp4").unlink()
    assert annotate(folder).failures == []
