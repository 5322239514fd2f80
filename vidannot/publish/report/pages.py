"""The static report: `index.html`, and a page for each input and person in `report/`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from pickle import UnpicklingError
from urllib.parse import quote

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from vidannot.paths import MEDIA_LINKS, cache_folder
from vidannot.publish.manifest import Output, publisher
from vidannot.publish.report import text, views
from vidannot.publish.report.media import is_heard_in_browsers, media_files, proxy_of
from vidannot.results import Annotations, Collection
from vidannot.wording import counted

_HERE = Path(__file__).parent
OVERVIEW_PICTURES = 240
"""Shared among the inputs, so that the overview of a large collection stays light."""
STRIP_LIMITS = (4, 60)
COMPANY_LIMIT = 48


def report_files(
    collection: Collection, exports: list[str], signatures: Mapping[str, list[str]]
) -> Iterator[Output]:
    """The pages link to the paths in `exports`. `signatures` are those of each video's shots."""
    media = media_files(collection)
    for address, file in media.values():
        if address.startswith(f"{MEDIA_LINKS}/") and file.is_file():
            yield Output(address, file.absolute, (ascii(file), str(file.stat().st_ino)))
    for file in _HERE.glob("review/*"):
        yield Output.of(f"report/static/{file.name}", file.read_bytes())
    addresses = {id: address for id, (address, _) in media.items()}
    yield from pages(collection, addresses, signatures, exports)


def pages(
    collection: Collection,
    media: Mapping[str, str],
    signatures: Mapping[str, list[str]],
    exports: list[str] | None = None,
) -> Iterator[Output]:
    """Without `exports`, they offer no file at all. `media` has the address of each video."""
    for file in _HERE.glob("static/*"):
        yield Output.of(f"report/static/{file.name}", file.read_bytes())
    offers_files = exports is not None
    by_input: dict[str | None, list[str]] = defaultdict(list)
    for path in map(PurePosixPath, sorted(exports or ())):
        by_input[path.stem if path.parts[2:] else None].append(str(path))
    inputs = collection.inputs
    for item in inputs:
        yield _page(
            f"report/inputs/{item.id}.html",
            f"{item.kind}.html",
            item=item,
            labels={person.id: person.label_or_guess for person in item.people},
            media=media.get(item.id),
            unheard=item.kind == "video"
            and not is_heard_in_browsers(item.video)
            and not proxy_of(collection.folder, item.id).exists(),
            exports=[f"{item.directory}/annotations.json", *by_input[item.id]] * offers_files,
        )
    cards = {person.id: (person.label_or_guess, person.thumbnail) for person in collection.people}
    titles = {item.id: item.title for item in inputs}
    appearances = views.appearances(collection)
    for person in collection.people:
        together = (c for c in person.appears_with if c.photos or c.seconds >= 0.05)
        company = [(c, *cards[c.person]) for c in islice(together, COMPANY_LIMIT)]
        context = {"person": person, "company": company, "inputs": appearances[person.id]}
        context["titles"] = {clue.input: titles[clue.input] for clue in person.evidence}
        yield _page(f"report/people/{person.id}.html", "person.html", **context)
    if collection.videos:
        index = partial(views.shot_index, collection, signatures)
        yield Output("report/shots.js", index, (*collection.videos, signatures))
    if any(item.text_read for item in inputs):
        yield Output.of("report/text.js", f"const screenText = {views.text_index(collection)};")
    yield Output.of(
        "index.html", _overview(collection, ["people.json", *by_input[None]] * offers_files)
    )


def _page(path: str, template: str, **context: object) -> Output:
    return Output(path, partial(render, template, root="../../", **context), (*context.values(),))


def render(template: str, **context: object) -> str:
    """Fill in one of the templates. All text is escaped."""
    return _environment().get_template(template).render(context)


class _Compiled(FileSystemBytecodeCache):
    """Compiling the templates takes longer than most edits, so the result is kept if it can be."""

    def __init__(self) -> None:
        super().__init__(
            str(cache_folder() / "templates"), f"{publisher().key(jinja2.__version__)}-%s"
        )

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Compiled(),
        optimized=False,  # Folding constants takes longer than it saves.
    )
    filters = (
        text.certainty,
        text.clock,
        counted,
        text.described,
        text.duration,
        text.hue,
        text.is_doubtful,
        text.presence,
        text.whereabouts,
        text.without_folders,
    )
    shapes = (views.bars, views.flattened, views.player_data, views.sample, views.values_of)
    groupings = (views.by_person, views.by_shot, views.by_settings)
    environment.filters |= {f.__name__: f for f in (*filters, *shapes, *groupings)}
    environment.filters["url"] = quote
    environment.globals["most_company"] = COMPANY_LIMIT
    return environment


def _overview(collection: Collection, exports: list[str]) -> str:
    inputs = collection.inputs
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
        exports=exports,
    )
