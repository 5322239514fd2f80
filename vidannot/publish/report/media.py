"""How a page reaches a video without a copy of it and without naming its place."""

from pathlib import Path

from vidannot.paths import MEDIA_LINKS
from vidannot.results import Collection


def media_files(collection: Collection) -> dict[str, tuple[str, Path]]:
    """By video id: its address below the output folder, and the file that is meant."""
    folder = collection.folder.resolve()
    found = {}
    for video in collection.videos:
        if video.id in collection.locations:
            file = collection.locations[video.id].resolve()
            inside = file.is_relative_to(folder)
            link = f"{MEDIA_LINKS}/{video.id}{file.suffix.lower()}"
            found[video.id] = (file.relative_to(folder).as_posix() if inside else link, file)
    return found
