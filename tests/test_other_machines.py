"""What differs elsewhere: the host program, OpenCV's build, the console and the file system."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import vidannot
from tests.clips import cli, clip
from tests.conftest import DEMO
from vidannot.files import write_file
from vidannot.people.edits import Rename

HOST = """
import gc, logging, multiprocessing, os, signal, sys, warnings
import cv2, joblib, sklearn.svm, threadpoolctl, tqdm, PIL.Image, pillow_heif

def state():
    PIL.Image.init()
    return (
        dict(os.environ), os.getcwd(), gc.get_threshold(), gc.get_freeze_count(),
        sys.getswitchinterval(), signal.getsignal(signal.SIGINT), list(logging.root.handlers),
        multiprocessing.get_start_method(allow_none=True), tqdm.tqdm.monitor_interval,
        PIL.Image.MAX_IMAGE_PIXELS, sorted(PIL.Image.OPEN), pillow_heif.options.THUMBNAILS,
        cv2.getNumThreads(), [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
        [name for name in sys.modules if name.startswith("openvino")],
    )

before = state()
import vidannot
from vidannot.people.edits import Rename

demo, album, out = sys.argv[1:]
assert len(vidannot.annotate([demo, album], out, progress=True).people) == 2
vidannot.correct(out, Rename(person="p1", name="Eileen"))
assert vidannot.find(out, photo=f"{album}/hopper.jpg")
assert vidannot.export(out, ["xmp", "eaf"])
vidannot.remove(out, [album])
print([(old, new) for old, new in zip(before, state()) if old != new])
"""


def python(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_host_program_is_left_as_it_was(hybrid, own_album, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    assert python(HOST, DEMO, own_album, tmp_path / "out") == "[]\n"


def test_openvinos_telemetry_is_never_loaded(models):
    code = """
import sys, numpy, pathlib
from vidannot.faces import networks, runtimes
both = networks.Networks(pathlib.Path(sys.argv[1]), runtimes.fastest())
both.embed(numpy.zeros((112, 112, 3), "B"))
print([name for name in sys.modules if "telemetry" in name])
"""
    assert python(code, models) == "[]\n"


@pytest.mark.parametrize(
    ("stand_in", "fault"),
    [
        ("import cv2; del cv2.CascadeClassifier", "lacks the face cascades"),
        ("import sys; sys.modules['cv2'] = None", "cannot be loaded"),
        ("import sys, types; sys.modules['cv2'] = types.ModuleType('cv2')", "cannot be loaded"),
    ],
)
def test_a_replaced_opencv_says_how_to_mend_it(tmp_path, monkeypatch, stand_in, fault):
    (tmp_path / "sitecustomize.py").write_text(stand_in)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done = cli("annotate", DEMO, "-o", tmp_path / "out", "--method", "classic")
    cause, uninstall, install = done.stderr.splitlines()
    assert (done.returncode, fault in cause) == (1, True)
    assert uninstall.startswith("  pip uninstall -y opencv-")
    assert install == '  pip install "opencv-python-headless<5"'


def test_one_job_starts_no_thread_to_decode_or_to_follow_faces(tmp_path):
    code = """
import sys, pathlib, psutil, cv2
from vidannot.scan.analysers import ANALYSERS
from vidannot.scan.decoding import scan_video
from vidannot.settings import METHODS
cv2.setNumThreads(1)
before, counts = psutil.Process().num_threads(), set()
analysers = [analyser(METHODS["classic"].scan, None) for analyser in ANALYSERS]
analysers = [each for each in analysers if each.name != "text"]
count = lambda _: counts.add(psutil.Process().num_threads() - before)
scan_video(pathlib.Path(sys.argv[1]), analysers, cores=1, progress=count)
print(counts)
"""
    assert python(code, clip(tmp_path / "a.mp4", "collins", "hopper", seconds=4)) == "{0}\n"


def test_json_survives_any_console(demo_output, monkeypatch):
    vidannot.correct(demo_output, Rename(person="p1", name="李 Zoë"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    people = json.loads(cli("people", demo_output, "list", "--json").stdout)["people"]
    assert "李 Zoë" in [person["name"] for person in people]
    assert "? Zoë" in cli("people", demo_output, encoding="cp1252").stdout


def test_a_file_that_a_reader_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    replace, refusals = os.replace, [PermissionError(13, "Access is denied")] * 2

    def as_on_windows(path, target):
        if refusals:
            raise refusals.pop()
        replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_file(tmp_path / "a.csv", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_version_and_completion(monkeypatch):
    assert cli("--version").stdout == f"vidannot {vidannot.__version__}\n"
    monkeypatch.setenv("_VIDANNOT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "vidannot ann")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert cli().stdout.split() == ["annotate"]


def test_debug_shows_the_traceback_even_from_a_worker(tmp_path):
    (tmp_path / "a.mp4").write_text("no video")
    words = ["annotate", tmp_path / "a.mp4", "-o", tmp_path / "out", "--method", "classic"]
    assert cli(*words).stderr.count("\n") == 1
    for debugged in (["--debug", *words], [*words, "--debug"]):
        assert "in open_container" in cli(*debugged).stderr
