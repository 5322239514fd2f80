"""The Python interface for searching an output folder."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import cast

from vidannot.batch.pool import Pool
from vidannot.batch.tasks import Job
from vidannot.config import Config
from vidannot.errors import InputError, UsageError, naming
from vidannot.identify.clustering import Group
from vidannot.identify.references import subject
from vidannot.paths import as_texts, recalled_path
from vidannot.people.corrections import parse_corrections
from vidannot.people.lookup import find_person
from vidannot.pipeline.identifying import identify
from vidannot.pipeline.publishing import current_collection
from vidannot.publish.pictures import keyframe_path
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Camera, Content, Match, Scale
from vidannot.scan.analysers.faces import Faces, Tracks
from vidannot.scan.analysers.views import Views, ViewTimes
from vidannot.search import matches, selection
from vidannot.store import history
from vidannot.store.analyses import load_observations
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store, open_store
from vidannot.store.lookup import InputLookup
from vidannot.store.records import File, Input
from vidannot.validation import validate

log = logging.getLogger(__name__)


def find(
    folder: str | Path,
    *,
    names: Iterable[str] = (),
    people: str | Iterable[str] = (),
    inputs: str | Path | Iterable[str | Path] = (),
    photo: str | Path | None = None,
    picture: str | Path | None = None,
    text: str | None = None,
    content: Content | Iterable[Content] = (),
    camera: Camera | Iterable[Camera] = (),
    scale: Scale | Iterable[Scale] = (),
    monochrome: bool | None = None,
    setup: int | Iterable[int] = (),
    tags: str | Iterable[str] = (),
) -> list[Match]:
    """The shots and photos that meet every condition, best first.

    They show all of `names`, any of `people`, or the face in `photo`; are the same picture as
    `picture`; hold `text`; lie in one of `inputs`; and have one of each shot field's values.

    >>> [match.photo or match.start for match in vidannot.find("out", names=["p1", "p2"])]
    [8.0, 'both.jpg']
    """
    names, people, inputs = as_texts(names), as_texts(people), as_texts(inputs)
    fields = {
        "content": content,
        "camera": camera,
        "scale": scale,
        "monochrome": monochrome,
        "setup": setup,
        "tags": tags,
    }
    wanted = validate(fields, selection.Wanted, "")
    needs_people = names or people or inputs or wanted.given or (photo, text) != (None, None)
    if ((names or people) and photo is not None) or not (needs_people or picture is not None):
        raise UsageError(
            "give either a photo, or one or more names; or a picture, text, input or kind of shot"
        )
    with open_store(folder) as store:
        alike = None if picture is None else _showing(store, Path(picture))
        if alike is not None and not needs_people:
            return alike
        snapshot = identify(store)
        collection = current_collection(store, snapshot)
        if photo is not None:
            found = matches.like_face(snapshot, collection, _face_in(Path(photo), snapshot))
        else:
            every, some = (
                list(dict.fromkeys(find_person(snapshot.assignment.people, n).id for n in typed))
                for typed in (names, people)
            )
            found = matches.together(collection, every, some)
        if inputs:
            lookup = InputLookup(snapshot.inputs, store.folder)
            ids = {lookup.called(typed).id for typed in inputs}
            found = [match for match in found if match.input in ids]
    if alike is not None:
        by_place = {(m.input, m.picture): m for m in found}
        kept = ((by_place.get((each.input, each.picture)), each.distance) for each in alike)
        found = [match.replace(distance=distance) for match, distance in kept if match]
    if wanted.given.keys() - {"tags"} and collection.videos:
        are_described = [video.shots[0].brightness is not None for video in collection.videos]
        _check(collection.folder, are_described, "shots have been described")
    if wanted.given:
        found = selection.with_fields(collection, found, wanted)
    if text is not None:
        are_read = [each.text_read for each in collection.inputs]
        if any(are_read) or not snapshot.corrections.notes:
            _check(collection.folder, are_read, "text has been read", "with --text")
        found = selection.with_words(collection, found, text)
    return found


def _check(folder: Path, ready: list[bool], done: str, remedy: str = "again") -> None:
    """A search that cannot look everywhere says so."""
    if not any(ready):
        raise UsageError(f"{folder}: no {done}; annotate its inputs {remedy}")
    if not all(ready):
        log.warning(f"In {ready.count(False):,} of the {len(ready):,} searched, no {done} yet.")


def _showing(store: Store, picture: Path) -> list[Match]:
    """It reads only the index and what that points to, however large the folder is."""
    from vidannot.media.photo import read_photo
    from vidannot.search.pictures import QUERY_SIDE, Query
    from vidannot.store import views

    with naming(picture):
        query = Query(read_photo(picture, QUERY_SIDE).pixels)
    files = [(item, file) for item in Catalogue(store).inputs for file in item.files]
    _check(store.folder, [Views.name in f.analyses for _, f in files], "pictures have been indexed")
    owners: dict[str, list[tuple[Input, File]]] = {}
    for item, file in files:
        if key := file.analyses.get(Views.name):
            owners.setdefault(key, []).append((item, file))
    hits = query.hits(views.indexes(store, owners), partial(views.view, store))
    # Only the user's cuts call for the whole folder to be read.
    said = parse_corrections(history.read(store), store.folder)
    shown = [
        item.replace(files=[file]) for key in {h.key for h in hits} for item, file in owners[key]
    ]
    seen = identify(store).seen if said.cuts or said.not_cuts else load_observations(store, shown)
    found: dict[object, Match] = {}
    for hit in hits:
        for item, file in owners[hit.key]:
            scan = seen.scans[file.scan]
            number = scan.shot_at(cast(ViewTimes, scan.records[Views.name]).times[hit.view])
            match = Match(
                input=item.id,
                source=item.source,
                people=[],
                picture=keyframe_path(item, file, number),
                distance=round(hit.distance, 3),
            )
            if shots := scan.structure.shots:
                match = match.in_shot(number, shots[number])
            else:
                match = match.replace(photo=file.path)
            found.setdefault((item.id, file.path, number), match)
    return list(found.values())


def _face_in(photo: Path, snapshot: Snapshot) -> Group:
    models, settings = snapshot.setup.models, snapshot.setup.settings.scan
    place = recalled_path(models, snapshot.folder) if models else None
    config = Config(models=place if place and place.is_dir() else None)
    with Pool(config, 1) as pool:
        [outcome] = pool.run("", [Job(photo.absolute(), None, 1, settings, (Faces,))])
    with naming(photo):
        if outcome.error:
            raise InputError(outcome.error)
        found = outcome.analyses[Faces.name]
        assert isinstance(found.record, Tracks)
        [face] = found.faces[subject(found.record.tracks)]
        return Group((), (face.unpack(),), frozenset())
