"""How a page reaches a video without a copy of it and without naming its place."""

from pathlib import Path

from vidannot.paths import MEDIA_LINKS, STORE_FOLDER
from vidannot.results import Collection, VideoInfo

_PROXIES = f"{STORE_FOLDER}/proxies"
_BROWSER_SOUND = ("aac", "mp3", "opus", "vorbis", "flac", None)


def proxy_of(folder: Path, video: str) -> Path:
    return folder / _PROXIES / f"{video}.mp4"


def drop_proxies(folder: Path, keep: set[str]) -> None:
    for path in (folder / _PROXIES).glob("*"):
        if path.name.strip(".").partition(".")[0] not in keep:
            path.unlink(missing_ok=True)


def is_heard_in_browsers(info: VideoInfo) -> bool:
    return info.audio_codec in _BROWSER_SOUND


def plays_in_browsers(info: VideoInfo, file: Path) -> bool:
    is_known = file.suffix.lower() in (".mp4", ".m4v", ".mov", ".webm")
    return is_known and info.codec in ("h264", "vp8", "vp9", "av1") and is_heard_in_browsers(info)


def media_files(collection: Collection) -> dict[str, tuple[str, Path]]:
    """By video id: its address below the output folder, and its file or playable copy."""
    folder = collection.folder.resolve()
    found = {}
    for video in collection.videos:
        proxy = proxy_of(folder, video.id)
        if file := proxy if proxy.is_file() else collection.locations.get(video.id):
            file = file.resolve()
            inside = file.is_relative_to(folder)
            link = f"{MEDIA_LINKS}/{video.id}{file.suffix.lower()}"
            found[video.id] = (file.relative_to(folder).as_posix() if inside else link, file)
    return found
