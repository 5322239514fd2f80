"""The checksums of the files that an export wrote, so that it never destroys any other."""

import json
import logging
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any, Self
from zlib import crc32

from vidannot.files import write_file

log = logging.getLogger(__name__)


class Ledger:
    """One export's files in `exports/`. On exit, those neither written nor kept are removed."""

    def __init__(self, output: Path, export: str) -> None:
        self._output = output
        self._record = output / ".exports" / f"{export}.json"
        self._earlier = read_record(self._record)
        self._current: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            self._current = self._earlier | self._current
        for name in self._earlier.keys() - self._current.keys():
            if self._is_as_written(name):
                self._path(name).unlink()
        write_record(self._record, self._current)

    def keep(self, name: str) -> Path | None:
        """The file, if it was written before and still exists."""
        path = self._path(name)
        if name not in self._earlier or not path.is_file():
            return None
        self._current[name] = self._earlier[name]
        return path

    def write(self, name: str, content: str | bytes) -> Path:
        """Write a file. One that the user saved under its name, from ELAN say, is set aside."""
        path = self._path(name)
        data = content.encode() if isinstance(content, str) else content
        if path.is_file() and not self._is_as_written(name) and path.read_bytes() != data:
            _set_aside(path)
        write_file(path, data)
        self._current[name] = crc32(data)
        return path

    def write_all(self, files: Mapping[str, str]) -> list[Path]:
        return [self.write(name, text) for name, text in files.items()]

    def _path(self, name: str) -> Path:
        return self._output / "exports" / name

    def _is_as_written(self, name: str) -> bool:
        path = self._path(name)
        return path.is_file() and crc32(path.read_bytes()) == self._earlier.get(name)


def read_record(path: Path) -> dict[str, Any]:
    """A lost record is an empty one: every file then counts as the user's."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def write_record(path: Path, entries: dict[str, Any]) -> None:
    if entries:
        write_file(path, json.dumps(entries, sort_keys=True))
    else:
        path.unlink(missing_ok=True)


def _set_aside(path: Path) -> None:
    names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
    aside = path.rename(next(name for name in names if not name.exists()))
    log.warning("%s was edited. That version is now %s.", path, aside.name)
