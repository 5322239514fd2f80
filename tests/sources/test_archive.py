import subprocess
import sys

import pytest

from tests.sources.fake_archive import Reply, json_reply
from tests.sources.listing import cause, remembered, video, with_cookies
from vidannot.results import Failure, Origin
from vidannot.sources.links import fetch, list_link

FILM = {
    "reel one/a+b.mpeg": {"data": b"master", "height": "1080"},
    "reel one/a+b.mp4": {"data": b"720p", "height": "720", "original": "reel one/a+b.mpeg"},
    "cover.jpg": b"picture",
}
THREE = {"a.mp4": b"a", "b.mp4": b"b", "c.mp4": b"c"}


def add_news(server, count):
    for number in range(count):
        server.add_item(f"news-{number}", {"film.mp4": b"film"}, collection="news")
    server.add_item("other", THREE)
    return server.add_collection("news")


def test_an_item_gives_one_rendition_and_its_credits(server, settings):
    credits = {"title": "The\nNews", "creator": ["A", "B"], "date": "1950", "licenseurl": "cc"}
    link = server.add_item("film", FILM, **credits)
    remote = video(link, settings)
    assert remote.size == 4
    assert not settings.folder.exists()
    assert [request.path for request in server.requests] == ["/metadata/film"]
    download = fetch(remote, settings)
    assert download.path.read_bytes() == b"720p"
    assert download.origin == Origin(
        link=link, title="The News", creator="A; B", date="1950", licence="cc"
    )
    assert len(server.requests) == 3
    assert all(r.headers["User-Agent"].startswith("vidannot/0.") for r in server.requests)


@pytest.mark.parametrize(
    ("path", "suffix"),
    [
        ("/details/film/?autoplay=1#top", ".mp4"),
        ("/embed/film", ".mp4"),
        ("/download/film", ".mp4"),
        ("/details/film/reel+one/a%2Bb.mpeg", ".mp4"),
        ("/details/film/reel%20one/a+b.mp4", ".mp4"),
        ("/download/film/reel%20one/a%2Bb.mpeg", ".mpeg"),
    ],
)
def test_every_form_of_link_has_the_same_key(server, settings, path, suffix):
    server.add_item("film", FILM)
    for site in (server.url, "https://archive.org", "http://www.archive.org"):
        remote = video(site + path, settings)
        assert remote.key == "archive:film/reel one/a+b.mpeg"
        assert remote.file == "reel one/a+b" + suffix


def test_each_film_of_an_item_has_its_own_link_and_title(server, settings):
    link = server.add_item("set", {"a.mp4": {"title": "First"}, "b ?#.mp4": b"b"}, title="Set")
    remotes = list(list_link(link, settings))
    assert [remote.origin.title for remote in remotes] == ["Set: First", "Set: b ?#"]
    assert [video(remote.source, settings) for remote in remotes] == remotes
    assert fetch(remotes[1], settings).path.read_bytes() == b"b"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ({}, "missing"),
        ([], "missing"),
        ([1], "unknown form"),
        ({"is_dark": True}, "withdrawn"),
        ({"error": "busy\x1b[31m\nnow"}, "reports an error: busy now"),
        ({"metadata": {"access-restricted-item": "true"}}, "restricted"),
        ({"metadata": {}, "files": [{"name": "a.mp4", "private": "true"}]}, "restricted"),
        ({"metadata": {}, "files": [{"name": "a.mp3"}, {}, 7]}, "holds no video"),
        ({"metadata": {}, "files": 7}, "holds no video"),
    ],
)
def test_an_item_that_cannot_be_had_says_why(server, settings, reply, expected):
    server.items["x"] = reply
    assert expected in cause(f"{server.url}/details/x", settings)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/details/@someone", "user's page"),
        ("/details/..%2Fmedia", "not an archive.org identifier"),
        ("/details/film/cover.jpg", "no video of that name"),
        ("/search", "search is empty"),
        ("/search?query=subject:nothing", "finds no videos"),
        ("/search?query=x&sin=TXT", "texts or captions"),
        ("/details/film/start/9/end/3", "does not come after"),
        ("/details/film?start=soon", "not a time"),
    ],
)
def test_a_wrong_link_says_why(server, settings, path, expected):
    server.add_item("film", FILM)
    assert expected in cause(server.url + path, settings)


