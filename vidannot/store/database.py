"""The folder's database. SQLite makes each change whole or absent, whenever a run is killed."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote_to_bytes

from filelock import FileLock, Timeout
from pydantic import BaseModel
from pydantic_core import to_json

from vidannot.errors import StoreError, UsageError
from vidannot.results import FORMAT_VERSION
from vidannot.sources.local import GENERATED_FOLDERS, STORE_FOLDER

Record = TypeVar("Record", bound=BaseModel)

SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE records (kind TEXT, key TEXT, json BLOB, PRIMARY KEY (kind, key));
CREATE TABLE faces (
    scan TEXT, track INTEGER, rank INTEGER, quality REAL,
    embedding BLOB, appearance BLOB, positions BLOB, attributes BLOB,
    PRIMARY KEY (scan, track, rank)
);
CREATE TABLE pictures (
    scan TEXT, kind TEXT, number INTEGER, jpeg BLOB, PRIMARY KEY (scan, kind, number)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    """JSON records by kind and key. Changes are kept once `commit` is called."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.sql = connection.execute
        self.commit = connection.commit

    def get(self, kind: str, key: str = "") -> Any:
        row = self._row(kind, key)
        return row and json.loads(row)

    def get_record(self, model: type[Record], key: str = "") -> Record | None:
        row = self._row(model.__name__, key)
        return model.model_validate_json(row) if row else None

    def records(self, model: type[Record]) -> list[Record]:
        rows = self.sql("SELECT json FROM records WHERE kind = ? ORDER BY key", [model.__name__])
        return [model.model_validate_json(row) for (row,) in rows]

    def keys(self, kind: str) -> set[str]:
        return {key for (key,) in self.sql("SELECT key FROM records WHERE kind = ?", [kind])}

    def put(self, kind: str, key: str, value: object) -> None:
        if self._row(kind, key) != (text := to_json(value)):
            self.sql("REPLACE INTO records VALUES (?, ?, ?)", [kind, key, text])

    def put_record(self, record: BaseModel, key: str = "") -> None:
        self.put(type(record).__name__, key, record)

    def delete(self, kind: str, keys: Iterable[str]) -> None:
        for key in keys:
            self.sql("DELETE FROM records WHERE kind = ? AND key = ?", [kind, key])

    def remember_path(self, path: Path) -> str:
        """Any path as ASCII; relative if it is inside the folder, so that it moves along."""
        inside = path.is_relative_to(self.folder)
        return quote(os.fsencode(path.relative_to(self.folder).as_posix() if inside else path))

    def recall_path(self, text: str) -> Path:
        return self.folder / os.fsdecode(unquote_to_bytes(text))

    def _row(self, kind: str, key: str) -> bytes | None:
        row = self.sql(
            "SELECT json FROM records WHERE kind = ? AND key = ?", [kind, key]
        ).fetchone()
        return row[0] if row else None


def database_of(folder: Path) -> Path:
    return folder / STORE_FOLDER / "store.sqlite"


@contextmanager
def open_store(folder: Path, *, create: bool = False, wait: float = 3) -> Iterator[Store]:
    """Hold the folder's lock, and turn the disk's errors into ones that name the place."""
    folder = folder.absolute()
    path = database_of(folder)
    try:
        if create:
            _claim(folder)
        elif not path.is_file():
            raise UsageError(f"{folder}: not a vidannot output folder")
        with ExitStack() as stack:
            stack.enter_context(FileLock(path.with_name("lock"), timeout=wait))
            # Clustering reads from several threads; Python's SQLite serialises them.
            connection = sqlite3.connect(path, check_same_thread=False, cached_statements=0)
            stack.enter_context(closing(connection))
            _prepare(connection, folder)
            yield Store(folder, connection)
            connection.commit()
    except Timeout as error:
        raise StoreError(f"{folder}: another vidannot is using this folder; wait for it") from error
    except sqlite3.OperationalError as error:
        raise StoreError(f"{path}: {error}; once that is mended, run again") from error
    except sqlite3.DatabaseError as error:
        remedy = "delete it and annotate again; people.yaml keeps your corrections"
        raise StoreError(f"{path}: {error}; {remedy}") from error
    except OSError as error:
        raise StoreError(f"{error.filename or folder}: {error.strerror or error}") from error


def _claim(folder: Path) -> None:
    """Publishing replaces and deletes files, so it must not start among someone else's."""
    if not (folder / STORE_FOLDER).is_dir():
        taken = [
            n for n in ("index.html", "people.json", *GENERATED_FOLDERS) if (folder / n).exists()
        ]
        if taken and not (folder / "run.json").exists():
            raise UsageError(f"{folder}: it already holds {taken[0]}; choose another output folder")
        (folder / STORE_FOLDER).mkdir(parents=True, exist_ok=True)


def _prepare(connection: sqlite3.Connection, folder: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{folder}: written by a newer vidannot (format {version}, and this one reads up to "
            f"{FORMAT_VERSION}); upgrade vidannot"
        )
    if not version:
        connection.executescript(SCHEMA)
