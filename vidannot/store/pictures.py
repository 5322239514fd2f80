"""The bulky parts of analyses: JPEGs and pointsets, by key, kind and number."""

from vidannot.store.database import Store

STILL, WORDS = "still", "words"
"""Kinds that are made on demand. They lie beside keyframes and views, and go with them."""


def picture(store: Store, key: str, kind: str, number: int) -> bytes | None:
    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = ? AND number = ?"
    rows = store.sql(query, [key, kind, number]).fetchall()
    return rows[0][0] if rows and isinstance(rows[0][0], bytes) else None


def pictures(store: Store, key: str, kind: str) -> list[bytes]:
    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = ? ORDER BY number"
    return [data for (data,) in store.sql(query, [key, kind])]


def put_picture(store: Store, key: str, kind: str, number: int, data: bytes) -> None:
    if store.is_writable:
        store.sql("REPLACE INTO pictures VALUES (?, ?, ?, ?)", [key, kind, number, data])


def drop_pictures(store: Store, key: str, kind: str) -> None:
    store.sql("DELETE FROM pictures WHERE scan = ? AND kind = ?", [key, kind])
