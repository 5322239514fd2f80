"""Which files of an archive.org item show the same film, and which of them to download."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, Self

from vidannot.wording import seconds_of

# Fewer than on a disk: on archive.org, `.ogg` and `.mod` are nearly always sound.
_VIDEO_SUFFIX = re.compile(
    r"\.(3gp|asf|avi|divx|dv|f4v|flv|m2ts?|m4v|mkv|mov|mp4|mpe?g|mts|mxf|ogv|ts|vob|webm|wmv)$"
)
TALLEST = 768
"""Pixels on the shorter side: 720p, with room for its near relatives."""


def video_suffix(name: str) -> str | None:
    match = _VIDEO_SUFFIX.search(name.lower())
    return match[0] if match else None


def text(value: object) -> str:
    """A metadata value, which may be a list or absent."""
    return "; ".join(map(text, value)) if isinstance(value, list) else str(value or "")


def _number(value: object) -> float | None:
    """A count, or a time as `61.2`, `02:03` or `1:02:03`."""
    if not re.fullmatch(r"(\d{1,9}:){0,2}\d{1,15}(\.\d+)?", text(value)):
        return None
    return seconds_of(text(value))


@dataclass(frozen=True)
class File:
    """An entry of an item's `files`."""

    name: str
    parent: str
    """The file that it was derived from, if any."""
    format: str
    title: str
    size: int | None
    md5: str | None
    lines: float | None
    """Pixels on the shorter side."""
    seconds: float | None
    private: bool

    @classmethod
    def parse(cls, entry: Mapping[str, Any]) -> Self:
        size = _number(entry.get("size"))
        height = _number(entry.get("height"))
        return cls(
            name=text(entry.get("name")),
            parent=text(entry.get("original")),
            format=text(entry.get("format")),
            title=text(entry.get("title")),
            size=None if size is None else int(size),
            md5=text(entry.get("md5")) or None,
            lines=min(height, _number(entry.get("width")) or height) if height else None,
            seconds=_number(entry.get("length")),
            private=text(entry.get("private")).lower() == "true",
        )

    @property
    def is_video(self) -> bool:
        return self.size != 0 and bool(video_suffix(self.name) or self.format == "Ogg Video")


def group_films(files: Iterable[File]) -> list[list[File]]:
    """The videos, as one list of renditions for each film. Each list starts with its original."""
    videos = {file.name: file for file in files if file.is_video}
    families: dict[File, list[File]] = {}
    for _, file in sorted(videos.items()):
        original = _original(file, videos)
        family = families.setdefault(original, [original])
        if file != original:
            family.append(file)
    # Uploaders often supply several formats themselves, which only their names connect.
    namesakes: dict[str, list[list[File]]] = {}
    for original, family in families.items():
        films = namesakes.setdefault(_stem(original.name), [])
        if twin := next((film for film in films if _same_length(film[0], original)), None):
            twin.extend(family)
        else:
            films.append(family)
    return [film for _, films in sorted(namesakes.items()) for film in films]


def _original(file: File, videos: Mapping[str, File]) -> File:
    line = [file]
    while parent := videos.get(line[-1].parent):
        if parent in line:
            return min(line[line.index(parent) :], key=lambda member: member.name)
        line.append(parent)
    return line[-1]


def _stem(name: str) -> str:
    return re.sub(r"(\.ia|_\d+kb|_edit)$", "", name.removesuffix(PurePosixPath(name).suffix))


def _same_length(a: File, b: File) -> bool:
    return not (a.seconds and b.seconds) or abs(a.seconds - b.seconds) <= 2


def best_rendition(film: list[File]) -> File:
    """The sharpest public MP4 up to 720p, or else the smallest. Browsers play few other kinds."""
    files = [file for file in film if not file.private] or film
    # The site's old `512Kb MPEG4` copies are too small to know a face by.
    playable = [
        f for f in files if f.name.lower().endswith(".mp4") and not 0 < (f.lines or 0) < 360
    ]
    files = playable or files
    # The site's own H.264 copies are a safe choice even when their height is not stated.
    lines = {file: file.lines or (480 if file.format.startswith("h.264") else 0) for file in files}
    if fitting := [file for file in files if 0 < lines[file] <= TALLEST]:
        # A few more lines are not worth a file of many times the size.
        sharpest = max(lines[file] for file in fitting)
        files = [file for file in fitting if lines[file] >= 0.8 * sharpest]
    return min(files, key=lambda file: (not file.name.endswith(".mp4"), file.size or float("inf")))
