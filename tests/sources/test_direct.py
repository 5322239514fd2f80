import base64
import pickle

import pytest

import vidannot
from tests.sources.fake_archive import Reply
from tests.sources.listing import cause, changed, remembered, video
from tests.tapes import tape
from vidannot.sources.links import fetch, list_link


def test_a_direct_link_is_sized_without_a_download(server, settings):
    server.add_file("été 1950.MOV", b"x" * 500)
    remote = video(f"{server.url}/media/été 1950.MOV#t=3", settings)
    assert (remote.name, remote.size) == ("été 1950", 500)
    assert [request.headers["Range"] for request in server.requests] == ["bytes=0-0"]
    download = fetch(remote, settings)
    assert (download.path.suffix, download.path.read_bytes()) == (".mov", b"x" * 500)


def test_two_files_with_one_name_do_not_collide(server, settings):
    links = [server.add_file(f"{n}/clip.mp4", n.encode()) for n in "ab"]
    downloads = [fetch(video(link, settings), settings) for link in links]
    assert [download.path.read_bytes() for download in downloads] == [b"a", b"b"]


def test_links_that_differ_only_in_a_masked_value_are_different_videos(server, settings):
    link = server.add_file("get", b"x")
    assert video(f"{link}?key=1", settings).key != video(f"{link}?key=2", settings).key


def test_credentials_are_sent_but_never_shown_or_stored(server, settings):
    plain = server.add_file("a.mp4", b"x")
    link = plain.replace("://", "://me:s3cret@") + "?id=7&token=s3cret"
    remote = video(link, settings)
    assert remote.source == f"{plain}?id=7&token=***"
    assert "s3cret" not in remote.model_dump_json() + repr(remote)
    recalled = video(link, settings, known=remembered([remote]))
    fetch(pickle.loads(pickle.dumps(recalled)), settings)
    sent = server.requests[-1]
    assert sent.headers["Authorization"] == f"Basic {base64.b64encode(b'me:s3cret').decode()}"
    assert sent.query["token"] == "s3cret"
    assert not any("s3cret" in path.read_text() for path in settings.folder.glob("*.json"))
    assert "s3cret" not in repr(list(list_link(link.replace("a.mp4", "b.mp4"), settings)))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply(status=404), "missing"),
        (Reply(status=410), "withdrawn"),
        (Reply(status=403), "restricted"),
        (Reply(status=401), "sign-in only"),
        (Reply(status=416), "the file is empty"),
        (Reply(status=418), "the server refuses (HTTP 418)"),
        (Reply(headers={"Content-Type": "text/html; charset=utf-8"}), "a web page"),
        (Reply(headers={"Content-Type": "application/x-mpegURL"}), "live or streamed"),
    ],
)
def test_a_lasting_fault_says_why_and_is_not_retried(server, settings, reply, expected):
    server.fail("/media", reply)
    assert cause(server.add_file("a.mp4", b"x"), settings).startswith(expected)
    assert len(server.requests) == 1


@pytest.mark.parametrize("link", ["", "http://", "http://[", "http://127.0.0.1:x/", "data:,x"])
def test_a_malformed_link_is_a_failure(settings, link):
    assert "not a valid link" in cause(link, settings)


def test_a_silent_server_is_given_up(server, settings):
    server.fail("/metadata", Reply(b"{}", cut=0, stall=30))
    impatient = changed(settings, timeout=0.2, retries=0)
    assert "the connection failed" in cause(f"{server.url}/details/x", impatient)


def test_a_redirect_loop_is_given_up(server, settings):
    link = server.add_file("a.mp4", b"x")
    server.fail("/media", *[Reply(status=302, headers={"Location": link})] * 40)
    assert "redirects in a loop" in cause(link, settings)


def test_a_range_is_annotated_and_a_replaced_file_scanned(server, settings, tmp_path):
    def annotate(names):
        film = tape(tmp_path / "a.mp4", names, codec="mpeg4", sound=None)
        link = server.add_file("a.mp4", film.read_bytes()) + "#t=1,3"
        found = vidannot.annotate(link, tmp_path / "out", method="classic")
        [current] = (each for each in found.videos if not each.missing)
        return found.run.inputs[0].scanned, [(shot.start, shot.end) for shot in current.shots]

    assert annotate(["rocket", "hopper"]) == (True, [(1, 2), (2, 3)])
    assert annotate(["rocket", "hopper"]) == (False, [(1, 2), (2, 3)])
    assert annotate(["rocket", "rocket"]) == (True, [(1, 3)])
