import os

import pytest

from tests.clips import cli
from vidannot.config import Config
from vidannot.sources.listing import list_inputs


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (
        "in [1]/A.MP4", "in [1]/sub/b.mkv", "in [1]/sub/c.JPG", "in [1]/d.heic", "in [1]/._A.MP4",
        "in [1]/Thumbs.db", "in [1]/@eaDir/thumb.jpg", "in [1]/out/.vidannot/x",
        "in [1]/out/inputs/k.jpg",
    ):  # fmt: skip
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path / "in [1]"


def listed(*inputs):
    listing = list_inputs(Config(inputs=list(inputs)))
    requests, failures = listing.requests, [fault.failure for fault in listing.faults]
    names = [request.name_of(file) for request in requests for file in request.files]
    return names + [f"{failure.source}: {failure.cause}" for failure in failures]


def test_a_folder_gives_its_media_and_no_clutter(tree):
    (tree / "sub/loop").symlink_to(tree)
    (tree / "sub/up").symlink_to(tree.parent)
    assert listed("in [1]") == [
        "in [1]/A.MP4",
        "in [1]/sub/b.mkv",
        "in [1]/d.heic",
        "in [1]/sub/c.JPG",
    ]


def test_globs_lists_and_limits(tree):
    assert listed("in [1]/**/*.mkv", "in [1]/out/**/*.jpg") == [
        "b.mkv",
        "*.jpg: no video or photo matches",
    ]
    (tree / "list.txt").write_bytes(
        '\ufeff# Tapes\r\n"sub\\b.mkv"\r\n\r\n a.mp4 \r\ngone.mp4\r\n'.encode()
    )
    assert listed("in [1]/list.txt") == ["b.mkv", "A.MP4", "gone.mp4: no such file or folder"]
    assert listed({"source": "in [1]", "limit": 1}) == ["in [1]/A.MP4"]
    assert "Windows drive" in listed("C:\\Videos\\a.mp4")[0]


def test_a_name_that_is_not_utf8(tree):
    (tree / os.fsdecode(b"caf\xe9.mp4")).touch()
    assert "in [1]/caf\ufffd.mp4" in listed("in [1]")


def test_accents_in_a_list_under_an_ascii_locale(tree):
    (tree / "Zoë.mp4").touch()
    (tree / "list.txt").write_text("Zoë.mp4", "utf-8")
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = cli("annotate", tree / "list.txt", "--dry-run", env=bare)
    assert (done.returncode, done.stderr) == (0, "")
