"""Writing files so that a reader, or the run after a crash, never sees half of one."""

import os
from pathlib import Path


def write_file(path: Path, content: bytes | str, *, durable: bool = False) -> None:
    """Replace `path` atomically, unless it already holds `content`. Text is UTF-8.

    `durable` also waits for the disk: for files that cannot be made again.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next run overwrites what a killed one left.
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error
