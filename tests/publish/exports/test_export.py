"""Keeping `exports/` in step with the results."""

import subprocess
import sys
from functools import partial
from typing import get_args

import pytest

from tests.publish.exports.samples import (
    ADA,
    BOB,
    album,
    collection,
    export,
    person,
    save_photo,
    video,
)
from vidannot.config import Format
from vidannot.errors import UsageError
from vidannot.publish.exports import exporter
from vidannot.publish.manifest import Manifest, Output

PER_VIDEO = ["vtt", "eaf", "otio", "edl"]


def listing(root):
    folder = root / "out" / "exports"
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_removed_input_loses_its_files_and_the_users_stay(tmp_path):
    film, other = video([0, 5], [[ADA]]), video([0, 5], [[BOB]], id="other")
    export(collection(tmp_path, film, other), PER_VIDEO)
    (tmp_path / "out/exports/vtt/mine.vtt").write_text("WEBVTT")
    (tmp_path / "out/exports/eaf/other.eaf").write_text("an afternoon of glosses")

    paths = export(collection(tmp_path, film), PER_VIDEO)
    assert paths == [tmp_path / f"out/exports/{name}/film.{name}" for name in PER_VIDEO]
    ours = [f"{name}/film.{name}" for name in PER_VIDEO]
    assert listing(tmp_path) == sorted([*ours, "eaf/other.eaf", "vtt/mine.vtt"])


@pytest.mark.parametrize("name", [name for name in get_args(Format) if name != "site"])
def test_the_contract_of_an_export(tmp_path, name):
    """It shows the names, follows a change, is repeatable, and leaves nothing of what is gone."""
    save_photo(tmp_path / "album/a.jpg")

    def text(someone):
        inputs = video([0, 5], [[someone]]), album({"a.jpg": [(someone, (0.1, 0.1, 0.2, 0.2))]})
        paths = export(collection(tmp_path, *inputs), [name])
        assert all(path.suffix == f".{name}" for path in paths)
        return b"".join(path.read_bytes() for path in paths)

    first, renamed = text(ADA), text(person(1, "Eve"))
    assert (b"Ada" in first, b"Ada" in renamed, b"Eve" in renamed) == (True, False, True)
    assert text(ADA) == first
    both = collection(tmp_path, video([0, 5, 9], [[ADA], [BOB]]))
    if exporter(name).BY_PERSON:
        [alone] = export(both, [name], "p1")
        assert (b"Ada" in alone.read_bytes(), b"Bob" in alone.read_bytes()) == (True, False)
    export(collection(tmp_path), [name])
    assert not any(b"Ada" in path.read_bytes() for path in tmp_path.rglob(f"*.{name}"))


def test_an_edited_file_is_set_aside_when_a_new_version_is_due(tmp_path, caplog):
    [path] = export(collection(tmp_path, video([0, 5], [[ADA]])), ["eaf"])
    for work, someone in ("Monday", BOB), ("Tuesday", ADA):
        path.write_text(work)
        export(collection(tmp_path, video([0, 5], [[someone]])), ["eaf"])
    assert "Ada" in path.read_text()
    assert [p.read_text() for p in sorted(path.parent.glob("*edited*"))] == ["Monday", "Tuesday"]
    assert "film.edited-2.eaf" in caplog.text


def test_a_persons_timeline_follows_corrections(tmp_path):
    def after(someone):
        export(collection(tmp_path, video([0, 5], [[someone]])), ["otio", "edl"], person="p1")
        return listing(tmp_path)

    assert after(person(1)) == ["p1.edl", "p1.otio"]
    assert after(ADA) == ["p1-Ada.edl", "p1-Ada.otio"]
    assert after(BOB) == []


def test_only_stale_or_missing_files_are_made(tmp_path):
    made = []

    def update(**bases):
        made.clear()
        make = lambda name: made.append(name) or bases[name]  # noqa: E731
        Manifest(tmp_path).update(Output(n, partial(make, n), (b,)) for n, b in bases.items())

    update(changed="1", missing="1", same="1")
    (tmp_path / "missing").unlink()
    update(changed="2", missing="1", same="1")
    assert made == ["changed", "missing"]


def test_equal_results_touch_no_file_even_without_the_record(tmp_path):
    everything = collection(tmp_path, video([0, 5], [[ADA, BOB]]))
    before = {path: path.stat().st_ino for path in export(everything, ["csv", *PER_VIDEO])}
    (tmp_path / "out/.vidannot/published.json").write_text("{")
    assert {path: path.stat().st_ino for path in export(everything, ["csv", *PER_VIDEO])} == before
    assert len(listing(tmp_path)) == len(before)


@pytest.mark.parametrize(
    ("name", "package", "modules"),
    [("eaf", "pympi", []), ("xmp", "lxml", ["regions", "sidecars"])],
)
def test_a_missing_extra_gives_the_install_line(monkeypatch, name, package, modules):
    monkeypatch.setitem(sys.modules, package, None)
    for loaded in [name, *modules]:
        monkeypatch.delitem(sys.modules, f"vidannot.publish.exports.{loaded}", raising=False)
    with pytest.raises(UsageError, match=rf'{name} export .* pip install "\.\[editors\]"'):
        exporter(name)


def test_tables_subtitles_and_timelines_need_no_extra():
    script = """
import sys
sys.modules.update(pympi=None, lxml=None)
from vidannot.publish.exports import exporter
list(map(exporter, ["csv", "vtt", "edl", "otio"]))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
