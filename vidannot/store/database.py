"""The folder's database. SQLite makes each change whole or absent, whenever a run is killed."""

import sqlite3
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from vidannot.errors import StoreError, UsageError
from vidannot.paths import GENERATED_FOLDERS, STORE_FOLDER
from vidannot.store.migrations import migrate

Row = TypeVar("Row")


@dataclass(frozen=True)
class Table(Generic[Row]):
    """Rows of one type, by id. A result that can go stale has its key for an id."""

    name: str
    row: type[Row]

    @cached_property
    def json(self) -> TypeAdapter[Row]:
        return TypeAdapter(self.row)


class Store:
    """Changes are kept once `commit` is called."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.sql = connection.execute
        self.commit = connection.commit

    def get(self, table: Table[Row], id: str = "") -> Row | None:
        found = self.sql("SELECT json FROM records WHERE kind = ? AND key = ?", [table.name, id])
        return next((table.json.validate_json(row) for (row,) in found.fetchall()), None)

    def rows(self, table: Table[Row], ids: Container[str] | None = None) -> dict[str, Row]:
        found = self.sql("SELECT key, json FROM records WHERE kind = ? ORDER BY key", [table.name])
        return {id: table.json.validate_json(row) for id, row in found if ids is None or id in ids}

    def ids(self, table: Table[Row]) -> set[str]:
        return {id for (id,) in self.sql("SELECT key FROM records WHERE kind = ?", [table.name])}

    def put(self, table: Table[Row], row: Row, id: str = "") -> None:
        values = [table.name, id, table.json.dump_json(row)]
        same = "SELECT 1 FROM records WHERE kind = ? AND key = ? AND json = ?"
        if not self.sql(same, values).fetchall():
            self.sql("REPLACE INTO records VALUES (?, ?, ?)", values)

    def delete(self, table: Table[Row], ids: Iterable[str]) -> None:
        for id in ids:
            self.sql("DELETE FROM records WHERE kind = ? AND key = ?", [table.name, id])

    def replace(self, table: Table[Row], rows: Mapping[str, Row]) -> None:
        """Make these the table's only rows, which is how stale ones go."""
        self.delete(table, self.ids(table) - rows.keys())
        for id, row in rows.items():
            self.put(table, row, id)


def database_of(folder: Path) -> Path:
    return folder / STORE_FOLDER / "store.sqlite"


@contextmanager
def open_store(folder: str | Path, *, create: bool = False) -> Iterator[Store]:
    """Hold the folder's lock, and turn the disk's errors into ones that name the place."""
    folder = Path(folder).absolute()
    path = database_of(folder)
    try:
        if create:
            _claim(folder)
        elif not path.is_file():
            raise UsageError(f"{folder}: not a vidannot output folder")
        with ExitStack() as stack:
            stack.enter_context(FileLock(path.with_name("lock"), timeout=0.5 if create else 3))
            # Clustering reads from several threads; Python's SQLite serialises them.
            connection = sqlite3.connect(path, check_same_thread=False, cached_statements=0)
            stack.enter_context(closing(connection))
            migrate(connection, folder)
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
