"""Keeping `exports/` in step with the results."""

import subprocess
import sys

import pytest

from tests.exports.samples import ADA, BOB, collection, person, video
from vidannot.errors import UsageError
from vidannot.exports import check_available, export

PER_VIDEO = ["vtt", "eaf", "otio", "edl"]


def listing(root):
    folder = root / "out" / "exports"
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_removed_input_loses_its_files_and_the_users_stay(tmp_path):
    film, other = video([0, 5], [[ADA]]), video([0, 5], [[BOB]], id="other")
    export(collection(tmp_path, film, other), PER_VIDEO)
    (tmp_path / "out/exports/vtt/mine.vtt").write_text("WEBVTT")
    (tmp_path / "out/exports/eaf/other.eaf").write_text("an afternoon of glosses")

    paths = export(collection(tmp_path, film), PER_VIDEO, changed=[])
    assert paths == [tmp_path / f"out/exports/{name}/film.{name}" for name in PER_VIDEO]
    ours = [f"{name}/film.{name}" for name in PER_VIDEO]
    assert listing(tmp_path) == sorted([*ours, "eaf/other.eaf", "vtt/mine.vtt"])


def test_an_edited_file_is_set_aside_not_overwritten(tmp_path, caplog):
    everything = collection(tmp_path, video([0, 5], [[ADA]]))
    [path] = export(everything, ["eaf"])
    ours = path.read_bytes()
    for work in ("Monday", "Tuesday"):
        path.write_text(work)
        export(everything, ["eaf"])
    assert path.read_bytes() == ours
    assert [p.read_text() for p in sorted(path.parent.glob("*edited*"))] == ["Monday", "Tuesday"]
    assert "film.edited-2.eaf" in caplog.text


def test_a_persons_timeline_follows_corrections(tmp_path):
    def after(someone):
        export(collection(tmp_path, video([0, 5], [[someone]])), ["otio", "edl"], person="p1")
        return listing(tmp_path)

    assert after(person(1)) == ["p1.edl", "p1.otio"]
    assert after(ADA) == ["p1-Ada.edl", "p1-Ada.otio"]
    assert after(BOB) == []


def test_exports_leave_each_other_alone(tmp_path):
    everything = collection(tmp_path, video([0, 5], [[ADA, BOB]]))
    for formats, someone in [(["edl", "vtt"], "p1"), (["edl"], None), (["edl"], "p2")]:
        export(everything, formats, person=someone)
    assert listing(tmp_path) == ["edl/film.edl", "p1-Ada.edl", "p2-Bob.edl", "vtt/film.vtt"]


def test_only_changed_or_missing_inputs_are_written_again(tmp_path):
    def films(someone):
        names = ["changed", "missing", "same"]
        return collection(tmp_path, *(video([0, 5], [[someone]], id=name) for name in names))

    export(films(ADA), ["edl"])[1].unlink()
    paths = export(films(BOB), ["edl"], changed={"changed"})
    assert ["Bob" in path.read_text() for path in paths] == [True, True, False]


def test_equal_results_touch_no_file_even_without_the_record(tmp_path):
    everything = collection(tmp_path, video([0, 5], [[ADA, BOB]]))
    before = {path: path.stat().st_ino for path in export(everything, ["csv", *PER_VIDEO])}
    (tmp_path / "out/.exports/eaf.json").write_text("{")
    (tmp_path / "out/.exports/csv.json").unlink()
    assert {path: path.stat().st_ino for path in export(everything, ["csv", *PER_VIDEO])} == before
    assert len(listing(tmp_path)) == len(before)


def test_a_failed_export_removes_nothing(tmp_path):
    films = [video([0, 5], [[ADA]], id=name) for name in "ab"]
    blocked, later = export(collection(tmp_path, *films), ["vtt"])
    blocked.unlink()
    blocked.mkdir()
    with pytest.raises(OSError, match=r"a\.vtt"):
        export(collection(tmp_path, *films), ["vtt"])
    assert later.is_file()


@pytest.mark.parametrize(
    ("name", "package", "module"),
    [("eaf", "pympi", "eaf"), ("xmp", "lxml", "regions")],
)
def test_a_missing_extra_gives_the_install_line(monkeypatch, name, package, module):
    monkeypatch.setitem(sys.modules, package, None)
    for loaded in {name, module}:
        monkeypatch.delitem(sys.modules, f"vidannot.exports.{loaded}", raising=False)
    with pytest.raises(UsageError, match=rf'{name} export .* pip install "\.\[editors\]"'):
        check_available(["csv", name])


def test_tables_subtitles_and_timelines_need_no_extra():
    script = """
import sys
sys.modules.update(pympi=None, lxml=None)
from vidannot.exports import check_available
check_available(["csv", "vtt", "edl", "otio"])
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
