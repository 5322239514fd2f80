"""The stored pointsets of whole pictures, and their index."""

from collections.abc import Iterable, Iterator

from vidannot.scan.analysers.views import Views, ViewTimes
from vidannot.shots.views import POINT, index_of
from vidannot.store.analyses import table_of
from vidannot.store.database import Store, damaged
from vidannot.store.pictures import WORDS, picture, pictures, put_picture


def view(store: Store, key: str, number: int) -> bytes:
    return _checked(store, picture(store, key, "views", number))


def _checked(store: Store, points: bytes | None) -> bytes:
    if not isinstance(points, bytes) or len(points) % POINT.itemsize:
        raise damaged(store.folder, "a pointset is damaged")
    return points


def all_views(store: Store, key: str) -> list[bytes]:
    found, record = pictures(store, key, "views"), store.get(table_of(Views), key)
    if not isinstance(record, ViewTimes) or len(found) != len(record.times):
        raise damaged(store.folder, "a pointset is lost")
    return [_checked(store, points) for points in found]


def indexes(store: Store, keys: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each analysis's words. They are worked out at the first search, and kept."""
    for key in keys:
        if (index := picture(store, key, WORDS, 0)) is None:
            put_picture(store, key, WORDS, 0, index := index_of(all_views(store, key)))
        yield key, index
