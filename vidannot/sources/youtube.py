"""YouTube videos, playlists and channels."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlsplit

from vidannot.errors import InputError, UsageError, needs_extra
from vidannot.results import Failure, Origin
from vidannot.sources.cache import Slot
from vidannot.sources.remote import Known, Remote
from vidannot.web.faults import Damaged, writing
from vidannot.web.session import Session
from vidannot.wording import one_line

if TYPE_CHECKING:
    from vidannot.sources.ytdlp import YouTube

Info = Mapping[str, Any]
"""What yt-dlp knows of a video or a playlist."""

NAME = "youtube"
DEEPEST = 4
"""Redirects and nested lists to follow: a channel, its tab, a playlist there, and one spare."""

_LIVE = {
    "is_live": "live: it is being broadcast now. Run again once it is over",
    "is_upcoming": "live: it has not begun. Run again once it is over",
    "post_live": "live: YouTube is still processing the recording. Run again in a few hours",
}


def owns(link: str, settings: object = None) -> bool:
    host = urlsplit(link).hostname or ""
    return bool(re.fullmatch(r"(\w+\.)?(youtube(-nocookie)?\.com|youtu\.be)", host))


def _video_id(link: str) -> str | None:
    """The one video that a link names, even if it also names a playlist."""
    parts = urlsplit(link)
    prefix = "" if (parts.hostname or "").endswith("youtu.be") else "/(?:shorts|embed|live|v)"
    in_path = re.findall(f"^{prefix}/(?!videoseries|live_stream)([^/]+)", parts.path)
    candidates = parse_qs(parts.query).get("v", in_path)
    if candidates and not re.fullmatch(r"[\w-]{11}", candidates[0], re.ASCII):
        raise InputError("missing: a YouTube video's id has 11 characters. Check the link")
    return candidates[0] if candidates else None


def _watch_link(video_id: str) -> str:
    return f"https://www.youtube.com/watch?v={video_id}"


def list_videos(
    link: str, session: Session, known: Known, limit: int | None
) -> Iterator[Remote | Failure]:
    video_id, path = _video_id(link), urlsplit(link).path
    if path.startswith("/clip/"):
        youtube = _connect(session)
        clip = youtube.retrying(lambda: youtube.read(f"https://www.youtube.com{path}"))
        span = clip["section_start"], clip["section_end"]
        for found in list_videos(clip["url"], session, known, limit):
            yield found.replace(span=span) if isinstance(found, Remote) else found
    elif video_id is None:
        yield from _playlist(link, _connect(session), known, limit)
    elif earlier := known.get(f"youtube:{video_id}"):
        yield earlier[0]
    else:
        yield _describe(video_id, _resolve(video_id, _connect(session)))


def _connect(session: Session) -> "YouTube":
    try:
        with needs_extra("youtube", "A YouTube link"):
            from vidannot.sources.ytdlp import YouTube
    except UsageError as error:  # The other inputs go on.
        raise InputError(str(error)) from error
    return YouTube(session)


def _playlist(
    link: str, youtube: "YouTube", known: Known, limit: int | None
) -> Iterator[Remote | Failure]:
    entries: dict[str, Info] = {}

    def collect() -> None:
        for video_id, entry in _walk({"_type": "url", "url": link}, youtube, DEEPEST):
            entries[video_id] = entry
            if len(entries) == limit:
                return

    fault = None
    try:
        youtube.retrying(collect)
    except InputError as error:
        fault = error
    for video_id, entry in entries.items():
        if earlier := known.get(f"youtube:{video_id}"):
            yield earlier[0]
        elif entry.get("live_status") in _LIVE:
            yield Failure(source=_watch_link(video_id), cause=_LIVE[entry["live_status"]])
        else:
            yield _describe(video_id, entry)
    if fault or not entries:
        raise fault or InputError("YouTube lists no videos there. Check the link")


def _walk(info: Info, youtube: "YouTube", depth: int) -> Iterator[tuple[str, Info]]:
    """The videos in a list and its nested lists. Pages are only loaded as they are reached."""
    if "entries" in info:
        for entry in filter(None, info["entries"]):
            yield from _walk(entry, youtube, depth)
    elif owns(link := info.get("url") or info.get("webpage_url") or ""):
        if video_id := _video_id(link):
            yield video_id, info
        elif depth:
            yield from _walk(youtube.read(link), youtube, depth - 1)


def _resolve(video_id: str, youtube: "YouTube") -> Info:
    """A video's facts, joined to those of the rendition to download."""

    def resolve() -> Info:
        info = youtube.read(_watch_link(video_id))
        if info.get("live_status") in _LIVE:
            raise InputError(_LIVE[info["live_status"]])
        chosen: Info = youtube.process_ie_result(info, download=False)
        return chosen

    return youtube.retrying(resolve)


def _describe(video_id: str, info: Info) -> Remote:
    def field(key: str) -> str | None:
        return one_line(info.get(key) or "") or None

    day = field("upload_date")
    return Remote(
        site=NAME,
        key=f"youtube:{video_id}",
        item=f"youtube:{video_id}",
        source=_watch_link(video_id),
        name=field("title") or video_id,
        origin=Origin(
            link=_watch_link(video_id),
            title=field("title"),
            creator=field("channel") or field("uploader"),
            date=f"{day[:4]}-{day[4:6]}-{day[6:]}" if day else None,
            licence=field("license"),
        ),
        size=info.get("filesize") or info.get("filesize_approx"),
    )


def relist(remote: Remote, session: Session) -> Remote:
    return remote  # Each download asks afresh.


def download(remote: Remote, session: Session, slot: Slot) -> tuple[Path, Remote]:
    video_id = remote.key.removeprefix("youtube:")
    youtube = _connect(session)
    info = _resolve(video_id, youtube)  # Afresh, since YouTube's file links expire.

    def save(stream: Info) -> Path:
        path = slot.staged(stream["format_id"], stream.get("filesize"))
        if stream["protocol"] not in ("http", "https"):
            for begun in path.parent.glob(f"{path.name}.*"):
                begun.unlink()  # Resuming in fragments can repeat one, after a kill.
        youtube.dl(str(path), stream)
        return path

    streams = [{**info, **each} for each in info.get("requested_formats") or [info]]
    path, *sound = (youtube.retrying(partial(save, stream)) for stream in streams)
    if sound:
        from vidannot.media.remuxing import join_streams

        picture, path = path, slot.staged("joined")
        with writing():
            if not join_streams(picture, sound[0], path):
                slot.clear()
                raise Damaged("its picture and sound cannot be joined")
    # The listed size may be an estimate. yt-dlp has checked the length that the server sent.
    learned = {"size": None, "file": f"{video_id}.{'mp4' if sound else info['ext']}"}
    return path, _describe(video_id, info).replace(**learned)
