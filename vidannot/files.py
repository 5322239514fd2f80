"""Writing files so that a reader, or the run after a crash, never sees half of one."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vidannot.errors import StoreError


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


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Where to write a large file, which appears at `path` only once it is whole."""
    partial = partial_of(path).absolute()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        _replace(partial, path)
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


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
