"""Writing files so that a reader, or the run after a crash, never sees half of one."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path


def write_file(path: Path, content: bytes | str, *, durable: bool = False) -> None:
    """Replace `path` atomically, unless it already holds `content`. Text is UTF-8.

    `durable` also waits for the disk: for files that cannot be made again.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_of(path)
    try:
        with partial.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        _replace(partial, path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error


def partial_of(path: Path) -> Path:
    """A fixed name, so that the next run overwrites or deletes what a killed one left."""
    return path.with_name(f".{path.name}.partial")


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while a browser, an indexer or a virus scanner is reading either file."""
    for pause in (0.01, 0.05, 0.2, 0.8):
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(pause)
    partial.replace(path)
