"""Saving what can still be read of a damaged database."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from vidannot.errors import StoreError
from vidannot.store.analyses import analysis_keys, delete_analyses, load_observations
from vidannot.store.database import DAMAGED_COPY, Row, Store, Table, database_of
from vidannot.store.erased import ERASED, ERASED_LINES
from vidannot.store.migrations import migrate, version_of
from vidannot.store.records import INPUTS, SETTINGS, File, FolderSettings, Input


def rebuild(folder: Path) -> list[str]:
    """Replace the database with one that is whole. Returns what was lost. Needs the lock."""
    path = database_of(folder)
    (fresh := path.with_suffix(".partial")).unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(fresh)) as new:
        version = None
        with suppress(sqlite3.DatabaseError):
            version = version_of(old, folder)
        migrate(new, folder, until=version)
        is_whole, *_ = [_copy(old, new, table) for table in ("records", "faces", "pictures")]
        new.commit()
        migrate(new, folder)
        lost = _drop_damaged(Store(folder, new))
        new.commit()
    path.replace(folder / DAMAGED_COPY)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    fresh.replace(path)
    return lost if is_whole else [*lost, "any other input that is no longer in the report"]


def _copy(old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> bool:
    """Damage stops a reader where it lies, so we go on from ever further behind it."""
    last, skip, is_whole = 0, 1, True
    while last < 2**40:
        try:
            for rowid, *row in old.execute(f"SELECT rowid, * FROM {table} WHERE rowid > ?", [last]):
                new.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)
                last, skip = max(last, rowid), 1
            break
        except sqlite3.DatabaseError:
            last, skip, is_whole = last + skip, skip + 1 + skip // 8, False
    return is_whole


def _drop_damaged(store: Store) -> list[str]:
    lost, inputs = [], {}
    for id in store.ids(INPUTS):
        try:
            item = store.get(INPUTS, id)
        except StoreError:
            item = None
            lost.append(id)
        if item and (files := [file for file in item.files if _is_whole(store, item, file)]):
            inputs[id] = item.replace(files=files)
        if item and len(files) < len(item.files):
            lost.append(item.remote.source if item.remote else str(item.place(store.folder)))
    store.replace(INPUTS, inputs)
    setup = next((FolderSettings(settings=item.settings) for item in inputs.values()), None)
    with suppress(StoreError):
        setup = store.get(SETTINGS) or setup
    if (
        setup
        and (album := setup.portraits)
        and not all(_is_whole(store, album, f) for f in album.files)
    ):
        setup = setup.replace(portraits=None)
    store.replace(SETTINGS, {"": setup} if setup else {})
    kept = [*inputs.values(), *filter(None, [setup.portraits if setup else None])]
    delete_analyses(store, analysis_keys(store) - {key for item in kept for key in item.analyses})
    _drop_unreadable(store, ERASED)
    _drop_unreadable(store, ERASED_LINES)
    return sorted(lost)


def _drop_unreadable(store: Store, table: Table[Row]) -> None:
    for id in store.ids(table):
        try:
            store.get(table, id)
        except StoreError:
            store.delete(table, [id])


def _is_whole(store: Store, item: Input, file: File) -> bool:
    from vidannot.store.views import all_views

    try:
        if key := file.analyses.get("views"):
            all_views(store, key)
        seen = load_observations(store, [item.replace(files=[file])])
        for number in range(len(seen.scans[file.scan].keyframe_times)):
            seen.keyframe(file.scan, number)
        for track in seen.tracks_of(file.scan):
            seen.thumbnail(track)
            seen.faces(track)
        for caption in filter(None, (line.caption for line in seen.scans[file.scan].lines)):
            seen.caption(file.scan, caption.picture)
    except StoreError:
        return False
    return True
