"""Which album each photo is in. A file is in one album, and a moved photo leaves its old place."""

from collections import defaultdict
from pathlib import Path

from vidannot.batch.jobs import Batch
from vidannot.paths import readable
from vidannot.store.catalogue import Catalogue
from vidannot.store.records import File, Input


class Albums:
    def __init__(self, catalogue: Catalogue, batch: Batch) -> None:
        self._catalogue, self._batch = catalogue, batch
        self._albums: dict[str, Input] = {}
        self._ranks: dict[str, int] = {}
        self._known_by: dict[object, set[str]] = defaultdict(set)
        """The ids of the albums that have had a folder, or a content."""
        self._photos: dict[str, list[tuple[str, File]]] = defaultdict(list)
        """By content: each file that shows it, with its album's id."""
        for album in (item for item in catalogue.inputs if item.is_album):
            self._note(album)
            for file in album.files:
                own = file.replace(settings=file.settings or album.settings)
                self._photos[file.fingerprint].append((album.id, own))

    def add(self, new: Input, *, whole_folder: bool) -> list[str]:
        """Take in the photos of one folder. Returns the ids of the albums that they went to."""
        target = self._target(new, whole_folder)
        return list(dict.fromkeys(self._add_photo(file, target, new) for file in new.files))

    def save(self) -> None:
        files: dict[str, list[File]] = {id: [] for id in self._albums}
        for id, file in (photo for copies in self._photos.values() for photo in copies):
            album = self._albums[id]
            is_usual = not file.settings or file.settings.describes_like(album.settings)
            is_left_behind = not self._place(file).is_relative_to(self._place(album))
            settings = None if is_usual else file.settings
            files[id].append(
                file.replace(settings=settings, missing=file.missing or is_left_behind)
            )
        for id, own in files.items():
            own.sort(key=lambda file: (file.path.split("/"), file.fingerprint))
            self._catalogue.put(self._albums[id].replace(files=own))

    def _target(self, new: Input, whole_folder: bool) -> Input:
        """The album for a folder: its own, the one that it is a move of, or one around it."""
        folder = self._place(new)
        names = {name for file in new.files for name in (file.fingerprint, file.former)}
        related = {id for key in (folder, *folder.parents, *names) for id in self._known_by[key]}
        albums = [self._albums[id] for id in sorted(related, key=self._ranks.__getitem__)]
        same = [album for album in albums if album.album_folder == new.album_folder]
        if not same and whole_folder:
            same = [album for album in albums if self._has_moved(album, new, names)]
        if not same and not new.has_own_title:
            for album in albums:
                if folder.is_relative_to(self._place(album)) and any(
                    self._place(file).is_relative_to(folder) for file in album.files
                ):
                    return album
        if not same:
            target = self._catalogue.put(new)
        else:
            target = new.replace(id=same[0].id) if whole_folder else same[0]
            if titled := next((each for each in (new, same[0]) if each.has_own_title), None):
                target = target.replace(title=titled.title, has_own_title=True)
        self._note(target)
        return target

    def _note(self, album: Input) -> None:
        self._albums[album.id] = album
        self._ranks.setdefault(album.id, len(self._ranks))
        for key in (self._place(album), *(file.fingerprint for file in album.files)):
            self._known_by[key].add(album.id)

    def _has_moved(self, album: Input, new: Input, names: set[str]) -> bool:
        """Whether the new folder has taken most of its photos, or is a whole copy of it."""
        folder = self._place(new)
        if folder.is_relative_to(place := self._place(album)) or place.is_relative_to(folder):
            return False
        shared = [file for file in album.files if file.fingerprint in names]
        if len(shared) == len(album.files) == len(new.files):
            return True
        gone = sum(not self._batch.holds(self._place(file), file) for file in shared)
        return gone > len(album.files) / 2

    def _add_photo(self, file: File, target: Input, new: Input) -> str:
        copies = self._photos[file.fingerprint]
        copies += self._photos.pop(file.former, [])
        here = [copy for copy in copies if copy[1].location == file.location]
        moved = (
            (id, old)
            for id, old in sorted(copies, key=lambda copy: copy[0] != target.id)
            if not self._place(old).is_relative_to(self._place(self._albums[id]))
            or not self._batch.holds(self._place(old), old)
        )
        owner = target
        for earlier in here or filter(None, [next(moved, None)]):
            copies.remove(earlier)
            file = file.following(earlier[1])
            if here:
                owner = max(self._albums[earlier[0]], owner, key=self._claim)
        path = readable(self._place(file).relative_to(self._place(owner)).as_posix())
        copies.append((owner.id, file.replace(path=path, settings=new.settings)))
        return owner.id

    def _claim(self, album: Input) -> tuple[bool, int]:
        """Of two albums around a photo, the outer one has it, unless the inner one has a title."""
        depth = len(self._place(album).parts)
        return album.has_own_title, depth if album.has_own_title else -depth

    def _place(self, item: Input | File) -> Path:
        return item.place(self._batch.folder) or Path()