def test_cookies_open_a_restricted_item_and_are_not_rewritten(server, settings, tmp_path):
    link = server.add_item("tv", {"a.mp4": {"data": b"tv", "private": "true"}})
    assert "restricted" in cause(link, settings)
    settings = with_cookies(settings, tmp_path)
    before = settings.cookies.read_bytes()
    assert fetch(video(link, settings), settings).path.read_bytes() == b"tv"
    assert settings.cookies.read_bytes() == before


def test_unusable_cookies_say_why(server, settings, tmp_path):
    link = server.add_item("film", FILM)
    settings = with_cookies(settings, tmp_path)
    settings.cookies.write_text('[{"name": "user"}]')
    assert "not a cookies.txt file" in cause(link, settings)
    settings.cookies.unlink()
    assert "cookies cannot be read" in cause(link, settings)


def test_a_collection_is_paged_and_goes_on_after_a_bad_member(server, settings):
    server.page_size = 2
    link = add_news(server, 5)
    server.fail("/metadata/news-1", json_reply({"is_dark": True}))
    server.fail("/services", None, Reply(status=503), Reply(b"<html>"))
    found = list(list_link(link, settings))
    assert [f.source for f in found] == [f"{server.url}/details/news-{n}" for n in range(5)]
    assert [isinstance(f, Failure) for f in found] == [False, True, False, False, False]


def test_a_limit_bounds_the_requests(server, settings):
    server.page_size = 2
    assert len(list(list_link(add_news(server, 9), settings, limit=2))) == 2
    assert len(server.requests) == 4


@pytest.mark.parametrize("page", [{"items": []}, {"items": [], "cursor": "2"}])
def test_a_short_listing_is_reported(server, settings, page):
    server.page_size = 2
    link = add_news(server, 5)
    server.fail("/services", None, json_reply(page))
    *remotes, failure = list_link(link, settings)
    assert len(remotes) == 2
    assert "only 2 of 5" in failure.cause


@pytest.mark.parametrize(
    ("path", "query", "sorts"),
    [
        ("/search?query=a+OR+b&sort=-date", "(a OR b)", "date desc"),
        ("/search.php?query=a&sort=date", "(a)", "date asc"),
        ("/details/news?query=moon", "(collection:news) AND (moon)", None),
        ("/details/picks", "(collection:news)", None),
        ("/search?query=a&sin=MD&and[0]=b:%22c%22", '(a) AND (b:"c")', None),
        (
            '/details/news?and[]=year:"1"&and[]=year:"2"&and[]=year:[1+TO+5]',
            '(collection:news) AND (year:"1" OR year:"2") AND (year:[1 TO 5])',
            None,
        ),
    ],
)
def test_what_is_asked_of_the_search_service(server, settings, path, query, sorts):
    add_news(server, 1)
    server.add_collection("picks", search_collection="collection:news")
    assert video(server.url + path, settings, limit=1).item == "archive:news-0"
    [request] = server.asked("/services")
    assert request.query["q"] == f"{query} AND mediatype:movies"
    assert request.query.get("sorts") == sorts


@pytest.mark.parametrize("name", ["../../out.mp4", "a/../../out.mp4", "/out.mp4", "\ud800.mp4"])
def test_a_name_that_leaves_the_item_is_refused(server, settings, name):
    assert "unsafe file name" in cause(server.add_item("x", {name: b"x"}), settings)


def test_an_identifier_in_a_reply_is_checked(server, settings):
    server.fail(
        "/services", json_reply({"items": [{"identifier": "../media/x", "mediatype": "movies"}]})
    )
    assert "not an archive.org identifier" in cause(f"{server.url}/search?query=x", settings)
    assert len(server.requests) == 1


def test_a_hidden_facet_is_left_out(server, settings):
    list(list_link(add_news(server, 1) + '?not[]=subject:"war"', settings))
    assert server.asked("/services")[0].query["q"].endswith(' AND NOT (subject:"war")')


@pytest.mark.parametrize(
    ("identifier", "collections", "expected"),
    [("other", ["films"], "another search"), ("news-0", ["News", "tv"], "repeats a page after 2")],
)
def test_a_wrong_page_is_not_believed(server, settings, identifier, collections, expected):
    server.page_size = 2
    entry = {"identifier": identifier, "mediatype": "movies", "collection": collections}
    server.fail("/services", None, json_reply({"items": [entry], "cursor": "2"}))
    *remotes, failure = list_link(add_news(server, 5), settings)
    assert ([r.name for r in remotes], expected in failure.cause) == (["news-0", "news-1"], True)


