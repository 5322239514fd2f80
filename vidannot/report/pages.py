"""Writing the static report: `index.html`, and a page for each input and person in `report/`."""

import hashlib
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic_core import to_json

from vidannot.files import write_file
from vidannot.report import text, views
from vidannot.report.media import LINKS, link_media
from vidannot.results import AlbumAnnotations, Annotations, Collection, VideoAnnotations

_HERE = Path(__file__).parent
OVERVIEW_PICTURES = 240
"""Shared among the inputs, so that the overview of a large collection stays light."""
STRIP_LIMITS = (4, 60)
COMPANY_LIMIT = 48


class _Page(NamedTuple):
    id: str
    template: str
    context: Mapping[str, object]
    watched: object
    """The part of the context whose changes the caller does not report."""


def write_report(collection: Collection, changed: Container[str] | None = None) -> None:
    """Bring the report up to date with `collection`.

    `changed` holds the ids of the inputs whose annotations differ from the last call's.
    None writes every page.
    """
    folder = collection.folder
    for file in _HERE.glob("static/*"):
        write_file(folder / "report/static" / file.name, file.read_bytes())
    media = link_media(collection)
    _prune(folder / LINKS, (address.rpartition("/")[2] for address in media.values()))
    exports = _exports(folder)
    _update(folder / "report/inputs", _input_pages(collection, media, exports), changed)
    _update(folder / "report/people", _person_pages(collection), changed)
    write_file(collection.report, _overview(collection, exports.get(None, [])))


def render(template: str, **context: object) -> str:
    """Fill in one of the templates. All text is escaped."""
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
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
    shapes = (views.bars, views.flattened, views.player_data, views.sample)
    groupings = (views.by_person, views.by_shot)
    environment.filters |= {f.__name__: f for f in (*filters, *shapes, *groupings)}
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


def _input_pages(
    collection: Collection, media: dict[str, str], exports: dict[str | None, list[str]]
) -> Iterator[_Page]:
    inputs: list[VideoAnnotations | AlbumAnnotations] = [*collection.videos, *collection.albums]
    for item in inputs:
        links = {
            "media": media.get(item.id),
            "exports": [f"{item.directory}/annotations.json", *exports.get(item.id, [])],
        }
        context = {"item": item, "labels": {person.id: person.label for person in item.people}}
        yield _Page(item.id, f"{item.kind}.html", context | links, watched=links)


def _person_pages(collection: Collection) -> Iterator[_Page]:
    cards = {person.id: (person.label, person.thumbnail) for person in collection.people}
    appearances = views.appearances(collection)
    for person in collection.people:
        company = [(c, *cards[c.person]) for c in person.appears_with[:COMPANY_LIMIT]]
        context = {"person": person, "company": company, "inputs": appearances[person.id]}
        yield _Page(person.id, "person.html", context, watched=context)


def _update(directory: Path, pages: Iterable[_Page], changed: Container[str] | None) -> None:
    """Make `directory` hold `pages`. Filling in templates is slow, so current pages are skipped."""
    ledger = directory.with_name(f".{directory.name}-digests")
    current = set(ledger.read_text("latin-1").split()) if ledger.exists() else set()
    ledger.unlink(missing_ok=True)  # If we are stopped halfway, it must not vouch for any page.
    files = {f"{page.id}.html": page for page in pages}
    present = _prune(directory, files)
    digests = []
    for name, page in files.items():
        digest = hashlib.sha256(_design() + to_json((name, page.watched))).hexdigest()
        digests.append(digest)
        if changed is None or page.id in changed or digest not in current or name not in present:
            write_file(directory / name, render(page.template, root="../../", **page.context))
    write_file(ledger, "\n".join(digests))


@cache
def _design() -> bytes:
    """A digest of the code and templates, so that an upgrade renews every page."""
    files = sorted([*_HERE.glob("*.py"), *_HERE.glob("templates/*")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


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
