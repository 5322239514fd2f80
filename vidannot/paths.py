"""Paths and names: as users type them, and as an output folder stores them."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from platformdirs import user_cache_path

from vidannot.errors import UsageError

CORRECTIONS_FILE = "people.yaml"
MEDIA_LINKS = "report/media"
SITE = "site"
STORE_FOLDER = ".vidannot"
"""Marks an output folder."""
_LINK = re.compile(r"(?i)\s*([a-z][a-z\d+.-]+://|(www\.)?(archive\.org|youtube\.com|youtu\.be)/)")
GENERATED_FOLDERS = frozenset({"inputs", "report", "exports"})
WINDOWS_PATH = "a Windows drive or share does not exist on this system; give the path as it is here"


def is_link(source: str) -> bool:
    return bool(_LINK.match(source)) and not os.path.lexists(source)


def readable(name: str | Path) -> str:
    """A file name as text that any file can hold, whatever bytes it is made of."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def as_texts(given: str | Path | Iterable[str | Path]) -> list[str]:
    """One name or path, or several."""
    return [str(given)] if isinstance(given, str | Path) else list(map(str, given))


def folded(text: str) -> str:
    """For comparing what users type: letter case, spacing and how accents are stored drop out."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def typed_path(text: str, base: Path, *, strict: bool = False) -> Path:
    """The absolute path meant, allowing for backslashes, letter case and how accents are stored."""
    if sys.getfilesystemencoding() == "ascii":  # As under cron; the disk's names are still UTF-8.
        text = os.fsdecode(text.encode(errors="surrogateescape"))
    path = base / os.path.expanduser(text)  # noqa: PTH111  (Path.expanduser raises on `~draft.mp4`)
    if os.path.lexists(path):
        return _tidy(path)
    if os.name != "nt" and re.match(r"[A-Za-z]:[\\/]|\\\\", text):
        if strict:
            raise UsageError(f"{text}: {WINDOWS_PATH}")
        return Path(text)
    path = _tidy(base / os.path.expanduser(text.replace("\\", "/")))  # noqa: PTH111
    found = Path(path.anchor)
    for part in path.parts[1:]:
        alike = [] if os.path.lexists(found / part) else _named_like(part, found)
        found = alike[0] if len(alike) == 1 else found / part
    return found


def stored_path(path: Path, folder: Path) -> str:
    """Any path as ASCII; relative if it is inside the output folder, so that it moves along."""
    inside = path.is_relative_to(folder)
    return quote(os.fsencode(path.relative_to(folder).as_posix() if inside else path))


def recalled_path(text: str, folder: Path) -> Path:
    return folder / os.fsdecode(unquote_to_bytes(text))


def _named_like(name: str, folder: Path) -> list[Path]:
    try:
        return [path for path in folder.iterdir() if folded(path.name) == folded(name)]
    except OSError:
        return []


def _tidy(path: Path) -> Path:
    return path.resolve() if ".." in path.parts else path


def cache_folder() -> Path:
    return user_cache_path("vidannot")