def test_a_restricted_item_gives_its_public_file(server, settings):
    files = {"a.mpeg": {"private": "true"}, "a.mp4": {"data": b"open", "original": "a.mpeg"}}
    link = server.add_item("tv", files, **{"access-restricted-item": "true"})
    assert fetch(video(link, settings), settings).path.read_bytes() == b"open"


@pytest.mark.parametrize(
    ("ending", "span"),
    [
        ("/start/60/end/120", (60, 120)),
        ("/b.mp4/start/60.5/end/120/", (60.5, 120)),
        ("?start=1:00&end=120", (60, 120)),
        ("/b.mp4?t=60/120", (60, 120)),
        ("/b.mp4?end=1m30s", (0, 90)),
        ("/b.mp4/start/60", None),
        ("/b.mp4?start=60", None),
    ],
)
def test_a_range_in_a_link_is_taken_and_a_start_noted(server, settings, ending, span, caplog):
    remote = video(server.add_item("set", THREE) + ending, settings)
    assert (remote.span, remote.file) == (span, "b.mp4" if "b.mp4" in ending else "a.mp4")
    assert ("starts at 60 s; the whole video" in caplog.text) == (span is None)


@pytest.mark.parametrize(
    ("finished", "limit", "requests"),
    [([0, 1, 2], None, 1), ([0, 1], 2, 1), ([0, 1], None, 2), ([0, 2], None, 2), ([2], 1, 2)],
)
def test_known_films_stand_in_when_the_site_is_down(server, settings, finished, limit, requests):
    link = server.add_item("set", THREE)
    remotes = list(list_link(link, settings))
    server.requests.clear()
    server.fail("/metadata", Reply(status=503))
    known = remembered(remotes[position] for position in finished)
    assert list(list_link(link, settings, limit, known)) == remotes[:limit]
    assert len(server.requests) == requests


@pytest.mark.parametrize("page", ["set", "news"])
def test_added_and_replaced_films_are_seen_but_not_new_renditions(server, settings, page):
    def contents():
        found = list(list_link(f"{server.url}/details/{page}", settings, known=known))
        known.update(remembered(found))
        return [fetch(remote, settings).path.read_bytes() for remote in found]

    known = {}
    server.add_collection("news")
    server.add_item("set", {"a.avi": b"a", "b.mp4": b"b"}, collection="news")
    assert contents() == [b"a", b"b"]
    files = {"a.avi": b"a", "a.mp4": {"original": "a.avi"}, "b.mp4": b"B", "c.mp4": b"c"}
    server.add_item("set", files, collection="news")
    assert contents() == [b"a", b"B", b"c"]


def test_a_known_collection_is_listed_afresh_and_only_new_members_are_read(server, settings):
    link = add_news(server, 2)
    known = remembered(list_link(link, settings))
    add_news(server, 3)
    server.requests.clear()
    assert len(list(list_link(link, settings, known=known))) == 3
    assert [r.path for r in server.asked("/metadata")] == ["/metadata/news", "/metadata/news-2"]


def test_known_and_cached_videos_need_neither_the_server_nor_yt_dlp(server, settings):
    item = server.add_item("film", FILM)
    links = [item, f"{item}/reel+one/a%2Bb.mp4", server.add_file("a.mp4", b"a")]
    remotes = [video(link, settings) for link in links]
    paths = [str(fetch(remote, settings).path) for remote in remotes]
    server.requests.clear()
    server.fail("/", Reply(status=503))
    script = f"""
import sys
from vidannot.sources.links import DownloadSettings, Remote, fetch, list_link
settings = DownloadSettings.model_validate_json({settings.model_dump_json()!r})
remotes = map(Remote.model_validate_json, {[remote.model_dump_json() for remote in remotes]})
known = {{remote.item: [remote] for remote in remotes}}
for link in {links}:
    [remote] = list_link(link, settings, known=known)
    print(fetch(remote, settings).path)
assert "yt_dlp" not in sys.modules
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == paths
    assert len(server.requests) == 1
