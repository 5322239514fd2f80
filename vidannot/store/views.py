"""The stored pointsets of whole pictures, and their index."""

from collections.abc import Iterable, Iterator

from vidannot.shots.views import POINT, index_of
from vidannot.store.database import Store, damaged
from vidannot.store.pictures import WORDS, picture, pictures, put_picture


def view(store: Store, key: str, number: int) -> bytes:
    points = picture(store, key, "views", number)
    if points is None or len(points) % POINT.itemsize:
        raise damaged(store.folder, "a pointset is damaged")
    return points


def indexes(store: Store, keys: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each analysis's words. They are worked out at the first search, and kept."""
    for key in keys:
        if (index := picture(store, key, WORDS, 0)) is None:
            put_picture(store, key, WORDS, 0, index := index_of(pictures(store, key, "views")))
        yield key, index
