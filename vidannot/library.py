"""Working with a finished output folder. Nothing here opens a video."""

from collections.abc import Iterable
from pathlib import Path

from vidannot.config import Config
from vidannot.errors import InputError, UsageError
from vidannot.exports import TIMELINES, Format, check_available
from vidannot.exports import export as export_files
from vidannot.intake.pool import Pool
from vidannot.intake.worker import Job
from vidannot.kernels.threads import one_blas_thread
from vidannot.people import history, search
from vidannot.people.assignment import assign
from vidannot.people.clustering import Group
from vidannot.people.corrections import read_corrections
from vidannot.people.editing import Editor, find_person
from vidannot.people.edits import Edit, Undo
from vidannot.people.identify import identify
from vidannot.people.ids import Ids
from vidannot.people.known import subject
from vidannot.publish.collection import build_collection
from vidannot.publish.folder import ALWAYS_EXPORTED, publish
from vidannot.results import Collection, Match
from vidannot.sources.local import folded
from vidannot.store.catalogue import Catalogue
from vidannot.store.contents import Contents
from vidannot.store.database import Store, open_store
from vidannot.store.fingerprints import digest
from vidannot.store.records import Input
from vidannot.yaml_file import suggestion


class Library:
    """An open folder, with its people identified and the user's corrections applied."""

    def __init__(self, store: Store, jobs: int = 1) -> None:
        self.text, self.corrections = read_corrections(store.folder)
        self.contents = Contents(store)
        check_available(name for name, _ in self.contents.preferences.exports)
        self.ids = Ids(self.contents, self.corrections.ids)
        with one_blas_thread():
            self._clusters = identify(self.contents, self.ids, jobs)
        self.assignment = assign(self.contents, self._clusters, self.corrections, self.ids)

    def correct(self, edit: Edit) -> None:
        store = self.contents.store
        if isinstance(edit, Undo):
            history.undo(store, self.text)
        else:
            editor = Editor(self.contents, self.assignment, self.corrections, self.ids)
            history.save_corrections(store, self.text, editor.apply(edit))
        self.text, self.corrections = read_corrections(store.folder)
        self.assignment = assign(self.contents, self._clusters, self.corrections, self.ids)

    def publish(self, *, repair: bool = False) -> Collection:
        collection = build_collection(self.contents, self.assignment)
        self.contents.store.delete("published corrections", [""])
        publish(self.contents, collection, repair=repair)
        self.contents.store.put("published corrections", "", digest(self.text))
        return collection

    def collection(self) -> Collection:
        """The results. Files are written only if `people.yaml` was edited by hand."""
        if self.contents.store.get("published corrections") != digest(self.text):
            return self.publish()
        return build_collection(self.contents, self.assignment)


def load(folder: str | Path) -> Collection:
    """The results in an output folder, with any hand edit of `people.yaml` applied."""
    with open_store(Path(folder)) as store:
        return Library(store).collection()


def refresh(folder: str | Path) -> Collection:
    """Like `load`, and write again any result file that is missing or out of date."""
    with open_store(Path(folder)) as store:
        return Library(store).publish(repair=True)


def correct(folder: str | Path, edit: Edit) -> Collection:
    """Record an edit in `people.yaml`, and bring every result up to date."""
    with open_store(Path(folder)) as store:
        library = Library(store)
        library.correct(edit)
        return library.publish()


def closest_pairs(folder: str | Path, limit: int = 20) -> list[tuple[str, str]]:
    """The ids of people who may be one, likeliest first, leaving out those known to differ."""
    with open_store(Path(folder)) as store:
        library = Library(store)
        return search.closest_pairs(library.contents, library.assignment, limit)


def find(
    folder: str | Path, *, names: Iterable[str] = (), photo: str | Path | None = None
) -> list[Match]:
    """The shots and photos that show all of `names`, or the face in `photo`. Best first."""
    names = [names] if isinstance(names, str) else list(names)
    if bool(names) == (photo is not None):
        raise UsageError("give either a photo, or one or more names")
    with open_store(Path(folder)) as store:
        library = Library(store)
        if photo is not None:
            face = _face_in(Path(photo), library.contents)
            return search.like_face(
                library.contents, library.assignment, library.collection(), face
            )
        people = dict.fromkeys(find_person(library.assignment.people, name).id for name in names)
        return search.together(library.collection(), list(people))


def export(
    folder: str | Path, formats: Iterable[Format], *, person: str | None = None
) -> list[Path]:
    """Write formats, and keep them up to date. `person` limits timelines to one person's shots."""
    formats = list(dict.fromkeys(formats))
    check_available(formats)
    if person is not None and (others := [name for name in formats if name not in TIMELINES]):
        raise UsageError(
            f"only {' and '.join(TIMELINES)} can be limited to a person, not {others[0]}"
        )
    with open_store(Path(folder)) as store:
        library = Library(store)
        person = person and find_person(library.assignment.people, person).id
        before = library.contents.preferences
        wanted = [
            *before.exports,
            *((name, person) for name in formats if name not in ALWAYS_EXPORTED),
        ]
        library.contents.preferences = before.model_copy(
            update={"exports": list(dict.fromkeys(wanted))}
        )
        collection = library.publish()
        store.put_record(library.contents.preferences)
        return export_files(collection, formats, person=person, changed=())


def remove(folder: str | Path, inputs: Iterable[str | Path]) -> Collection:
    """Take inputs out, given by id, path, link or title. Their files and corrections are kept."""
    with open_store(Path(folder)) as store:
        read_corrections(store.folder)
        catalogue = Catalogue(store)
        for item in {
            item.id: item for typed in inputs if (item := _input(catalogue, str(typed)))
        }.values():
            catalogue.remove(item)
        catalogue.delete_unused_scans()
        return Library(store).publish()


def _input(catalogue: Catalogue, typed: str) -> Input:
    def names(item: Input) -> set[str]:
        return set(map(folded, (item.id, item.source, item.title, Path(item.source).name)))

    path = Path(typed).resolve()
    found = [
        i for i in catalogue.inputs if (place := catalogue.location(i)) and place.resolve() == path
    ]
    found = found or [item for item in catalogue.inputs if folded(typed) in names(item)]
    if len(found) > 1:
        raise UsageError(
            f"{typed!r} could be {' or '.join(item.id for item in found)}; give the id"
        )
    if not found:
        raise UsageError(
            f"no input is called {typed!r}{suggestion(typed, [i.source for i in catalogue.inputs])}"
        )
    return found[0]


def _face_in(photo: Path, contents: Contents) -> Group:
    settings, models = contents.preferences.settings.scan, contents.preferences.models
    config = Config(models=contents.store.recall_path(models) if models else None)
    with Pool(config, show=False) as pool:
        [outcome] = pool.run([Job(photo.absolute(), True, settings, (0, None), 1)])
    try:
        if isinstance(result := outcome.result, str):
            raise InputError(result)
        [face] = result.faces[subject(result.scan)]
        return Group((), (face.unpack(),), frozenset())
    except InputError as error:
        raise InputError(f"{photo}: {error}") from error
