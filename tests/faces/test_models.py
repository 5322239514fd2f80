import hashlib
import subprocess
import sys

import cv2
import numpy as np
import pytest

import vidannot
from examples.make_demo import view
from tests.clips import cli, clip
from tests.sources.fake_archive import FakeArchive
from vidannot.errors import ModelError
from vidannot.faces import models as model_files
from vidannot.faces.detection import Detection, detect
from vidannot.faces.finder import FaceFinder
from vidannot.faces.models import YUNET, ModelFile, find_models


@pytest.fixture
def hub(monkeypatch, tmp_path):
    monkeypatch.setattr(model_files, "cache_folder", lambda: tmp_path / "cache")
    with FakeArchive() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        for name in ("YUNET", "SFACE"):
            data = server.files[f"/maker/resolve/main/{name}"] = name.encode() * 100
            model = ModelFile("maker", name, len(data), hashlib.sha256(data).hexdigest())
            monkeypatch.setattr(model_files, name, model)
        yield server


def test_models_are_fetched_once_and_again_if_damaged(hub):
    folder = find_models(None)
    assert find_models(None) == folder
    assert len(hub.requests) == 2
    (folder / "SFACE").write_bytes(b"damaged")
    assert (find_models(None) / "SFACE").read_bytes() == b"SFACE" * 100


def test_a_wrong_download_is_not_kept(hub, tmp_path):
    hub.files["/maker/resolve/main/YUNET"] = b"other" * 100
    with pytest.raises(ModelError, match="SHA-256"):
        find_models(None)
    assert not list(tmp_path.rglob("YUNET"))


def test_a_named_folder_is_never_passed_over(hub, tmp_path):
    with pytest.raises(ModelError, match="YUNET is missing"):
        vidannot.annotate("a.mp4", tmp_path / "out", config=vidannot.Config(models=tmp_path))
    assert not hub.requests


def test_without_models_the_default_is_classic_and_says_so(hub, tmp_path, caplog):
    hub.files.clear()
    found = vidannot.annotate(clip(tmp_path / "a.mp4", "collins"), tmp_path / "out")
    [note] = caplog.messages
    assert "VIDANNOT_MODELS" in note
    assert (found.videos[0].method, found.videos[0].notes) == ("classic", [note])
    assert "VIDANNOT_MODELS" in found.report.read_text("utf-8")
    with pytest.raises(ModelError, match="method hybrid cannot run"):
        vidannot.annotate(tmp_path / "a.mp4", tmp_path / "out", method="hybrid")


def test_the_terminal_says_it_once(tmp_path):
    done = cli("annotate", clip(tmp_path / "a.mp4", "collins"), "-o", tmp_path / "out")
    [line] = done.stderr.splitlines()
    assert (done.returncode, "`classic`" in line) == (0, True)


def test_a_hybrid_folder_does_not_fall_back(tmp_path, models, monkeypatch):
    monkeypatch.setenv("VIDANNOT_MODELS", str(models))
    vidannot.annotate(clip(tmp_path / "a.mp4", "collins"), tmp_path / "out")
    monkeypatch.delenv("VIDANNOT_MODELS")
    monkeypatch.setattr(model_files, "cache_folder", lambda: tmp_path / "cache")
    with pytest.raises(ModelError, match="method hybrid cannot run"):
        vidannot.annotate(tmp_path / "a.mp4", tmp_path / "out")


def test_detections_agree_with_opencvs_own_decoding_of_yunet(models):
    pixels = np.hstack([view(name, (256, 288)) for name in ("collins", "hopper")])
    _, rows = cv2.FaceDetectorYN.create(str(models / YUNET.name), "", (512, 288)).detect(pixels)
    found = FaceFinder("yunet", models).in_frame(pixels)
    ours = [[*face.box, *face.landmarks.ravel()] for face in found]
    assert np.array(ours) == pytest.approx(rows[rows[:, 0].argsort(), :14], abs=3)


def test_openvinos_telemetry_is_never_loaded():
    code = (
        "import sys, vidannot.faces.networks; print([m for m in sys.modules if 'telemetry' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_too_many_faces_are_refused():
    crowd = [Detection(np.array([n, 0, 1, 1], "f"), 1) for n in range(1001)]
    with pytest.raises(vidannot.VidannotError, match="limit of 1,000"):
        detect(lambda _: crowd, view("rocket"), 640)
