"""The folder's database. SQLite makes each change whole or absent, whenever a run is killed."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar
from urllib.parse import quote

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from vidannot.errors import StoreError, UsageError
from vidannot.paths import GENERATED_FOLDERS, STORE_FOLDER
from vidannot.store.migrations import FORMAT_VERSION, migrate, version_of

Row = TypeVar("Row")

DAMAGED_COPY = f"{STORE_FOLDER}/damaged.sqlite"
_PASSING = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)
"""Faults of the disk or of the moment, not of the database."""


@dataclass(frozen=True)
class Table(Generic[Row]):
    """Rows of one type, by id. A result that can go stale has its key for an id."""

    name: str
    row: type[Row]
    is_cache: bool = False
    """Whether a damaged row can simply be done without."""

    @cached_property
    def adapter(self) -> TypeAdapter[Row]:
        return TypeAdapter(self.row)


class Store:
    """Changes are kept once `commit` is called. In a read-only folder they are passed over."""

    def __init__(
        self, folder: Path, connection: sqlite3.Connection, *, is_writable: bool = True
    ) -> None:
        self.folder, self.is_writable = folder, is_writable
        self.sql = connection.execute
        self.commit = connection.commit

    def get(self, table: Table[Row], id: str = "") -> Row | None:
        return self.rows(table, [id]).get(id)

    def rows(self, table: Table[Row], ids: Iterable[str] | None = None) -> dict[str, Row]:
        query, values = "SELECT key, json FROM records WHERE kind = ?", [table.name]
        if ids is not None:
            query += " AND key IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(list(ids)))
        return self._parsed(table, self.sql(f"{query} ORDER BY key", values).fetchall())

    def ids(self, table: Table[Row]) -> set[str]:
        return {id for (id,) in self.sql("SELECT key FROM records WHERE kind = ?", [table.name])}

    def put(self, table: Table[Row], row: Row, id: str = "") -> None:
        values = [table.name, id, table.adapter.dump_json(row)]
        same = "SELECT 1 FROM records WHERE kind = ? AND key = ? AND json = ?"
        if self.is_writable and not self.sql(same, values).fetchall():
            self.sql("REPLACE INTO records VALUES (?, ?, ?)", values)

    def delete(self, table: Table[Row], ids: Iterable[str]) -> None:
        for id in ids if self.is_writable else ():
            self.sql("DELETE FROM records WHERE kind = ? AND key = ?", [table.name, id])

    def replace(self, table: Table[Row], rows: Mapping[str, Row]) -> None:
        """Make these the table's only rows, which is how stale ones go."""
        self.delete(table, self.ids(table) - rows.keys())
        for id, row in rows.items():
            self.put(table, row, id)

    def _parsed(self, table: Table[Row], found: Iterable[tuple[str, bytes]]) -> dict[str, Row]:
        rows = {}
        for id, text in found:
            try:
                rows[id] = table.adapter.validate_json(text)
            except ValidationError as error:
                if not table.is_cache:
                    raise damaged(self.folder, f"a record of `{table.name}` is damaged") from error
        return rows


def damaged(folder: Path, cause: object) -> StoreError:
    remedy = "`vidannot repair` on its folder saves what can be read"
    return StoreError(f"{database_of(folder)}: {cause}; {remedy}")


def database_of(folder: Path) -> Path:
    return folder / STORE_FOLDER / "store.sqlite"


@contextmanager
def open_store(folder: str | Path, *, write: bool = False, create: bool = False) -> Iterator[Store]:
    """Without `write` or `create`, a folder that we may only read opens too."""
    with locked(folder, write=write, create=create) as (folder, is_writable), ExitStack() as stack:

        def connect(address: str) -> sqlite3.Connection:
            # Clustering reads from several threads; Python's SQLite serialises them.
            connection = sqlite3.connect(
                address, check_same_thread=False, cached_statements=0, uri=True
            )
            return stack.enter_context(closing(connection))

        path = database_of(folder)
        connection = connect(str(path) if is_writable else f"file:{quote(bytes(path))}?mode=ro")
        if not is_writable and version_of(connection, folder) < FORMAT_VERSION:
            connection.backup(copy := connect(""))
            connection = copy
        connection.execute("PRAGMA secure_delete = ON")
        migrate(connection, folder)
        yield Store(folder, connection, is_writable=is_writable)
        connection.commit()


@contextmanager
def locked(folder: str | Path, *, write: bool, create: bool = False) -> Iterator[tuple[Path, bool]]:
    """Hold the folder's lock if it is writable, and give the disk's errors a place and a remedy."""
    folder = Path(folder).absolute()
    path = database_of(folder)
    try:
        if create:
            _claim(folder)
        elif not path.is_file():
            raise UsageError(f"{folder}: not a vidannot output folder")
        is_writable = all(os.access(p, os.W_OK) for p in (folder, path.parent, path) if p.exists())
        if not is_writable and (write or create):
            raise StoreError(f"{folder}: the folder is read-only")
        lock = FileLock(path.with_name("lock"), timeout=0.5 if create else 3)
        with lock if is_writable else nullcontext():
            yield folder, is_writable
    except Timeout as error:
        raise StoreError(f"{folder}: another vidannot is using this folder; wait for it") from error
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING:
            raise StoreError(f"{path}: {error}; once that is mended, run again") from error
        raise damaged(folder, error) from error
    except OSError as error:
        raise StoreError(f"{error.filename or folder}: {error.strerror or error}") from error


def _claim(folder: Path) -> None:
    """Publishing replaces and deletes files, so it must not start among someone else's."""
    if not (folder / STORE_FOLDER).is_dir():
        for name in ("index.html", "people.json", "run.json", *sorted(GENERATED_FOLDERS)):
            if os.path.lexists(folder / name):
                raise UsageError(f"{folder}: it already holds {name}; choose another output folder")
        (folder / STORE_FOLDER).mkdir(parents=True, exist_ok=True)
