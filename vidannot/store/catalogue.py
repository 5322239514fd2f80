"""Which inputs the collection holds. An input keeps its id when its file is moved or renamed."""

import re
import unicodedata
from math import inf
from pathlib import Path

from vidannot.errors import UsageError
from vidannot.keys import digest
from vidannot.paths import folded, recalled_path
from vidannot.store.analyses import delete_analyses
from vidannot.store.database import Store
from vidannot.store.records import INPUTS, SETTINGS, FolderSettings, Input
from vidannot.yaml_file import suggestion


class Catalogue:
    """Changes stay in memory until `save`."""

    def __init__(self, store: Store) -> None:
        self._store, self.folder = store, store.folder
        self._inputs = store.rows(INPUTS)
        self._used_before = self._analyses(store.get(SETTINGS))
        self._added: set[str] = set()

    @property
    def inputs(self) -> list[Input]:
        """In an order that does not depend on the order in which they came."""
        return sorted(self._inputs.values(), key=lambda item: (item.source, item.id))

    def location(self, item: Input) -> Path | None:
        return None if item.location is None else recalled_path(item.location, self.folder)

    def find(self, typed: str) -> Input:
        """By path, or else by id, link, title or file name."""

        def names(item: Input) -> set[str]:
            return set(map(folded, (item.id, item.source, item.title, Path(item.source).name)))

        path = Path(typed).resolve()
        found = [i for i in self.inputs if (at := self.location(i)) and at.resolve() == path]
        found = found or [item for item in self.inputs if folded(typed) in names(item)]
        if len(found) > 1:
            raise UsageError(f"{typed!r} could be {' or '.join(i.id for i in found)}; give the id")
        if not found:
            hint = suggestion(typed, [item.source for item in self.inputs])
            raise UsageError(f"no input is called {typed!r}{hint}")
        return found[0]

    def add(self, item: Input, *, add_photos: bool = False) -> Input:
        """Register an input, in place of any that it is a new version of. Its id is set here."""
        earlier = [other for other in self._inputs.values() if self._replaces(item, other)]
        earlier.sort(key=lambda other: other.files != item.files)
        if add_photos and earlier and earlier[0].settings.scan == item.settings.scan:
            files = {file.path: file for file in (*earlier[0].files, *item.files)}
            item = item.replace(files=[files[path] for path in sorted(files)])
        item = item.replace(id=earlier[0].id if earlier else self._new_id(item))
        for other in earlier:
            self.remove(other.id)
        self._inputs[item.id] = item
        self._added.add(item.id)
        return item

    def remove(self, id: str) -> None:
        del self._inputs[id]

    def save(self, setup: FolderSettings) -> None:
        """Only analyses that were let go of are deleted: an interrupted run's are still of use."""
        self._store.replace(INPUTS, self._inputs)
        self._store.put(SETTINGS, setup)
        delete_analyses(self._store, self._used_before - self._analyses(setup))

    def _analyses(self, setup: FolderSettings | None) -> set[str]:
        owners = [*self._inputs.values(), setup.portraits if setup else None]
        return {key for item in owners if item for key in item.analyses}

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
