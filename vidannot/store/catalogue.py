"""Which inputs the collection holds. An input is its content, and only `remove` takes one away."""

import re
import unicodedata
from collections.abc import Callable
from math import inf
from pathlib import Path

from vidannot.keys import digest
from vidannot.paths import folded, is_link, recalled_path
from vidannot.results import Failure
from vidannot.settings import Span
from vidannot.store.analyses import delete_analyses
from vidannot.store.database import Store
from vidannot.store.records import FAILURES, INPUTS, SETTINGS, File, FolderSettings, Input


class Catalogue:
    """Changes stay in memory until `save`."""

    def __init__(self, store: Store) -> None:
        self._store, self.folder = store, store.folder
        self.by_id = store.rows(INPUTS)
        self.failures: dict[str, Failure] = store.rows(FAILURES)
        self._used_before = self.analyses(store.get(SETTINGS))

    @property
    def inputs(self) -> list[Input]:
        """In an order that does not depend on the order in which they came."""
        return sorted(self.by_id.values(), key=lambda item: (item.source, item.id))

    def put(self, item: Input) -> Input:
        """Add or replace an input. A new one gets its id here; one with no file left goes."""
        item = item if item.id else item.replace(id=self._new_id(item))
        self.by_id[item.id] = item
        if not item.files:
            del self.by_id[item.id]
        return item

    def change_files(self, change: Callable[[File], File | None]) -> None:
        for item in self.inputs:
            self.put(item.replace(files=list(filter(None, map(change, item.files)))))

    def drop_failures(self, typed: str) -> bool:
        """Those of that path, link or name. Returns whether there were any."""
        path, before = Path(typed).absolute(), len(self.failures)
        self.failures = {
            place: failure
            for place, failure in self.failures.items()
            if (is_link(place) or not recalled_path(place, self.folder).is_relative_to(path))
            and folded(typed) not in map(folded, (failure.source, Path(failure.source).name))
        }
        return len(self.failures) < before

    def save(self, setup: FolderSettings | None) -> None:
        """Only analyses that were let go of are deleted: an interrupted run's are still of use."""
        self._store.replace(INPUTS, self.by_id)
        self._store.replace(FAILURES, self.failures)
        self._store.replace(SETTINGS, {"": setup} if setup else {})
        delete_analyses(self._store, self._used_before - self.analyses(setup))

    def analyses(self, setup: FolderSettings | None) -> set[str]:
        owners = [*self.by_id.values(), setup.portraits if setup else None]
        return {key for item in owners if item for key in item.analyses}

    def _new_id(self, item: Input) -> str:
        name = item.remote.name if item.remote else Path(item.source).stem
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        slug = re.sub(r"[^a-z0-9]+", "-", plain.lower())[:40].strip("-") or "input"
        tag = digest(item.files[0].fingerprint, item.span)
        while f"{slug}-{tag[:6]}" in self.by_id:
            tag = digest(tag)
        return f"{slug}-{tag[:6]}"


def overlap(first: Span, second: Span) -> bool:
    return max(first[0], second[0]) < min(first[1] or inf, second[1] or inf)
