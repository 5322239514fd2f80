"""The videos and photos that a path or glob names."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from vidannot.errors import InputError
from vidannot.paths import GENERATED_FOLDERS, STORE_FOLDER, WINDOWS_PATH, typed_path

_VIDEO_NAME = re.compile(
    r"(?i)\.(3g[2p]|asf|avi|divx|dv|f4v|flv|h264|hevc|m2ts?|m[24]v|mkv|mo[dv]|mp(4|e|e?g)|mts|mxf"
    r"|ogv|qt|rm(vb)?|tod|ts|vob|webm|wmv|y4m)$"
)
_PHOTO_NAME = re.compile(r"(?i)\.(avif|bmp|gif|hei[cf]|hif|jfif|jp(e|e?g)|p[gp]m|png|tiff?|webp)$")
SYSTEM_FOLDERS = frozenset({"@eaDir", "$RECYCLE.BIN", "System Volume Information", "__MACOSX"})


def is_photo(path: Path) -> bool:
    return bool(_PHOTO_NAME.search(path.name))


def matches(source: str) -> list[Path]:
    """The existing paths that a path or glob names."""
    path = typed_path(source, Path.cwd())
    if not path.is_absolute() and PureWindowsPath(source).drive:
        raise InputError(WINDOWS_PATH)
    if os.path.lexists(path):
        return [path]
    # Folders that exist are taken as they are, so brackets in their names are not a pattern.
    root = next(parent for parent in path.parents if os.path.lexists(parent))
    pattern = str(path.relative_to(root))
    found = [root / name for name in sorted(glob.glob(pattern, root_dir=root, recursive=True))]  # noqa: PTH207
    wanted = [p for p in found if (p.is_dir() or _is_media(p)) and not _inside_output(p)]
    if not wanted:
        is_pattern = any(wildcard in pattern for wildcard in "*?")
        raise InputError("no video or photo matches" if is_pattern else "no such file or folder")
    return wanted


def media_below(folder: Path, unreadable: list[OSError]) -> Iterator[Path]:
    """Videos and photos in order of name. Links to folders are followed, each folder once."""
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=unreadable.append, followlinks=True):
        real = os.path.realpath(parent)
        if (
            real in seen
            or (STORE_FOLDER in folders and parent != str(folder))
            or Path(real) in folder.resolve().parents
        ):
            folders.clear()
            continue
        seen.add(real)
        ours = GENERATED_FOLDERS if STORE_FOLDER in folders else frozenset()
        folders[:] = sorted(n for n in folders if n[0] != "." and n not in SYSTEM_FOLDERS | ours)
        yield from filter(_is_media, (Path(parent, name) for name in sorted(files)))


def _is_media(path: Path) -> bool:
    return path.name[0] != "." and bool(is_photo(path) or _VIDEO_NAME.search(path.name))


def _inside_output(path: Path) -> bool:
    generated = (p for p in (path, *path.parents) if p.name in GENERATED_FOLDERS)
    return any((folder.parent / STORE_FOLDER).is_dir() for folder in generated)
