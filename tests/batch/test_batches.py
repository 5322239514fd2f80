"""Unattended runs: order, reuse, bad inputs, interruptions, links and a cluster."""

import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import chdir, contextmanager, suppress

import cv2
import psutil
import pytest
import trustme

import vidannot
from examples.make_demo import view
from tests.clips import COMMAND, cast, cli, clip, long_clip, results, wait_until
from tests.sources.fake_archive import FakeArchive
from vidannot.batch.pool import Pool
from vidannot.batch.tasks import Job
from vidannot.config import Config
from vidannot.errors import UsageError
from vidannot.scan.analysers.shots import Shots
from vidannot.store.database import open_store

resource = pytest.importorskip("resource", reason="these tests use POSIX signals and limits")
pytestmark = pytest.mark.usefixtures("hybrid")


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch") / "clips"
    for number in range(6):
        clip(
            folder / f"{number}.mp4",
            *["collins", "hopper", "rocket"][number % 2 :],
            zoom=1 + number / 20,
            seconds=2,
        )
    return folder


@pytest.fixture(scope="module")
def undisturbed(clips, models):
    return results(
        vidannot.annotate(clips, clips.parent / "out", config=Config(models=models)).folder
    )


def start(*words):
    return psutil.Popen(
        [*COMMAND, *map(str, words)], stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def running(processes):
    with suppress(psutil.NoSuchProcess):
        return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    return running(processes)


def test_order_and_jobs_change_nothing(clips, tmp_path):
    files = sorted(clips.iterdir())
    first = vidannot.annotate(files, tmp_path / "a", jobs=1)
    second = vidannot.annotate(files[::-1], tmp_path / "b", jobs=3)
    assert len(first.people) == 2
    assert results(first.folder) == results(second.folder)


def test_content_is_processed_once_and_namesakes_do_not_collide(clips, tmp_path):
    for folder, source in {"a": "0.mp4", "b": "1.mp4", "c": "0.mp4"}.items():
        (tmp_path / folder).mkdir()
        shutil.copy(clips / source, tmp_path / folder / "film.mp4")
    found = vidannot.annotate(sorted(tmp_path.glob("*/film.mp4")), tmp_path / "out")
    assert sorted(len(video.shots) for video in found.videos) == [2, 3]


def test_a_rerun_redoes_only_what_changed(tmp_path, monkeypatch):
    out, video = tmp_path / "out", clip(tmp_path / "a.mp4", "collins", "rocket", "collins")
    vidannot.annotate(video, out)
    strict = vidannot.annotate(
        video, out, config=Config(identify={"video_threshold": 1e-6, "threshold": 1e-6})
    )
    assert (len(strict.people), strict.run.inputs[0].scanned) == (2, False)
    assert len(vidannot.annotate(video, out).people) == 2
    edited = vidannot.annotate(clip(video, "rocket"), out)
    assert ([cast(v) for v in edited.videos if not v.missing], edited.run.inputs[0].scanned) == (
        [[[]]],
        True,
    )
    vidannot.remove(out, missing=True)
    assert len(list(out.glob("inputs/*/*/*.jpg"))) == 1


def test_an_entrys_range_title_and_scan_settings(clips, tmp_path):
    entry = {
        "source": str(clips / "0.mp4"),
        "title": "Part",
        "start": 1,
        "end": 3,
        "scan": {"sample_rate": 4},
    }
    [video] = vidannot.annotate(output=tmp_path, config=Config(inputs=[entry])).videos
    assert (video.title, [(s.start, s.end) for s in video.shots]) == ("Part", [(1, 2), (2, 3)])
    assert len(video.tracks[0].boxes) == 6  # Four samples, and a frame at each end.
    [wider] = vidannot.annotate(output=tmp_path, config=Config(inputs=[entry | {"end": 5}])).videos
    assert len(wider.shots) == 3


def test_an_absent_input_outlives_a_change_of_method(tmp_path):
    files = [clip(tmp_path / f"{name}.mp4", name) for name in ("collins", "hopper")]
    vidannot.annotate(files, tmp_path / "out")
    files[0].unlink()
    found = vidannot.annotate(files[1], tmp_path / "out", method="classic")
    assert [(v.method, cast(v)) for v in found.videos] == [
        ("hybrid", [["p1"]]),
        ("classic", [["p2"]]),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file or folder"),
        (b"", "the file is empty"),
        (b"text" * 99, "not a video, or too damaged to open"),
    ],
)
def test_one_bad_file_gets_one_line(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    done = cli("annotate", tmp_path / "a.mp4", "-o", tmp_path / "out")
    assert (done.returncode, done.stdout, done.stderr) == (1, "", f"error: a.mp4: {cause}\n")


def test_exit_codes_and_the_run_record(clips, tmp_path):
    good = cli("annotate", clips / "0.mp4", "-o", tmp_path)
    assert (good.returncode, good.stderr) == (0, "")
    assert good.stdout.startswith("2 people, 3 shots in 1 video.")
    assert cli("annotate", clips / "0.mp4", "gone.mp4", "-o", tmp_path).returncode == 3
    record = json.loads((tmp_path / "run.json").read_text())
    assert (record["status"], record["failures"][0]["source"]) == ("partial", "gone.mp4")
    assert "gone.mp4" in (tmp_path / "index.html").read_text("utf-8")
    assert cli("annotate", clips, "--method", "best").returncode == 2


def test_help_imports_nothing_heavy():
    code = "import sys, vidannot.cli; print({'numpy', 'pydantic', 'av', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_hang_costs_only_its_own_file(clips, tmp_path):
    class Hangs(Shots):
        def take_photo(self, photo):
            time.sleep(600)

    cv2.imwrite(str(tmp_path / "hangs.jpg"), view("rocket"))
    jobs = [Job(tmp_path / "hangs.jpg", None, analysers=(Hangs,))]
    jobs += [Job(clips / name, (0, None), analysers=(Shots,)) for name in ("0.mp4", "1.mp4")]
    with Pool(Config(stall_seconds=3), 3) as pool:
        outcomes = {outcome.job.source.name: outcome for outcome in pool.run("", jobs)}
    assert "hung for 3 s" in outcomes.pop("hangs.jpg").error
    assert {name: len(each.analyses["shots"].record.shots) for name, each in outcomes.items()} == {
        "0.mp4": 3,
        "1.mp4": 2,
    }


def test_a_crashed_worker_costs_nothing(clips, undisturbed, tmp_path):
    process = start("annotate", clips, "-o", tmp_path)
    wait_until(process.children)[0].kill()
    assert (process.wait(), results(tmp_path)) == (0, undisturbed)


@pytest.mark.parametrize("delay", [0, 0.5])
def test_ctrl_c_is_quiet_and_leaves_no_worker(clips, tmp_path, delay):
    process = start("annotate", clips, "-o", tmp_path, "--method", "classic")
    workers = wait_until(process.children)
    time.sleep(delay)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=30)[1].strip(), process.returncode) == ("", 130)
    wait_until(lambda: not running(workers))


