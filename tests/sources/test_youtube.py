"""Real yt-dlp with a stand-in extractor. This tests our use of yt-dlp, never YouTube itself."""

import json

import av
import pytest
from yt_dlp.extractor.common import InfoExtractor
from yt_dlp.utils import ExtractorError

from tests.sources.fake_archive import Reply
from tests.sources.listing import cause, remembered, video
from tests.tapes import beeps, numbers, tape
from vidannot.errors import InputError
from vidannot.results import Origin
from vidannot.sources import ytdlp
from vidannot.sources.links import fetch, list_link
from vidannot.sources.ytdlp import youtube_extractors

SITE = "https://www.youtube.com"
A, B, C = (letter * 11 for letter in "abc")


def watch(video_id):
    return f"{SITE}/watch?v={video_id}"


def entry(video_id, **fields):
    return {"_type": "url", "url": watch(video_id), "title": video_id[0]} | fields


@pytest.fixture
def publish(server, monkeypatch):
    """Set what the extractor finds at a link whose last word is `name`."""

    class StandInIE(InfoExtractor):
        _VALID_URL = r"https://www\.youtube\.com/.*?(?P<id>\w+)$"

        def _real_extract(self, url):
            return self.read(self._match_id(url))

        def read(self, name):
            info = self._download_json(f"{server.url}/media/{name}.json", name)
            if "warning" in info:
                self.report_warning(info["warning"], name)
            if "reason" in info:
                raise ExtractorError(info["reason"], expected=True)
            if "pages" in info:
                pages = map(self.read, info["pages"])
                return self.playlist_result(e for page in pages for e in page["entries"])
            return info

    monkeypatch.setattr(ytdlp, "youtube_extractors", lambda: [StandInIE])
    return lambda name, **info: server.add_file(f"{name}.json", json.dumps(info).encode())


def rendition(server, name, width=1280, height=720, vcodec="avc1.4d", **fields):
    url = server.add_file(f"{name}.mp4", name.encode())
    facts = {"width": width, "height": height, "vcodec": vcodec, "acodec": "none"}
    return {"format_id": name, "url": url, "filesize": len(name)} | facts | fields


@pytest.fixture
def song(server, publish):
    formats = [
        rendition(server, "muxed", 640, 360, acodec="mp4a"),
        rendition(server, "h264"),
        rendition(server, "av1", vcodec="av01.0"),
        rendition(server, "full", 1920, 1080),
    ]
    credits = {"channel": "Band", "upload_date": "20200131", "license": "CC BY"}
    publish(A, id=A, title="../Song", formats=formats, **credits)
    return Origin(
        link=watch(A), title="../Song", creator="Band", date="2020-01-31", licence="CC BY"
    )


def test_a_video_comes_as_one_720p_stream_with_its_credits(server, settings, song, capfd):
    remote = video(watch(A), settings)
    assert (remote.size, remote.origin) == (4, song)
    assert not server.asked("/media/h264")
    download = fetch(remote, settings)
    assert (download.path.read_bytes(), download.origin) == (b"h264", song)
    assert download.path.parent == settings.folder
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [([(360, 640), (720, 1280), (1080, 1920)], b"720"), ([(1920, 1080), (3840, 2160)], b"1920")],
)
def test_upright_and_large_videos(server, settings, publish, sizes, expected):
    publish(A, id=A, title="x", formats=[rendition(server, str(w), w, h) for w, h in sizes])
    assert fetch(video(watch(A), settings), settings).path.read_bytes() == expected


@pytest.mark.parametrize(
    "link",
    [
        f"https://youtu.be/{A}?si=x",
        f"https://m.youtube.com/watch?v={A}&list=PLx&t=3",
        f"https://music.youtube.com/watch?v={A}",
        f"{SITE}/shorts/{A}",
        f"{SITE}/live/{A}",
        f"https://www.youtube-nocookie.com/embed/{A}",
    ],
)
def test_every_form_of_link_is_the_same_known_video(server, settings, song, link):
    remote = video(watch(A), settings)
    assert video(link, settings, known=remembered([remote])) == remote
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "path",
    [
        "/playlist?list=PL" + "x" * 32,
        "/embed/videoseries?list=PL" + "x" * 32,
        "/@name",
        "/@name/videos",
        "/channel/UC" + "x" * 22,
        "/user/name",
        f"/watch?v={A}",
        "/clip/Ugkx",
    ],
)
def test_the_real_extractors_accept_each_form_of_link(path):
    assert any(extractor.suitable(SITE + path) for extractor in youtube_extractors())


def test_a_channel_is_flattened_without_reading_its_videos(server, settings, publish, song):
    publish("tab", entries=[entry(B, live_status="is_live"), None, entry(A), entry(C)])
    tabs = [{"entries": [entry(A)]}, {"_type": "url", "url": f"{SITE}/@band/tab"}]
    publish("band", entries=tabs)
    first, live, last = list_link(f"{SITE}/@band", settings)
    assert [found.source for found in (first, live, last)] == [watch(A), watch(B), watch(C)]
    assert live.cause.startswith("live")
    assert len(server.requests) == 2
    assert fetch(first, settings).origin == song
    assert fetch(first, settings).origin == song  # From the cache.


def test_a_limit_spares_later_pages_and_a_lost_page_is_reported(server, settings, publish):
    publish("one", entries=[entry(A), entry(B)])
    publish("PLx", pages=["one", "two"])
    link = f"{SITE}/playlist?list=PLx"
    assert len(list(list_link(link, settings, limit=2))) == 2
    assert not server.asked("/media/two")
    server.fail("/media/two", *[Reply(status=503)] * 3)
    *remotes, failure = list_link(link, settings)
    assert [remote.name for remote in remotes] == ["a", "b"]
    assert "HTTP 503" in failure.cause


