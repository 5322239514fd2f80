"""Getting the models, and running them."""

import hashlib
import random
import socket
import ssl
import threading

import cv2
import numpy as np
import pytest
import trustme

import vidannot
from examples.make_demo import view
from tests.clips import cli, clip
from tests.conftest import DEMO
from tests.sources.fake_archive import FakeArchive, Reply
from vidannot.errors import ModelError
from vidannot.faces import hub as fetching
from vidannot.faces import models as model_files
from vidannot.faces import runtimes
from vidannot.faces.detection import Detection, detect
from vidannot.faces.finder import FaceFinder
from vidannot.faces.model_files import MODELS, YUNET, ModelFile
from vidannot.faces.models import find_models

FILES = {name: random.Random(name).randbytes(100_000) for name in ("YUNET", "SFACE")}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    monkeypatch.setattr(model_files, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(
        fetching, "PATIENCE", fetching.PATIENCE.model_copy(update={"retry_wait": 0.01})
    )
    small = [ModelFile("maker", n, len(d), hashlib.sha256(d).hexdigest()) for n, d in FILES.items()]
    monkeypatch.setattr(model_files, "MODELS", small)
    with FakeArchive() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        server.files |= {f"/maker/resolve/main/{name}": data for name, data in FILES.items()}
        yield server


def fetched():
    return {path.name: path.read_bytes() for path in find_models(None).glob("[!.]*")}


def test_models_are_fetched_once_and_again_if_damaged(hub):
    folder = find_models(None)
    assert (fetched(), len(hub.requests)) == (FILES, 2)
    (folder / "SFACE").write_bytes(b"damaged")
    assert (fetched(), len(hub.requests)) == (FILES, 3)


def test_a_wrong_download_is_not_kept(hub, tmp_path):
    hub.files["/maker/resolve/main/YUNET"] = b"other" * 100
    with pytest.raises(ModelError, match="SHA-256"):
        find_models(None)
    assert not list(tmp_path.rglob("YUNET*"))


@pytest.mark.parametrize("seed", range(5))
def test_a_flaky_link_ends_in_the_models(hub, seed):
    chance = random.Random(seed)
    faults = [Reply(status=503), Reply(status=429), {"cut": 0}, {"cut": 9000}, Reply(b"portal")]
    for name in FILES:
        hub.fail(f"/maker/resolve/main/{name}", *chance.sample(faults, 5), *[{"cut": 5000}] * 12)
    assert fetched() == FILES


def test_a_slow_hub_is_not_taken_for_none(hub, monkeypatch):
    monkeypatch.setattr(fetching, "OFFLINE_SECONDS", 1)
    hub.fail("/maker", {"delay": 2})
    assert fetched() == FILES


def test_a_refused_connection_is_given_up_though_retries_are_left(hub, monkeypatch):
    monkeypatch.setattr(fetching, "PATIENCE", fetching.PATIENCE.model_copy(update={"retries": 99}))
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    with pytest.raises(ModelError, match=r"\(no connection\)"):
        find_models(None)


def test_a_name_look_up_that_hangs_is_given_up(hub, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: released.wait(30) and [])
    monkeypatch.setattr(fetching, "OFFLINE_SECONDS", 0.2)
    with pytest.raises(ModelError, match=r"\(no connection\)"):
        find_models(None)
    released.set()


def test_a_hub_that_never_answers_is_given_up(hub, monkeypatch):
    monkeypatch.setattr(fetching, "FIRST_BYTE_SECONDS", 0.2)
    hub.fail("/maker", {"delay": 30})
    with pytest.raises(ModelError, match=r"\(no answer\)"):
        find_models(None)


@pytest.mark.parametrize("store", ["system", "certifi", None])
def test_certificates_come_from_the_system_or_from_certifi(hub, monkeypatch, tmp_path, store):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(root := tmp_path / "root.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(root if store == "system" else tmp_path / "none.pem"))
    if store == "certifi":
        monkeypatch.setattr("certifi.where", lambda: str(root))
    with FakeArchive(tls=tls) as server:
        server.files = hub.files
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        if store:
            assert fetched() == FILES
        else:
            with pytest.raises(ModelError, match="certificate is not trusted"):
                find_models(None)


def test_the_models_command_prepares_an_offline_machine(models, tmp_path, monkeypatch):
    with FakeArchive() as server:
        for model in MODELS:
            path = f"/{model.repository}/resolve/main/{model.name}"
            server.files[path] = (models / model.name).read_bytes()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        listed = cli("models", tmp_path / "usb").stdout
    assert listed.splitlines() == [str(tmp_path / "usb" / model.name) for model in MODELS]
    monkeypatch.setenv("VIDANNOT_MODELS", str(tmp_path / "usb"))
    assert cli("models").stdout == listed
    (tmp_path / "usb" / YUNET.name).write_bytes(b"damaged")
    refused = cli("models")
    assert (refused.returncode, "fails its SHA-256 check" in refused.stderr) == (1, True)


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
    found = FaceFinder("yunet", models, runtimes.opencv).in_frame(pixels)
    ours = [[*face.box, *face.landmarks.ravel()] for face in found]
    assert np.array(ours) == pytest.approx(rows[rows[:, 0].argsort(), :14], abs=0.1)


@pytest.mark.parametrize("size", [(64, 100), (256, 288), (700, 450)])
def test_both_runtimes_see_the_same_faces(models, size):
    if runtimes.fastest() is runtimes.opencv:
        pytest.skip("OpenVINO is not installed")
    pixels = np.hstack([view(name, size) for name in ("collins", "hopper")])
    finders = [FaceFinder("yunet", models, each) for each in (runtimes.opencv, runtimes.openvino)]
    slow, fast = (finder.observe(pixels, finder.in_photo(pixels)) for finder in finders)
    assert len(slow) == len(fast) == 2
    for one, other in zip(slow, fast, strict=True):
        assert one.box == pytest.approx(other.box, abs=0.02)  # OpenVINO may compute in 16 bits.
        assert one.embedding @ other.embedding > 0.97


def test_the_demo_without_openvino(hybrid, tmp_path, monkeypatch):
    (tmp_path / "openvino.py").write_text("open(__file__ + '.tried', 'w'); raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done = cli("annotate", DEMO, "-o", tmp_path / "out")
    assert (done.stdout[:17], "with hybrid" in done.stdout) == ("2 people, 6 shots", True)
    assert (tmp_path / "openvino.py.tried").exists()


def test_too_many_faces_are_refused():
    crowd = [Detection(np.array([n, 0, 1, 1], "f"), 1) for n in range(1001)]
    with pytest.raises(vidannot.VidannotError, match="limit of 1,000"):
        detect(lambda _: crowd, view("rocket"), 640)
