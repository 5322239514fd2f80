"""The Python interface for searching an output folder."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import cast

from vidannot.batch.pool import Pool
from vidannot.batch.worker import Job
from vidannot.config import Config
from vidannot.errors import InputError, UsageError
from vidannot.folder import current_collection
from vidannot.identify.clustering import Group
from vidannot.identify.references import subject
from vidannot.paths import as_texts, recalled_path
from vidannot.people.corrections import parse_corrections
from vidannot.people.editing import find_person
from vidannot.pipeline import identify
from vidannot.publish.collection import keyframe_path
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Camera, Collection, Content, Match, Scale, shot_id_of
from vidannot.scan.analysers.faces import Faces, Tracks
from vidannot.scan.analysers.shots import Shots, Structure
from vidannot.scan.analysers.views import Views, ViewTimes
from vidannot.scan.observations import shot_at
from vidannot.search import matches, selection
from vidannot.store import history, views
from vidannot.store.analyses import table_of
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store, open_store
from vidannot.store.records import File, Input
from vidannot.yaml_file import validate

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
            catalogue = Catalogue(store)
            ids = {item.id for typed in inputs for item in catalogue.called(typed)}
            found = [match for match in found if match.input in ids]
    if alike is not None:
        by_place = {(m.input, m.picture): m for m in found}
        kept = ((by_place.get((each.input, each.picture)), each.distance) for each in alike)
        found = [match.replace(distance=distance) for match, distance in kept if match]
    if wanted.given.keys() - {"tags"}:
        _check(
            collection,
            [v.shots[0].brightness is not None for v in collection.videos] or [True],
            "shots have been described",
            "",
        )
    if wanted.given:
        found = selection.with_fields(collection, found, wanted)
    if text is not None:
        are_read = [each.text_read for each in collection.inputs]
        if any(are_read) or not snapshot.said.notes:
            _check(collection, are_read, "text has been read", " with --text")
        found = selection.with_words(collection, found, text)
    return found


def _check(holder: Collection | Store, ready: list[bool], done: str, how: str) -> None:
    """A search that cannot look everywhere says so."""
    if not any(ready):
        raise UsageError(f"{holder.folder}: no {done}; annotate its inputs{how or ' again'}")
    if not all(ready):
        log.warning(f"In {ready.count(False):,} of the {len(ready):,} searched, no {done} yet.")


def _showing(store: Store, picture: Path) -> list[Match]:
    """It reads only the index and what that points to, however large the folder is."""
    from vidannot.media.photo import read_photo
    from vidannot.search.pictures import QUERY_SIDE, Query

    try:
        query = Query(read_photo(picture, QUERY_SIDE).pixels)
    except InputError as error:
        raise InputError(f"{picture}: {error}") from error
    files = [(item, file) for item in Catalogue(store).inputs for file in item.files]
    _check(
        store, [Views.name in file.analyses for _, file in files], "pictures have been indexed", ""
    )
    owners: dict[str, list[tuple[Input, File]]] = {}
    for item, file in (each for each in files if Views.name in each[1].analyses):
        owners.setdefault(file.analyses[Views.name], []).append((item, file))
    hits = query.hits(views.indexes(store, owners), partial(views.view, store))
    times = store.rows(table_of(Views), {hit.key for hit in hits})
    # Only the user's cuts call for the whole folder to be read.
    said = parse_corrections(history.read(store), store.folder)
    amended = identify(store).seen.scans if said.cuts or said.not_cuts else {}
    structures = store.rows(
        table_of(Shots), {owners[key][0][1].analyses[Shots.name] for key in times}
    )
    found: dict[object, Match] = {}
    for hit in hits:
        for item, file in owners[hit.key]:
            stored = cast(Structure, structures[file.analyses[Shots.name]])
            shots = (amended[file.scan].structure if amended else stored).shots
            number = shot_at(
                [s.start for s in shots], cast(ViewTimes, times[hit.key]).times[hit.view]
            )
            where = (
                {
                    "shot": number,
                    "shot_id": shot_id_of(item.id, shots[number]),
                    "start": shots[number].start,
                    "end": shots[number].end,
                }
                if shots
                else {"photo": file.path}
            )
            match = Match(
                input=item.id,
                source=item.source,
                people=[],
                picture=keyframe_path(item, file, number),
                distance=round(hit.distance, 3),
            )
            found.setdefault((item.id, file.path, number), match.replace(**where))
    return list(found.values())


def _face_in(photo: Path, snapshot: Snapshot) -> Group:
    models, settings = snapshot.setup.models, snapshot.setup.settings.scan
    place = recalled_path(models, snapshot.folder) if models else None
    config = Config(models=place if place and place.is_dir() else None)
    with Pool(config, 1) as pool:
        [outcome] = pool.run("", [Job(photo.absolute(), None, 1, settings, (Faces,))])
    try:
        if outcome.error:
            raise InputError(outcome.error)
        found = outcome.analyses[Faces.name]
        assert isinstance(found.record, Tracks)
        [face] = found.faces[subject(found.record.tracks)]
        return Group((), (face.unpack(),), frozenset())
    except InputError as error:
        raise InputError(f"{photo}: {error}") from error
