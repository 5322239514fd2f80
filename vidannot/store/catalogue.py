"""Which inputs the collection holds. An input keeps its id when its file is moved or renamed."""

import re
import unicodedata
from math import inf
from pathlib import Path

from vidannot.store.database import Store
from vidannot.store.fingerprints import digest
from vidannot.store.records import Input, Preferences
from vidannot.store.scans import delete_scans


class Catalogue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._inputs = {item.id: item for item in store.records(Input)}
        self._added: set[str] = set()
        self._released: set[str] = set()

    @property
    def inputs(self) -> list[Input]:
        """In an order that does not depend on the order in which they came."""
        return sorted(self._inputs.values(), key=lambda item: (item.source, item.id))

    def location(self, item: Input) -> Path | None:
        return None if item.location is None else self._store.recall_path(item.location)

    def add(self, item: Input, *, add_photos: bool = False) -> Input:
        """Register an input, in place of any that it is a new version of. Its id is set here."""
        earlier = [other for other in self._inputs.values() if self._replaces(item, other)]
        earlier.sort(key=lambda other: other.files != item.files)
        if add_photos and earlier and earlier[0].settings.scan == item.settings.scan:
            files = {file.path: file for file in (*earlier[0].files, *item.files)}
            item = item.model_copy(update={"files": [files[path] for path in sorted(files)]})
        item = item.model_copy(update={"id": earlier[0].id if earlier else self._new_id(item)})
        for other in earlier:
            self.remove(other, keep_record=other.id == item.id)
        self._inputs[item.id] = item
        self._added.add(item.id)
        self._store.put_record(item, item.id)
        return item

    def remove(self, item: Input, *, keep_record: bool = False) -> None:
        del self._inputs[item.id]
        self._released.update(file.scan for file in item.files)
        if not keep_record:
            self._store.delete(Input.__name__, [item.id])

    def delete_unused_scans(self) -> None:
        """Only those that an input let go of: an interrupted run's scans are still of use."""
        used = {file.scan for item in self._inputs.values() for file in item.files}
        if preferences := self._store.get_record(Preferences):
            used.update(reference.scan for reference in preferences.references)
        delete_scans(self._store, self._released - used)

    def _replaces(self, item: Input, other: Input) -> bool:
        if item.is_album != other.is_album:
            return False
        # Two time ranges of a video stand side by side if they are apart or listed together.
        overlap = max(item.span[0], other.span[0]) < min(item.span[1] or inf, other.span[1] or inf)
        if (
            not item.is_album
            and item.span != other.span
            and (other.id in self._added or not overlap)
        ):
            return False
        same_link = item.remote and other.remote and item.remote.key == other.remote.key
        if same_link or (item.location and item.location == other.location):
            return True
        ours, theirs = ({file.fingerprint for file in each.files} for each in (item, other))
        if ours == theirs or not item.is_album:
            return ours == theirs
        location = self.location(other)
        return len(ours & theirs) > len(theirs) / 2 and not (location and location.exists())

    def _new_id(self, item: Input) -> str:
        name = item.remote.name if item.remote else Path(item.source).stem
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        slug = re.sub(r"[^a-z0-9]+", "-", plain.lower())[:40].strip("-") or "input"
        tag = digest(item.files[0].fingerprint, item.span)
        while f"{slug}-{tag[:6]}" in self._inputs:
            tag = digest(tag)
        return f"{slug}-{tag[:6]}"