@pytest.mark.parametrize("seed", range(3))
def test_kills_at_random_points_change_nothing(clips, undisturbed, tmp_path, seed):
    chance = random.Random(seed)
    # Waiting for each phase's first file spreads the kills over all of them, on any machine.
    for sign in (".vidannot/store.sqlite", "inputs", "exports"):
        process = start("annotate", clips, "-o", tmp_path)
        wait_until((tmp_path / sign).exists)
        time.sleep(chance.uniform(0, 1.5 if "store" in sign else 0.02))
        children = process.children()
        process.kill()
        wait_until(lambda: not running([process, *children]))  # noqa: B023
    assert results(vidannot.annotate(clips, tmp_path).folder) == undisturbed


def test_a_full_disk_is_one_line_and_the_next_run_finishes(clips, undisturbed, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    full = cli("annotate", clips, "-o", tmp_path, preexec_fn=small_disk)
    assert (full.returncode, full.stderr.count("\n")) == (1, 1)
    assert "store.sqlite" in full.stderr
    assert results(vidannot.annotate(clips, tmp_path).folder) == undisturbed


def test_a_second_run_is_turned_away(clips, tmp_path):
    with open_store(tmp_path, create=True):
        second = cli("annotate", clips, "-o", tmp_path)
    assert (second.returncode, "another vidannot is using" in second.stderr) == (1, True)


@pytest.fixture
def archive(clips):
    with FakeArchive() as server:
        server.add_collection("news")
        for path in sorted(clips.iterdir()):
            server.add_item(
                f"film{path.stem}",
                {path.name: path.read_bytes()},
                collection="news",
                title=f"Film {path.stem}",
            )
        yield server


def link_config(archive, **more):
    downloads = {"archive_url": archive.url, "retry_wait": 0} | more.pop("downloads", {})
    return Config(
        inputs=[f"{archive.url}/details/{name}" for name in ("news", "gone")],
        downloads=downloads,
        **more,
    )


@pytest.mark.parametrize("ahead", [0, 2])
def test_links_are_fetched_scanned_deleted_and_remembered(archive, tmp_path, ahead):
    config = link_config(archive, downloads={"keep": False, "ahead": ahead})
    found = vidannot.annotate(output=tmp_path, config=config)
    assert [video.origin.title for video in found.videos] == [f"Film {n}" for n in range(6)]
    assert (len(found.people), len(found.failures), list(tmp_path.rglob("*.mp4"))) == (2, 1, [])
    before, downloads = results(tmp_path), len(archive.asked("/storage"))
    vidannot.annotate(output=tmp_path, config=config)
    assert (results(tmp_path), len(archive.asked("/storage"))) == (before, downloads)


def test_a_dry_run_lists_and_writes_nothing(archive, tmp_path):
    (tmp_path / "c.yaml").write_text(link_config(archive).model_dump_json(exclude_unset=True))
    done = cli("run", "c.yaml", "--dry-run", cwd=tmp_path)
    assert (done.returncode, done.stdout.count("fetch ")) == (3, 6)
    assert (archive.asked("/storage"), len(list(tmp_path.iterdir()))) == ([], 1)


@contextmanager
def cluster(folder):
    """A scheduler and two workers that speak TLS, with `ca.pem` and `node.pem` in the folder."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        folder / "node.pem"
    )
    tls = ["--tls-ca-file", "ca.pem", "--tls-cert", "node.pem"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, local = (
        f"tls://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    commands = [
        ["scheduler", "--port", str(port), "--protocol", "tls"],
        *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2,
    ]
    processes = [
        psutil.Popen(
            [sys.executable, "-m", "dask", *words, *local, *tls],
            cwd=folder,
            stderr=subprocess.DEVNULL,
        )
        for words in commands
    ]
    try:
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_tls_cluster_gives_the_local_result_though_a_worker_is_killed(archive, album, tmp_path):
    def config(**more):
        linked = link_config(archive, **more)
        return Config(**linked.model_dump(exclude_unset=True) | {"inputs": [*linked.inputs, album]})

    long = {"long.mp4": long_clip(tmp_path / "long.mp4").read_bytes()}
    archive.add_item("long", long, collection="news")
    tls = {"ca": "ca.pem", "cert": "node.pem"}
    local = vidannot.annotate(output=tmp_path / "local", config=config())
    with cluster(tmp_path) as (address, workers):
        for bad in (
            config(scheduler=address),
            config(scheduler=address.replace("tls", "tcp"), tls=tls),
        ):
            with chdir(tmp_path), pytest.raises(UsageError, match="needs `tls`"):
                vidannot.annotate(output=tmp_path / "refused", config=bad)
        far = config(scheduler=address, tls=tls)
        (tmp_path / "c.yaml").write_text(far.model_dump_json(exclude_unset=True))
        before = len(archive.asked("/storage"))
        process = start("run", tmp_path / "c.yaml", "-o", tmp_path / "far")
        wait_until(lambda: len(archive.asked("/storage")) >= before + 3 or process.poll())
        workers[0].kill()
        errors = process.communicate(timeout=120)[1]  # Dask may add that it lost a worker.
        assert (errors.count("/details/gone"), process.returncode) == (1, 3), errors
        assert "Traceback" not in errors
    assert results(tmp_path / "far") == results(local.folder)
    assert not list((tmp_path / "far").rglob("*.mp4"))
