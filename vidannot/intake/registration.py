"""Bringing requests into the collection: scan them, then register those that gave a result."""

from pathlib import Path

from vidannot.errors import InputError
from vidannot.intake.batch import Batch, Scanned
from vidannot.intake.requests import Request
from vidannot.people.known import reference_photos, subject
from vidannot.results import Failure, InputStatus
from vidannot.settings import Settings
from vidannot.sources.local import readable
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store
from vidannot.store.records import File, Input, Reference
from vidannot.store.scans import load_scan


class Intake:
    def __init__(self, store: Store, batch: Batch, settings: Settings) -> None:
        self.catalogue = Catalogue(store)
        self.references: list[Reference] = []
        self.reference_notes: list[str] = []
        self._store, self._batch, self._settings = store, batch, settings

    def take(
        self, requests: list[Request], known_people: Path | None
    ) -> tuple[list[InputStatus], list[Failure]]:
        names = reference_photos(known_people) if known_people else {}
        portraits = Request(
            readable(known_people.name) if known_people else "",
            self._settings.scan,
            known_people if names else None,
            tuple(names),
        )
        outdated = [
            self._again(i)
            for i in self.catalogue.inputs
            if not i.settings.describes_like(self._settings)
        ]
        self._batch.scan([*requests, *outdated, portraits])
        for request in outdated:
            if (item := self._input(request, [])) and len(item.files) >= len(request.photos):
                self.catalogue.add(item)
        statuses: dict[object, InputStatus] = {}
        failures: list[Failure] = []
        # In order of name, so that the order of the list decides nothing.
        for request in sorted(requests, key=lambda r: (not r.title, r.source, str(r.location))):
            item = self._input(request, failures)
            if (
                item
                and (content := (item.span, *(file.fingerprint for file in item.files)))
                not in statuses
            ):
                item = self.catalogue.add(item, add_photos=not request.whole_folder)
                scanned = any(file.scan in self._batch.new_scans for file in item.files)
                statuses[content] = InputStatus(
                    id=item.id,
                    source=item.source,
                    scanned=scanned,
                    complete=not item.notes,
                    notes=item.notes,
                )
        for photo, name in names.items():
            self._add_reference(portraits, photo, name)
        return list(statuses.values()), list(dict.fromkeys(failures))

    def _again(self, item: Input) -> Request:
        """Only faces described by one method can be compared, so a new one rescans them all."""
        location = self.catalogue.location(item)
        photos = (
            tuple(location / file.path for file in item.files) if item.is_album and location else ()
        )
        return Request(
            item.source,
            self._settings.scan,
            location,
            photos,
            True,
            item.remote,
            item.title,
            item.span,
        )

    def _input(self, request: Request, failures: list[Failure]) -> Input | None:
        files = []
        for path in request.photos or [request.location or Path()]:
            outcome = self._batch.outcome(request, path)
            if isinstance(outcome, Scanned):
                name = request.name_of(path).removeprefix(request.source).removeprefix("/")
                files.append(File(path=name, fingerprint=outcome.fingerprint, scan=outcome.scan))
            else:
                failures.append(Failure(source=request.name_of(path), cause=outcome))
        if not files:
            return None
        if request.photos:
            unread = len(request.photos) - len(files)
            notes = (
                [f"{unread} of its {len(request.photos)} photos could not be read."]
                if unread
                else []
            )
        else:
            notes = load_scan(self._store, files[0].scan).damage
        fetched = request.remote and self._batch.fetched(request.remote)
        if fetched:
            location, title = fetched.location, fetched.origin.title or fetched.remote.name
        else:
            location = self._store.remember_path(request.location or Path())
            title = request.source if request.photos else Path(request.source).stem
        return Input(
            id="",
            source=request.source,
            title=request.title or title,
            location=location,
            is_album=bool(request.photos),
            files=files,
            settings=self._settings.model_copy(update={"scan": request.scan}),
            span=request.span,
            remote=request.remote,
            origin=fetched.origin if fetched else None,
            notes=notes,
        )

    def _add_reference(self, portraits: Request, photo: Path, name: str) -> None:
        outcome = self._batch.outcome(portraits, photo)
        try:
            if isinstance(outcome, str):
                raise InputError(outcome)
            track = subject(load_scan(self._store, outcome.scan))
            self.references.append(Reference(name=name, scan=outcome.scan, track=track))
        except InputError as error:
            self.reference_notes.append(f"{portraits.name_of(photo)} names nobody: {error}.")
