"""Fetching: the cache, resuming, verifying and retrying."""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from itertools import pairwise

import pytest

from tests.sources.fake_archive import Reply
from tests.sources.listing import cause, changed, video
from vidannot.errors import InputError
from vidannot.sources.cache import discard
from vidannot.sources.links import fetch, list_link
from vidannot.web import session

DATA = random.Random(0).randbytes(200_000)
UNSIZED = {"Content-Length": None}


@pytest.fixture
def remote(server, settings):
    return video(server.add_item("film", {"film.mp4": DATA}, title="Film"), settings)


def ranges(server, prefix="/storage"):
    return [request.headers["Range"] for request in server.asked(prefix)]


def abort(done, total):
    raise BrokenPipeError("stop")  # An OSError, which must not pass for a full disk.


def in_child(remote, settings, code):
    script = f"""
from vidannot.sources.links import DownloadSettings, Remote, fetch
settings = DownloadSettings.model_validate_json({settings.model_dump_json()!r})
remote = Remote.model_validate_json({remote.model_dump_json()!r})
{code}
"""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_a_download_reports_progress_quietly_and_is_cached(server, settings, remote, capfd):
    seen = []
    download = fetch(remote, settings, lambda *report: seen.append(report))
    assert download.path.read_bytes() == DATA
    assert seen == sorted(seen)
    assert seen[0][0] < len(DATA)
    assert seen[-1] == (len(DATA), len(DATA))
    assert fetch(remote, settings) == download
    assert len(server.asked("/storage")) == 1
    assert capfd.readouterr() == ("", "")


def test_discard_leaves_nothing(settings, remote):
    discard(fetch(remote, settings).path)
    assert not list(settings.folder.glob("[!.]*"))


def test_a_cached_file_that_was_cut_is_downloaded_again(settings, remote):
    fetch(remote, settings).path.write_bytes(DATA[:10])
    assert fetch(remote, settings).path.read_bytes() == DATA


def test_a_download_may_break_often_while_it_advances(server, settings, remote):
    server.fail("/storage", *[{"cut": 40_000}] * 4)
    assert fetch(remote, settings).path.read_bytes() == DATA
    assert ranges(server) == [None, *(f"bytes={n * 40_000}-" for n in range(1, 5))]
    assert len(server.asked("/download")) == 5  # The storage host is never remembered.


def test_a_server_that_cannot_resume_starts_over(server, settings, remote):
    server.fail("/storage", {"cut": 40_000}, Reply(DATA))
    assert fetch(remote, settings).path.read_bytes() == DATA


def test_any_mix_of_faults_ends_in_the_right_bytes(server, settings, remote):
    settings = changed(settings, retries=6)
    for seed in range(8):
        rng = random.Random(seed)
        faults = [Reply(status=429), Reply(status=502), Reply(), {"cut": 0}]
        faults += [{"cut": rng.randrange(60_000)}, Reply(DATA, cut=rng.randrange(60_000))]
        server.fail("/storage", *rng.sample(faults, 4))
        download = fetch(remote, settings)
        assert download.path.read_bytes() == DATA
        discard(download.path)


def test_retries_back_off_and_end(server, settings, remote):
    server.fail("/download", *[Reply(status=500)] * 3)
    with pytest.raises(InputError, match=r"server is failing \(HTTP 500\). Try again later"):
        fetch(remote, changed(settings, retry_wait=0.1))
    first, second = (b.time - a.time for a, b in pairwise(server.asked("/download")))
    assert first >= 0.1
    assert second >= 0.2


@pytest.mark.parametrize(("status", "dated"), [(429, False), (503, False), (429, True)])
def test_retry_after_is_honoured(server, settings, remote, status, dated):
    wait = formatdate(time.time() + 2, usegmt=True) if dated else "1"
    earliest = time.time() + 1
    server.fail("/download", Reply(status=status, headers={"Retry-After": wait}))
    assert fetch(remote, settings).path.read_bytes() == DATA
    assert server.asked("/download")[1].time >= earliest


def test_a_long_retry_after_spares_the_host_every_request(server, settings, remote):
    server.fail("/download", Reply(status=429, headers={"Retry-After": "7200"}))
    with pytest.raises(InputError, match=r"rate-limited.*120 minutes"):
        fetch(remote, settings)
    assert "rate-limited" in cause(remote.source, settings)
    assert server.requests[-1].path.startswith("/download")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply(DATA[::-1]), "checksum"),
        (Reply(DATA[:10], headers=UNSIZED), "10 bytes instead of 200000"),
        (Reply(DATA * 2, headers=UNSIZED), "more than the announced 200000 bytes"),
    ],
)
def test_wrong_bytes_are_fetched_once_more_and_never_kept(
    server, settings, remote, reply, expected
):
    server.fail("/storage", reply, reply, reply)
    with pytest.raises(InputError, match=f"damaged.*{expected}"):
        fetch(remote, settings)
    assert not list(settings.folder.glob("*.mp4"))
    assert fetch(remote, settings).path.read_bytes() == DATA


