"""Writing the static report: `index.html`, and a page for each input and person in `report/`."""

import hashlib
from collections.abc import Container, Iterable
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic_core import to_json

from vidannot.report import text, views
from vidannot.report.media import link_media
from vidannot.results import AlbumAnnotations, Annotations, Collection, VideoAnnotations
from vidannot.store.files import write_file

STATIC = Path(__file__).with_name("static")
OVERVIEW_PICTURES = 240
"""Shared among the inputs, so that the overview of a large collection stays light."""
STRIP_LIMITS = (4, 60)
COMPANY_LIMIT = 48


def write_report(collection: Collection, changed: Container[str] | None = None) -> None:
    """Bring the report up to date with `collection`.

    `changed` holds the ids of the inputs whose annotations differ from the last call's.
    None writes every page.
    """
    folder = collection.folder
    for file in STATIC.iterdir():
        write_file(folder / "report/static" / file.name, file.read_bytes())
    media = link_media(collection)
    _prune(folder / "report/media", (address.rpartition("/")[2] for address in media.values()))
    exports = _exports(folder)
    _write_inputs(collection, changed, media, exports)
    _write_people(collection, everyone=changed is None)
    write_file(collection.report, _overview(collection, exports.get(None, [])))


def render(template: str, **context: object) -> str:
    """Fill in one of the templates. All text is escaped."""
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Folding constants takes longer than it saves.
    )
    filters = (
        text.clock,
        text.counted,
        text.duration,
        text.hue,
        text.presence,
        text.without_folders,
    )
    regroupings = (views.bars, views.flattened, views.player_data, views.sample)
    tracks = (views.tracks_by_person, views.tracks_by_shot)
    environment.filters |= {f.__name__: f for f in (*filters, *regroupings, *tracks)}
    environment.filters["url"] = quote
    return environment


def _overview(collection: Collection, exports: list[str]) -> str:
    inputs = [*collection.videos, *collection.albums]
    fewest, most = STRIP_LIMITS
    notes: dict[str, list[Annotations]] = {}
    for item in inputs:
        for note in item.notes:
            notes.setdefault(note, []).append(item)
    return render(
        "overview.html",
        root="",
        collection=collection,
        inputs=inputs,
        people={person.id: person for person in collection.people},
        strip=min(most, max(fewest, OVERVIEW_PICTURES // max(1, len(inputs)))),
        notes=notes,
        exports=["people.json", *exports],
    )


def _write_inputs(
    collection: Collection,
    changed: Container[str] | None,
    media: dict[str, str],
    exports: dict[str | None, list[str]],
) -> None:
    pages = collection.folder / "report/inputs"
    inputs: list[VideoAnnotations | AlbumAnnotations] = [*collection.videos, *collection.albums]
    present = _prune(pages, (f"{item.id}.html" for item in inputs))
    for item in inputs:
        name = f"{item.id}.html"
        if changed is None or item.id in changed or name not in present:
            page = render(
                f"{item.kind}.html",
                root="../../",
                item=item,
                labels={person.id: person.label for person in item.people},
                media=media.get(item.id),
                exports=[f"{item.directory}/annotations.json", *exports.get(item.id, [])],
            )
            write_file(pages / name, page)


def _write_people(collection: Collection, everyone: bool) -> None:
    """Write the pages whose content differs. An edit touches few, however many inputs changed."""
    pages = collection.folder / "report/people"
    ledger = collection.folder / "report/.people-digests"
    present = _prune(pages, (f"{person.id}.html" for person in collection.people))
    written = set() if everyone or not ledger.exists() else set(ledger.read_bytes().split())
    cards = {person.id: (person.label, person.thumbnail) for person in collection.people}
    appearances = views.appearances(collection)
    digests, stale = [], {}
    for person in collection.people:
        company = [(c, *cards[c.person]) for c in person.appears_with[:COMPANY_LIMIT]]
        context = {"person": person, "company": company, "inputs": appearances[person.id]}
        digests.append(hashlib.sha256(to_json(context)).hexdigest())
        if digests[-1].encode() not in written or f"{person.id}.html" not in present:
            stale[f"{person.id}.html"] = context
    ledger.unlink(missing_ok=True)  # If we are stopped halfway, it must not vouch for any page.
    for name, context in stale.items():
        write_file(pages / name, render("person.html", root="../../", **context))
    write_file(ledger, "\n".join(digests))


def _exports(folder: Path) -> dict[str | None, list[str]]:
    """The exported files by input id, and the folder-wide ones under None."""
    found: dict[str | None, list[str]] = {}
    for entry in sorted(folder.glob("exports/[!.]*")):
        if entry.is_dir():
            for file in entry.glob("[!.]*.*"):
                found.setdefault(file.stem, []).append(f"exports/{entry.name}/{file.name}")
        else:
            found.setdefault(None, []).append(f"exports/{entry.name}")
    return found


def _prune(directory: Path, names: Iterable[str]) -> set[str]:
    """Remove the files that are not among `names`. Returns the names of those that stay."""
    present = {file.name for file in directory.glob("*") if not file.is_dir()}
    wanted = set(names)
    for name in present - wanted:
        (directory / name).unlink()
    return present & wanted
