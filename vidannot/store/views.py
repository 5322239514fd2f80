"""The stored pointsets of whole pictures, and their index: a row of words for each."""

from collections.abc import Iterable, Iterator

from vidannot.store.database import Store, damaged

_INDEX = "words"
"""It lies among the pictures of its analysis, and so is deleted with them."""


def view(store: Store, key: str, number: int) -> bytes:
    from vidannot.shots.views import POINT

    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = 'views' AND number = ?"
    for (points,) in store.sql(query, [key, number]).fetchall():
        if isinstance(points, bytes) and not len(points) % POINT.itemsize:
            return points
    raise damaged(store.folder, "a pointset is damaged")


def indexes(store: Store, keys: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each analysis's words. They are worked out at the first search, and kept."""
    import numpy as np

    from vidannot.shots.views import POINT, POINTS, words

    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = ? ORDER BY number"
    for key in keys:
        if kept := store.sql(query, [key, _INDEX]).fetchone():
            yield key, kept[0]
            continue
        views = [each for (each,) in store.sql(query, [key, "views"])]
        rows = np.zeros((len(views), POINTS), "<u4")
        used = (
            np.arange(POINTS) < np.array([len(each) // POINT.itemsize for each in views])[:, None]
        )
        rows[used] = words(np.frombuffer(b"".join(views), POINT)["values"])
        if store.is_writable:
            store.sql("REPLACE INTO pictures VALUES (?, ?, 0, ?)", [key, _INDEX, rows.tobytes()])
        yield key, rows.tobytes()


def drop_index(store: Store, key: str) -> None:
    store.sql("DELETE FROM pictures WHERE scan = ? AND kind = ?", [key, _INDEX])
