"""The videos and photos that a path or glob names, and the files that are passed over."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from vidannot.errors import InputError
from vidannot.media.suffixes import PHOTO_SUFFIXES, RAW_SUFFIXES, VIDEO_SUFFIXES
from vidannot.paths import GENERATED_FOLDERS, SITE, STORE_FOLDER, WINDOWS_PATH, typed_path

SYSTEM_FOLDERS = frozenset({"@eaDir", "$RECYCLE.BIN", "System Volume Information", "__MACOSX"})


class NotFound(InputError):
    """Most likely a slip of the keyboard."""


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES or is_raw(path)


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


def why_skipped(path: Path) -> str | None:
    """For a file or folder that was come across, rather than named."""
    if path.name.startswith("."):
        return "hidden"
    if path.name in SYSTEM_FOLDERS:
        return "a system folder"
    is_media = is_photo(path) or path.suffix.lower() in VIDEO_SUFFIXES
    return None if is_media or path.is_dir() else "not named as a video or photo"


def matches(source: str) -> list[Path]:
    """The existing paths that a path or glob names."""
    path = typed_path(source, Path.cwd())
    if not path.is_absolute() and PureWindowsPath(source).drive:
        raise NotFound(WINDOWS_PATH)
    if os.path.lexists(path):
        return [path]
    # Folders that exist are taken as they are, so brackets in their names are not a pattern.
    root = next(parent for parent in path.parents if os.path.lexists(parent))
    pattern = str(path.relative_to(root))
    found = [root / name for name in sorted(glob.glob(pattern, root_dir=root, recursive=True))]  # noqa: PTH207
    found = [path for path in found if not any(map(_is_generated, (path, *path.parents)))]
    if all(map(why_skipped, found)):
        is_pattern = any(wildcard in pattern for wildcard in "*?")
        raise NotFound("no video or photo matches" if is_pattern else "no such file or folder")
    return found


def files_below(folder: Path, unreadable: list[OSError]) -> Iterator[Path]:
    """Files in order of name, and the folders that are passed over.

    Links to folders are followed, each folder once. What vidannot published is left out.
    """
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=unreadable.append, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen or Path(real) in folder.resolve().parents:
            folders.clear()
            continue
        seen.add(real)
        below = [path for name in sorted(folders) if not _is_generated(path := Path(parent, name))]
        yield from (Path(parent, name) for name in sorted(files))
        yield from filter(why_skipped, below)
        folders[:] = [path.name for path in below if not why_skipped(path)]


def _is_generated(path: Path) -> bool:
    is_site = path.name == SITE and (path / "report/static").is_dir()  # Or it is the user's own.
    is_ours = is_site or path.name in {*GENERATED_FOLDERS, STORE_FOLDER}
    return is_ours and (path.parent / STORE_FOLDER).is_dir()
