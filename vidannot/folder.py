"""The Python interface to a finished output folder."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from vidannot.config import Config, Format
from vidannot.errors import StoreError, UsageError
from vidannot.identify.ids import Ids
from vidannot.paths import as_texts, folded
from vidannot.people.corrections import parse_corrections, render_corrections
from vidannot.people.editing import Editor
from vidannot.people.edits import Edit, Redo, Undo
from vidannot.people.lookup import find_person
from vidannot.people.reverting import reverted
from vidannot.pipeline.identifying import IDS, identify
from vidannot.pipeline.publishing import current_collection, publish
from vidannot.proxies import make_proxies
from vidannot.publish.collection import build_collection
from vidannot.publish.exports import ALWAYS_EXPORTED, exporter
from vidannot.publish.manifest import Manifest
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection, Step
from vidannot.search import matches
from vidannot.store import history
from vidannot.store.database import locked, open_store
from vidannot.store.lookup import InputLookup
from vidannot.store.records import SETTINGS
from vidannot.store.repair import rebuild
from vidannot.validation import validate


def load(folder: str | Path) -> Collection:
    """The results in an output folder, with any hand edit of `people.yaml` applied.

    >>> [(person.id, person.shots) for person in vidannot.load("out").people]
    [('p2', 3), ('p1', 3)]
    """
    with open_store(folder) as store:
        return current_collection(store, identify(store))


def refresh(folder: str | Path) -> Collection:
    """Like `load`, and write again any result file that is missing."""
    with open_store(folder) as store:
        return current_collection(store, identify(store), is_checked=True)


def correct(folder: str | Path, edit: Edit) -> Collection:
    """Record an edit in `people.yaml`, and bring every result up to date.

    >>> from vidannot.people.edits import Rename
    >>> vidannot.correct("out", Rename(person="p2", name="Grace Hopper")).people[0].name
    'Grace Hopper'
    """
    with open_store(folder, write=True) as store:
        before = identify(store)
        text, parse = before.corrections_text, partial(parse_corrections, folder=store.folder)

        def revert(*texts: str) -> str:
            return render_corrections(reverted(*map(parse, texts)), text)

        step: Step | None
        if isinstance(edit, Undo | Redo):
            step = history.undo(store, text, edit.step, revert, again=isinstance(edit, Redo))
        else:
            ids, find_file = store.get(IDS) or Ids(), partial(_scan_of, before)
            editor = Editor(
                before.seen, before.stored, before.assignment, before.corrections, ids, find_file
            )
            corrections, summary = editor.apply(edit)
            step = history.save(store, text, render_corrections(corrections, text), summary)
        return replace(publish(store, identify(store, before.stored)).collection, step=step)


def _scan_of(snapshot: Snapshot, typed: str, time: float, photo: str | None) -> str:
    """Of a video at a time, or of an album's photo."""
    item = InputLookup(snapshot.inputs, snapshot.folder).called(typed)
    for file in item.files:
        scan = snapshot.seen.scans[file.scan]
        if folded(file.path) == folded(photo) if photo else not item.is_album and scan.holds(time):
            return file.scan
    lacking = f"photo {photo!r}" if photo else f"frame at {time:g} s"
    raise UsageError(f"{item.source} has no {lacking}")


def closest_pairs(folder: str | Path, limit: int = 20) -> list[tuple[str, str]]:
    """The ids of people who may be one, likeliest first, leaving out those known to differ."""
    with open_store(folder) as store:
        return matches.closest_pairs(identify(store), limit)


def export(
    folder: str | Path,
    formats: Format | Iterable[Format],
    *,
    person: str | Iterable[str] | None = None,
    videos: bool = False,
    off: bool = False,
) -> list[Path]:
    """Write formats, and keep them up to date. With `off`, stop that, and take them back.

    Each `person` gets a timeline of their shots alone. `videos` puts the videos in a `site`.

    >>> [path.name for path in vidannot.export("out", ["otio", "edl"], person="p1")]
    ['p1.otio', 'p1.edl']
    """
    names = dict.fromkeys(validate({"exports": as_texts(formats)}, Config, "").exports)
    typed = as_texts(() if person is None else person)
    if videos and "site" not in names:
        raise UsageError("only a site can hold the videos")
    for name in names:
        if off and name in ALWAYS_EXPORTED:
            raise UsageError(f"the {name} export is always written")
        if not off and not exporter(name).BY_PERSON and typed:
            raise UsageError(f"only a timeline can be limited to a person, not {name}")
    with open_store(folder, write=True) as store:
        before = identify(store)
        people = [find_person(before.assignment.people, each).id for each in typed]
        limits: list[str | None] = [*people] or [None]
        wanted = dict.fromkeys(product(names, limits))
        exports = list(dict.fromkeys([*before.setup.exports, *wanted]))
        if off:
            exports = [e for e in exports if e not in wanted and (people or e[0] not in names)]
            nothing = replace(build_collection(before), videos=[], albums=[])
            for name in names:
                with suppress(UsageError):  # Its library may be why it is turned off.
                    list(exporter(name).export(nothing, None))
        setup = before.setup.replace(exports=exports)
        if "site" in names:
            setup = setup.replace(site_videos=videos and not off)
            if setup.site_videos:
                make_proxies(build_collection(before), show=False)
        store.put(SETTINGS, setup)
        _, written, faults = publish(store, replace(before, setup=setup))
        store.commit()
    if failed := [faults[name] for name in names if name in faults]:
        raise StoreError("\n".join(failed))
    return [path for each in wanted for path in written.get(each, [])]


def repair(folder: str | Path) -> list[str]:
    """Save what can be read of a damaged database, and publish it. Returns what to annotate again.

    >>> vidannot.repair("out")
    []
    """
    with locked(folder, write=True) as (folder, _):
        lost = rebuild(folder)
    with open_store(folder, write=True) as store:
        if store.get(SETTINGS):
            publish(store, identify(store))
        else:
            Manifest(folder).update([])
    return lost