def test_lists_cannot_loop_or_lead_elsewhere(settings, publish, tmp_path):
    links = [f"{SITE}/@band", (tmp_path / "a.mp4").as_uri()]
    publish("band", entries=[{"_type": "url", "url": link} for link in links])
    assert "lists no videos" in cause(links[0], settings)


@pytest.mark.parametrize(
    ("info", "expected"),
    [
        ({"live_status": "is_live"}, "live: it is being broadcast"),
        ({"live_status": "post_live"}, "live: YouTube is still processing"),
        ({"reason": "This live event will begin in 3 hours."}, "live: it has not begun"),
        ({"reason": "Video unavailable"}, "missing"),
        ({"reason": "Video unavailable. This video has been removed"}, "withdrawn"),
        ({"reason": "Private video. Sign in if you've been granted access"}, "sign-in only: it"),
        ({"reason": "Sign in to confirm you’re not a bot"}, "sign-in only: YouTube"),
        ({"reason": "Join this channel to get access to members-only content"}, "sign-in only"),
        ({"reason": "The uploader has not made this video available in your country"}, "restr"),
        ({"reason": "The current session has been rate-limited by YouTube"}, "rate-limited"),
        ({"reason": "Something new"}, "yt-dlp failed: Something new. Update"),
        ({"formats": 7}, "yt-dlp failed"),
    ],
)
def test_a_video_that_cannot_be_had_says_why(settings, publish, info, expected):
    publish(A, id=A, title="x", **info)
    assert cause(watch(A), settings).startswith(expected)


def test_a_refused_download_suggests_an_update(server, settings, song):
    server.fail("/media/h264", Reply(status=403))
    with pytest.raises(InputError, match="Update yt-dlp"):
        fetch(video(watch(A), settings), settings)


def test_a_rendition_cannot_be_a_local_file(server, settings, publish, tmp_path):
    (tmp_path / "local.mp4").write_text("private")
    local = rendition(server, "x", url=(tmp_path / "local.mp4").as_uri(), protocol="https")
    publish(A, id=A, title="x", formats=[local])
    with pytest.raises(InputError, match="file:// URLs are disabled"):
        fetch(video(watch(A), settings), settings)


def test_a_video_in_fragments_never_has_a_gap(server, settings, publish):
    server.add_file("1.ts", b"one")
    manifest = b"#EXTM3U\n#EXTINF:1,\n1.ts\n#EXTINF:1,\n2.ts\n#EXT-X-ENDLIST\n"
    url = server.add_file("list.m3u8", manifest)
    stream = rendition(server, "hls", url=url, protocol="m3u8_native", ext="mp4")
    publish(A, id=A, title="x", formats=[stream])
    remote = video(watch(A), settings)
    with pytest.raises(InputError, match="missing"):
        fetch(remote, settings)
    server.add_file("2.ts", b"two")
    assert fetch(remote, settings).path.read_bytes() == b"onetwo"


def only(kind, film, path):
    with av.open(str(film)) as whole, av.open(str(path), "w") as part:
        copy = part.add_stream_from_template(source := getattr(whole.streams, kind)[0])
        for packet in filter(lambda packet: packet.size, whole.demux(source)):
            packet.stream = copy
            part.mux(packet)
    return path.read_bytes()


def test_the_original_comes_at_the_lower_rate_with_its_sound(server, settings, publish, tmp_path):
    film = tape(tmp_path / "film.mp4", ["rocket"], codec="libx264", sound="aac")
    sound = {"width": None, "height": None, "vcodec": "none", "acodec": "mp4a"}
    formats = [
        rendition(server, "135", 854, 480, fps=25, filesize=None),
        rendition(server, "298", 854, 480, fps=50, tbr=9000),
        rendition(server, "136-sr", fps=25),
        rendition(server, "140-0", **sound, language_preference=10, filesize=None),
        rendition(server, "140-1", **sound, language_preference=-1, abr=999),
        rendition(server, "140-drc", **sound, language_preference=10, abr=999),
    ]
    publish(A, id=A, title="x", formats=formats)
    with pytest.raises(InputError, match="cannot be joined"):
        fetch(video(watch(A), settings), settings)
    server.add_file("135.mp4", only("video", film, tmp_path / "v.mp4"))
    server.add_file("140-0.mp4", only("audio", film, tmp_path / "a.mp4"))
    path = fetch(video(watch(A), settings), settings).path
    assert (list(numbers(path)), beeps(path)) == (list(numbers(film)), beeps(film))


def test_a_clip_or_an_embed_states_a_range(settings, publish, song):
    publish("Ugkx", _type="url_transparent", url=watch(A), section_start=29, section_end=39.7)
    links = "https://youtube.com/clip/Ugkx?si=x", f"{SITE}/embed/{A}?start=29&end=39.7"
    assert {(r.source, r.span) for r in (video(link, settings) for link in links)} == {
        (watch(A), (29, 39.7))
    }


def test_a_warning_is_shown_and_joins_the_failure(settings, publish, caplog):
    publish(A, warning="The cookies are no longer valid", reason="Private video")
    assert cause(watch(A), settings).endswith("yt-dlp warned: The cookies are no longer valid")
    assert caplog.messages == ["yt-dlp: The cookies are no longer valid"]
