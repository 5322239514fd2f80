"""Taking things out of an output folder: inputs, missing files, and a person for good."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from vidannot.errors import UsageError
from vidannot.paths import as_texts, folded, recalled_path
from vidannot.people.assignment import Identity
from vidannot.people.corrections import render_without
from vidannot.people.lookup import find_person
from vidannot.people.suggestions import captions_of
from vidannot.people.tags import tagged_faces
from vidannot.pipeline.identifying import ANCHORS, CLUSTERS, identify
from vidannot.pipeline.publishing import PUBLISHED, publish
from vidannot.publish.report.media import drop_proxies
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.store import history
from vidannot.store.analyses import analysis_keys, delete_analyses, erase_stored
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import DAMAGED_COPY, Store, open_store
from vidannot.store.erased import ERASED
from vidannot.store.lookup import InputLookup
from vidannot.store.records import (
    FINGERPRINTS,
    FORGOTTEN_NAMES,
    FORGOTTEN_PORTRAITS,
    REMOVED,
    File,
    FolderSettings,
    name_key,
)


@dataclass(frozen=True)
class Forgotten:
    """What is left of a person who was forgotten."""

    collection: Collection
    sources: list[Path]
    """The videos and photos that show them, which are never changed."""
    mentions: list[Path]
    """Files in the output folder that still hold their name: yours, or by the name of an input."""


def remove(
    folder: str | Path, inputs: Iterable[str | Path] = (), *, missing: bool = False
) -> Collection:
    """Take out inputs or failures, by id, path, link or title; or the files that are `missing`.

    Downloads are deleted. Your own files and your corrections are kept.

    >>> vidannot.remove("out", ["demo.mp4"]).videos
    []
    """
    names = as_texts(inputs)
    if not names and not missing:
        raise UsageError("give the inputs to remove, or ask for those that are missing")
    with open_store(folder, write=True) as store:
        setup, catalogue = identify(store).setup, Catalogue(store)
        before = [*catalogue.inputs, *store.rows(REMOVED).values()]
        lookup = InputLookup(before, store.folder)
        known_people = setup.known_people and recalled_path(setup.known_people, store.folder)
        for typed in names:
            had_failed = catalogue.drop_failures(typed)
            if item := lookup.find(typed):
                catalogue.put(item.replace(files=[]))
                if item.is_album:
                    catalogue.drop_failures(str(item.place(store.folder)))
            elif known_people in (Path(typed).absolute(), Path(typed).resolve()):
                setup = setup.replace(known_people=None, portraits=None)
            elif not had_failed:
                raise lookup.unknown(typed)
        if missing:
            _drop_missing(catalogue)
        for item in before:
            if item.id not in catalogue.by_id:
                store.put(REMOVED, item, item.id)
        _save_and_sweep(store, catalogue, setup)
        return publish(store, identify(store)).collection


def forget(folder: str | Path, person: str) -> Forgotten:
    """Erase a person's name, crops and descriptions for good, and mask their face in our pictures.

    >>> left = vidannot.forget("out", "p1")
    >>> [person.id for person in left.collection.people], [path.name for path in left.sources]
    (['p2'], ['both.jpg', 'collins.jpg', 'demo.mp4'])
    """
    with open_store(folder, write=True) as store:
        before, catalogue = identify(store), Catalogue(store)
        who = find_person(before.assignment.people, person)
        names = who.names
        marks: dict[str, list[TrackRecord]] = {}
        for track in who.tracks:
            content = before.seen.scans[track.scan].fingerprint
            marks.setdefault(content, []).append(before.seen.track(track))
        files = [file for item in before.inputs for file in item.files if file.fingerprint in marks]
        for content, own in marks.items():
            store.put(ERASED, [*(store.get(ERASED, content) or []), *own], content)
        _forget_names(store, catalogue, before, who)
        for _, file in before.owners.values():
            if file.fingerprint in marks or before.seen.scans[file.scan].lines:
                erase_stored(store, file, marks.get(file.fingerprint, []))
        drop_proxies(
            store.folder, {i.id for i in before.inputs if i.files[0].fingerprint not in marks}
        )
        _save_and_sweep(store, catalogue, _setup_without(store, before, who.id, names))
        anchors = store.get(ANCHORS) or {}
        store.put(ANCHORS, {id: places for id, places in anchors.items() if id != who.id})
        clusters = store.rows(CLUSTERS).items()
        store.replace(
            CLUSTERS, {"": [c for _, own in clusters for c in own if c.name not in names]}
        )
        store.replace(PUBLISHED, {})
        text = before.corrections_text
        rest = render_without(before.corrections, text, who.id, who.entry, names)
        history.rewrite(store, text, rest)
        collection = publish(store, identify(store)).collection
        store.commit()
        store.sql("VACUUM")  # Earlier releases left deleted rows in the file's free space.
    sources = {place for file in files if (place := file.place(store.folder))}
    ordered = sorted(sources, key=lambda path: (path.name, path))
    return Forgotten(collection, ordered, _mentions(store.folder, names))


def _drop_missing(catalogue: Catalogue) -> None:
    taken = {f.location for item in catalogue.inputs for f in item.files if not f.missing}

    def kept(file: File) -> File | None:
        place = file.place(catalogue.folder)
        may_be_back = place and place.exists() and file.location not in taken
        return None if file.missing and not may_be_back else file

    catalogue.change_files(kept)


def _save_and_sweep(store: Store, catalogue: Catalogue, setup: FolderSettings) -> None:
    """Interrupted runs and repairs leave faces behind too."""
    catalogue.save(setup)
    delete_analyses(store, analysis_keys(store) - catalogue.analyses(setup))
    kept = {file.fingerprint for item in catalogue.inputs for file in item.files}
    known = store.rows(FINGERPRINTS)
    store.delete(FINGERPRINTS, [key for key in known if known[key].content not in kept])
    (store.folder / DAMAGED_COPY).unlink(missing_ok=True)


def _forget_names(store: Store, catalogue: Catalogue, before: Snapshot, who: Identity) -> None:
    """Their names, and any other that tags or captions gave them and that is nobody else's."""
    tags = tagged_faces(before.inputs, before.seen)
    theirs = {name_key(tags[track]) for track in who.tracks if track in tags}
    clues = captions_of(before.seen, before.assignment).get(who, [])
    theirs |= {name_key(re.sub(r"^\w+\. (?=.+ )", "", c.caption.name)) for c in clues}  # No title.
    theirs -= {name_key(name) for person in before.assignment.people for name in person.names}
    theirs |= set(map(name_key, who.names))
    for key in theirs:
        store.put(FORGOTTEN_NAMES, True, key)
    catalogue.change_files(
        lambda file: file.replace(tags=[t for t in file.tags if name_key(t.name) not in theirs])
    )


def _setup_without(store: Store, before: Snapshot, person: str, names: list[str]) -> FolderSettings:
    """Without their exports, and their reference photos."""
    setup = before.setup.replace(exports=[e for e in before.setup.exports if e[1] != person])
    if not (album := setup.portraits):
        return setup
    theirs = [file for file in album.files if folded(file.portrays) in map(folded, names)]
    for file in theirs:
        store.put(FORGOTTEN_PORTRAITS, True, file.fingerprint)
    notes = [note for note in album.notes if not any(name in note for name in names)]
    files = [file for file in album.files if file not in theirs]
    return setup.replace(portraits=album.replace(files=files, notes=notes))


def _mentions(folder: Path, names: list[str]) -> list[Path]:
    texts = [*folder.glob("*.*"), *folder.glob("exports/**/*.*"), *folder.glob(".exports/*")]
    wanted = [name.encode() for name in names]
    return sorted(
        path
        for path in texts
        if path.is_file()
        and path.stat().st_size < 10**8
        and any(map(path.read_bytes().__contains__, wanted))
    )
