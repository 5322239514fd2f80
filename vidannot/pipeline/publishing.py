"""Phase three: from a snapshot to the result files."""

from vidannot.identify.people import CLUSTERER
from vidannot.paths import recalled_path
from vidannot.publish.collection import build_collection
from vidannot.publish.manifest import publisher
from vidannot.publish.outputs import Published, write_results
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection
from vidannot.sources.cache import discard
from vidannot.store.database import Store, Table
from vidannot.store.records import (
    LINKS,
    REMOVED,
)

PUBLISHED = Table("published", bool, is_cache=True)


def publish(store: Store, snapshot: Snapshot) -> Published:
    """Write each result file that is missing or stale."""
    store.replace(PUBLISHED, {})
    store.commit()
    published = write_results(snapshot)
    _discard_downloads(store, snapshot)
    if not published.faults:
        store.put(PUBLISHED, True, _published_key(snapshot))
    return published


def _discard_downloads(store: Store, snapshot: Snapshot) -> None:
    """Last of all, so that a `remove` that was killed can be finished."""
    if removed := [item.files[0] for item in store.rows(REMOVED).values()]:
        kept = {file.fingerprint for item in snapshot.inputs for file in item.files}
        gone = {
            name for f in removed if f.fingerprint not in kept for name in (f.fingerprint, f.former)
        }
        for key, link in store.rows(LINKS).items():
            if link.fingerprint.content in gone:
                if link.location:
                    discard(recalled_path(link.location, store.folder))
                store.delete(LINKS, [key])
        store.replace(REMOVED, {})


def is_published(store: Store, snapshot: Snapshot) -> bool:
    return bool(store.get(PUBLISHED, _published_key(snapshot)))


def _published_key(snapshot: Snapshot) -> str:
    # All else that changes a folder goes on to `publish`, which drops this key first.
    return publisher().key(snapshot.corrections_text, CLUSTERER)


def current_collection(store: Store, snapshot: Snapshot, *, is_checked: bool = False) -> Collection:
    if not store.is_writable or (is_published(store, snapshot) and not is_checked):
        return build_collection(snapshot)
    return publish(store, snapshot).collection