def test_a_file_that_was_replaced_since_its_listing_is_still_fetched(server, settings, remote):
    server.add_item("film", {"film.mp4": b"restored"})
    assert fetch(remote, settings).path.read_bytes() == b"restored"


def test_half_of_an_old_version_is_not_joined_to_a_new_one(server, settings):
    remote = video(server.add_file("a.mp4", DATA), settings)
    with pytest.raises(BrokenPipeError):
        fetch(remote, settings, abort)
    server.add_file("a.mp4", DATA[::-1])
    assert fetch(remote, settings).path.read_bytes() == DATA[::-1]


def test_progress_can_abort_a_transfer_which_then_resumes(server, settings, remote):
    with pytest.raises(BrokenPipeError, match="stop"):
        fetch(remote, settings, abort)
    assert fetch(remote, settings).path.read_bytes() == DATA
    assert 0 < int(ranges(server)[1].removeprefix("bytes=").removesuffix("-")) < len(DATA)


def test_progress_can_abort_a_wait(server, settings, remote):
    server.fail("/download", Reply(status=429, headers={"Retry-After": "500"}))
    with pytest.raises(BrokenPipeError, match="stop"):
        fetch(remote, settings, abort)


@pytest.mark.parametrize("fatal", [20_000, len(DATA)])
def test_a_killed_download_is_finished_by_the_next(server, settings, remote, fatal):
    server.fail("/storage", {"cut": 50_000})
    kill = f"lambda done, total: done >= {fatal} and os.kill(os.getpid(), 9)"
    assert in_child(remote, settings, f"import os; fetch(remote, settings, {kill})").returncode
    assert not list(settings.folder.glob("*.mp4"))
    assert fetch(remote, settings).path.read_bytes() == DATA
    assert ranges(server).count(None) == 1
    assert not list(settings.folder.glob("*.partial"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a file size limit")
def test_a_full_disk_says_so_and_the_next_run_resumes(server, settings, remote):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))"
    result = in_child(remote, settings, f"{limit}; fetch(remote, settings)")
    assert "the download cannot be saved: File too large" in result.stderr
    assert fetch(remote, settings).path.read_bytes() == DATA
    assert ranges(server) == [None, "bytes=50000-"]


def test_a_cache_that_cannot_be_made_says_so(settings, remote):
    settings.folder.write_text("a file")
    with pytest.raises(InputError, match="cannot be saved"):
        fetch(remote, settings)


def test_parallel_fetches_of_one_video_download_it_once(server, settings, remote):
    with ThreadPoolExecutor(3) as pool:
        downloads = set(pool.map(lambda _: fetch(remote, settings), range(3)))
    assert [download.path.read_bytes() for download in downloads] == [DATA]
    assert len(server.asked("/storage")) == 1


def test_an_endless_download_is_taken_for_a_live_stream(server, settings, monkeypatch):
    monkeypatch.setattr(session, "LONGEST_OPEN_ENDED", 0)
    server.fail("/media", *[Reply(DATA, headers=UNSIZED)] * 3)
    with pytest.raises(InputError, match=r"^live"):
        fetch(video(server.add_file("camera", DATA), settings), settings)


def test_names_never_lead_out_of_the_cache(server, settings, tmp_path):
    names = ["..\\..\\a.mp4", "$HOME/%(id)s.mp4", "~/b.mp4", "c" * 400 + ".mp4", "日本.mp4"]
    link = server.add_item("x", dict.fromkeys(names, b"x"))
    settings = changed(settings, folder=tmp_path / "$HOME %(id)s")
    paths = {fetch(remote, settings).path for remote in list_link(link, settings)}
    assert len(paths) == len(names)
    assert {path.parent for path in paths} == set(tmp_path.iterdir()) == {settings.folder}


def test_a_redirect_cannot_read_a_local_file(server, settings, remote, tmp_path):
    (tmp_path / "local.mp4").write_bytes(DATA)
    local = (tmp_path / "local.mp4").as_uri()
    server.fail("/download", Reply(status=302, headers={"Location": local}))
    with pytest.raises(InputError, match="away from the web"):
        fetch(remote, settings)
    assert "not a valid link" in cause(local, settings)
