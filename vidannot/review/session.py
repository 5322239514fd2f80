"""An output folder under review: its current results, its edits, and what may be served."""

import os
import threading
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from pydantic import JsonValue

from vidannot.errors import InputError, UsageError, VidannotError
from vidannot.folder import closest_pairs, correct, load, refresh
from vidannot.keys import digest
from vidannot.people.edits import Edit
from vidannot.proxies import make_proxy
from vidannot.publish.manifest import Manifest
from vidannot.publish.report.media import media_files, proxy_of
from vidannot.results import Collection, VideoAnnotations, label_of

_PUBLISHED = ("report", "exports")


class Review:
    """Safe to call from several threads. The folder is changed by one call at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._lock = threading.Lock()
        self._copying: dict[str, float | Exception] = {}
        self._videos: dict[str, Path] = {}
        self._adopt(refresh(folder))

    def catch_up(self) -> str | None:
        """Take in what an editor or another command changed. Returns why that failed, if it did."""
        with self._lock:
            try:
                self._catch_up()
            except (VidannotError, OSError) as error:
                return str(error)
        return None

    def _catch_up(self) -> None:
        if self._stamps != self._read_stamps():
            self._adopt(load(self.folder))

    def edit(self, edit: Edit, shown: Mapping[str, str | None]) -> JsonValue:
        """`shown` has the names that the user's page gives to the people whom it concerns."""
        with self._lock:
            self._catch_up()
            was = self.revision
            self._check(shown)
            self._adopt(correct(self.folder, edit))
            step = self._collection.step.model_dump() if self._collection.step else None
            return {"step": step, "was": was, "revision": self.revision, "names": {**self.names}}

    def _check(self, shown: Mapping[str, str | None]) -> None:
        now = {person.id: person.name for person in self._collection.people}
        for person, name in shown.items():
            label = label_of(person, name)
            if person not in now:
                raise UsageError(f"Not saved: {label} has been merged or hidden elsewhere.")
            if now[person] != name:
                new = label_of(person, now[person])
                raise UsageError(
                    f"Not saved: {label} has become {new} elsewhere. Do it again if you mean to."
                )

    @property
    def revision(self) -> str:
        return digest(self._stamps)

    @property
    def names(self) -> dict[str, str]:
        return {person.id: person.name for person in self._collection.people if person.name}

    def current(self) -> Collection:
        self.catch_up()
        return self._collection

    def frame(self, video: str, time: float) -> bytes:
        """A JPEG."""
        from vidannot.media.excerpts import picture_at
        from vidannot.media.pixels import fit, jpeg

        if not (file := self._collection.locations.get(video)):
            raise InputError("its file is gone")
        return jpeg(fit(picture_at(file, time, can_enter=video in self._collection.enterable), 640))

    def proxy(self, id: str) -> JsonValue:
        """The address of a video's playable copy; or how far it is, having begun it."""
        path = proxy_of(self.folder, id)
        if not (video := next((each for each in self._collection.videos if each.id == id), None)):
            raise UsageError(f"no video is called {id!r}")
        if path.is_file():
            self._videos[address := path.relative_to(self.folder).as_posix()] = path
            self._copying.pop(id, None)
            return {"address": address}
        if isinstance(state := self._copying.get(id), Exception):
            del self._copying[id]
            raise InputError(f"No playable copy can be made: {state}")
        if state is None:
            self._copying[id] = 0
            threading.Thread(target=self._copy, args=[video], daemon=True).start()
        return {"progress": state or 0}

    def _copy(self, video: VideoAnnotations) -> None:
        try:
            make_proxy(self._collection, video, partial(self._copying.__setitem__, video.id))
        except Exception as error:  # The page that waits is told, whatever it is.
            self._copying[video.id] = error

    def pairs(self, limit: int) -> tuple[Collection, list[tuple[str, str]]]:
        """The people who are most likely to be one, with the collection that holds them."""
        self.catch_up()
        with self._lock:
            return self._collection, closest_pairs(self.folder, limit)

    @property
    def suggested(self) -> int:
        return sum(bool(person.suggested_name) for person in self._collection.people)

    def file(self, address: str) -> Path | None:
        """The file at `address`, if it belongs to the report or is an annotated video."""
        file = self._videos.get(address, self.folder / address)
        if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on impossible names.
            return None
        if address in self._videos:
            return file
        parts = address.split("/")
        published = parts[0] in _PUBLISHED and not any(part.startswith(".") for part in parts)
        listed = published or address in self._results
        return file if listed and file.resolve() == file else None  # No link leads elsewhere.

    def _adopt(self, collection: Collection) -> None:
        self._collection = collection
        self._stamps = self._read_stamps()
        # A page that is open may go on with the original, once there is a playable copy.
        kept = {a: f for a, f in self._videos.items() if Path(a).stem in collection.locations}
        self._videos = kept | dict(media_files(collection).values())
        self._results = Manifest(self.folder).entries

    def _read_stamps(self) -> list[int]:
        files = (self.folder / name for name in ("people.yaml", "people.json", "index.html"))
        return [file.stat().st_mtime_ns if file.exists() else 0 for file in files]
