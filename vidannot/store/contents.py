"""Everything that has been scanned into a folder, loaded for identifying and publishing."""

from collections.abc import Iterable
from functools import cached_property

from vidannot.errors import UsageError
from vidannot.scan.records import TrackRecord
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store
from vidannot.store.places import Locator, Place, TrackKey
from vidannot.store.records import Preferences
from vidannot.store.scans import load_scan


class Contents:
    def __init__(self, store: Store) -> None:
        preferences = store.get_record(Preferences)
        if preferences is None:
            raise UsageError(f"{store.folder}: no run has finished in this folder yet")
        self.store, self.preferences = store, preferences
        self.inputs = Catalogue(store).inputs
        owners = [(item, file) for item in self.inputs for file in item.files]
        self.owners = {file.scan: (item, file) for item, file in reversed(owners)}
        """The first input and file with each scan; a photo can be in several albums."""
        self.scans = {
            key: load_scan(store, key) for key in dict.fromkeys(f.scan for _, f in owners)
        }
        self.fingerprints = {key: file.fingerprint for key, (_, file) in self.owners.items()}
        self.locator = Locator(self.scans, self.fingerprints)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each file's name as users see it, by fingerprint."""
        return {file.fingerprint: item.name_of(file) for item, file in self.owners.values()}

    def track(self, key: TrackKey) -> TrackRecord:
        return self.scans[key.scan].tracks[key.track]

    def tracks_of(self, scan: str) -> list[TrackKey]:
        return [TrackKey(scan, index) for index in range(len(self.scans[scan].tracks))]

    def place(self, key: TrackKey) -> Place:
        return Place.of(self.fingerprints[key.scan], self.track(key))

    def frames(self, keys: Iterable[TrackKey]) -> frozenset[tuple[str, float]]:
        return frozenset((key.scan, seen.time) for key in keys for seen in self.track(key).boxes)

    def best_first(self, keys: Iterable[TrackKey]) -> list[TrackKey]:
        return sorted(keys, key=lambda key: (-self.track(key).quality, key))
