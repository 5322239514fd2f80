import socket
from threading import Thread

import pytest

from tests.publish.report import chromium, samples
from tests.publish.report.samples import write_report
from vidannot.results import Failure
from vidannot.review.server import make_server


@pytest.fixture(scope="package")
def browser():
    if not chromium.PROGRAM:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)  # Patience for a busy machine.
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def page(browser):
    """A tab. Its test fails if a script does, or if a page asks for anything off this machine."""
    faults = []
    local = ("file:", "blob:", "data:", "http://127.0.0.1:")
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return samples.write_clip(tmp_path_factory.mktemp("private") / "my #1 clip.webm", seconds=10)


@pytest.fixture(scope="session")
def report(tmp_path_factory, clip):
    """The folder of a report with a video and an album, moved since it was written."""
    folder = tmp_path_factory.mktemp("written") / "out"
    cast = [["p1"], ["p1", "p2"], [], ["p3", None], ["p1"]]
    collection = samples.collection(
        folder,
        [samples.video("film #1", cast, title=samples.AWKWARD, notes=["Used classic instead."])],
        [samples.album("album", [["p2"], ["p1", None], ["p2", "p3"]])],
        names={"p2": samples.AWKWARD},
        locations={"film #1": clip},
        failures=[Failure(source="broken.mp4", cause=f"{clip.parent}/broken.mp4 has no picture")],
        notes=["One correction matches no face."],
    )
    samples.write_files(collection)
    exports = ["exports/shots.csv", "exports/vtt/film #1.vtt"]
    for name in exports:
        (folder / name).parent.mkdir()
        (folder / name).touch()
    write_report(collection, exports)
    return folder.rename(tmp_path_factory.mktemp("moved") / "elsewhere")


@pytest.fixture
def server(demo_output):
    """The link to a review server for `demo_output`."""
    running = make_server(demo_output, "secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=running.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token=secret"
        running.should_exit = True
        thread.join()
