"""How a page reaches a video without a copy of it and without naming its place."""

from contextlib import suppress
from pathlib import Path

from vidannot.results import Collection

LINKS = "report/media"


def media_files(collection: Collection) -> dict[str, tuple[str, Path]]:
    """By video id: its address below the output folder, and the file that is meant."""
    folder = collection.folder.resolve()
    found = {}
    for video in collection.videos:
        if video.id in collection.locations:
            file = collection.locations[video.id].resolve()
            inside = file.is_relative_to(folder)
            link = f"{LINKS}/{video.id}{file.suffix.lower()}"
            found[video.id] = (file.relative_to(folder).as_posix() if inside else link, file)
    return found


def link_media(collection: Collection) -> dict[str, str]:
    """Link to the videos that lie outside the output folder. Returns addresses by video id."""
    files = media_files(collection)
    for address, file in files.values():
        if address.startswith(f"{LINKS}/"):
            _link(collection.folder / address, file)
    return {video: address for video, (address, _) in files.items()}


def _link(link: Path, file: Path) -> None:
    if not file.is_file() or (link.exists() and link.samefile(file)):
        return
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    try:
        link.symlink_to(file)
    except OSError:  # Windows keeps symbolic links for administrators and developers.
        with suppress(OSError):  # On another drive, the page asks for the file.
            link.hardlink_to(file)
