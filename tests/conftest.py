"""Shared clips and output folders. No test touches the network or the user's own cache."""

import os
import shutil
from contextlib import nullcontext
from pathlib import Path

import cv2
import pytest

import vidannot
from examples.make_demo import view
from tests.text.news import news_clip, with_lines
from vidannot.batch import pool, processes
from vidannot.faces.model_files import SFACE, YUNET
from vidannot.paths import cache_folder

WITH_OWN_WORKERS = ("test_batches", "test_models", "test_other_machines")
DEMO = Path(__file__).parent.parent / "examples" / "demo.mp4"
# Kept in the environment, because parallel test workers start after the settings below.
MODELS = Path(
    os.environ.setdefault(
        "VIDANNOT_TEST_MODELS", os.environ.get("VIDANNOT_MODELS") or str(cache_folder() / "models")
    )
).absolute()
os.environ.pop("VIDANNOT_MODELS", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle threads would spin, and starve parallel tests.
os.environ["HF_ENDPOINT"] = "http://127.0.0.1:9"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("VIDANNOT_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def warm_workers(private_cache):
    with processes.local_workers(2) as executor:
        yield executor


@pytest.fixture(autouse=True)
def reused_workers(request, monkeypatch):
    """Starting workers takes longer than most tests, so those that are not about them share two."""
    if request.module.__name__.rpartition(".")[2] not in WITH_OWN_WORKERS:
        monkeypatch.setattr(
            pool, "local_workers", lambda _: nullcontext(request.getfixturevalue("warm_workers"))
        )


@pytest.fixture(scope="session")
def models():
    if not all((MODELS / model.name).exists() for model in (YUNET, SFACE)):
        pytest.skip("the face models are absent; name their folder in VIDANNOT_MODELS")
    return MODELS


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    """Three photos: Collins, Hopper, and both."""
    folder = tmp_path_factory.mktemp("photos") / "album"
    folder.mkdir()
    collins, hopper = (view(name, (320, 360)) for name in ("collins", "hopper"))
    both = cv2.hconcat([collins, hopper])
    for name, pixels in {"collins": collins, "hopper": hopper, "both": both}.items():
        cv2.imwrite(str(folder / f"{name}.jpg"), pixels)
    return folder


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory, album):
    folder = tmp_path_factory.mktemp("demo") / "out"
    vidannot.annotate([DEMO, album], folder, method="classic")
    return folder


@pytest.fixture
def demo_output(demo_original, tmp_path):
    """A fresh copy of an output folder that holds the demo clip and `album`."""
    return Path(shutil.copytree(demo_original, tmp_path / "out", symlinks=True))


@pytest.fixture
def hybrid(models, monkeypatch):
    """Makes `hybrid` the default method, as it is for users."""
    monkeypatch.setenv("VIDANNOT_MODELS", str(models))


@pytest.fixture(scope="session")
def hybrid_original(tmp_path_factory, models, album):
    folder = tmp_path_factory.mktemp("hybrid") / "out"
    vidannot.annotate([DEMO, album], folder, config=vidannot.Config(models=models))
    return folder


@pytest.fixture
def out(hybrid_original, hybrid, tmp_path):
    """Like `demo_output`, with `hybrid`. Collins and Hopper are p1 and p2, left to right."""
    return Path(shutil.copytree(hybrid_original, tmp_path / "out", symlinks=True))


@pytest.fixture
def own_album(album, tmp_path):
    """A copy of `album` that a test may change."""
    return Path(shutil.copytree(album, tmp_path / "album"))


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    folder = tmp_path_factory.mktemp("news")
    (folder / "photos").mkdir()
    sign = with_lines(view("rocket"), ["=Launch pad 39A <b>"])
    cv2.imwrite(str(folder / "photos/sign.jpg"), sign)
    return [news_clip(folder / "news.mp4"), folder / "photos"]


@pytest.fixture(scope="session")
def news_original(news, models):
    config = vidannot.Config(models=models, text=True, exports=["eaf"])
    return vidannot.annotate(news, news[0].parent / "out", config=config).folder


@pytest.fixture
def news_output(news_original, hybrid, tmp_path):
    """Collins is p1 and captioned. Hopper is p2, under a headline and a credit."""
    return Path(shutil.copytree(news_original, tmp_path / "out", symlinks=True))
