"""The commands that work on a finished output folder."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import vidannot
from vidannot.cli.terminal import (
    AsJson,
    Folder,
    clock,
    count,
    plain,
    print_json,
    print_table,
    warn,
)

_REPEAT = "Repeat it for any of several."


def review(
    folder: Folder,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Name, merge and correct people in the browser."""
    from vidannot.review.server import serve

    serve(folder, port, browser)


def _any_of(values: str) -> Any:
    return typer.Option(metavar=values, help=_REPEAT)


def find(
    folder: Folder,
    photo: Annotated[
        Path | None, typer.Option(metavar="FACE.jpg", help="A photo of one face.")
    ] = None,
    name: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="NAME", help="A name or id. Repeat it for people together."),
    ] = None,
    text: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Words on screen, or in notes and tags.")
    ] = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="FRAME.jpg", help="A still, to find where it is from.")
    ] = None,
    content: Annotated[list[str] | None, _any_of("picture|still|black|blank|bars|snow")] = None,
    camera: Annotated[
        list[str] | None, _any_of("static|moving|pan-left|tilt-up|zoom-in|...")
    ] = None,
    scale: Annotated[list[str] | None, _any_of("close-up|medium|wide")] = None,
    setup: Annotated[list[int] | None, _any_of("N")] = None,
    tag: Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help=_REPEAT)] = None,
    monochrome: Annotated[bool | None, typer.Option("--monochrome/--colour")] = None,
    as_json: AsJson = False,
) -> None:
    """List the shots and photos that meet every condition, best first."""
    fields: dict[str, Any] = {
        "content": content,
        "camera": camera,
        "scale": scale,
        "setup": setup,
        "tags": tag,
    }
    matches = vidannot.find(
        folder,
        names=name or (),
        photo=photo,
        picture=picture,
        text=text,
        monochrome=monochrome,
        **fields,
    )
    if as_json:
        print_json([match.model_dump() for match in matches])
    elif not matches:
        warn("Nothing matches.")
    else:
        columns = {
            "SOURCE": [m.source for m in matches],
            "WHERE": [m.photo or f"{clock(m.start or 0)} to {clock(m.end or 0)}" for m in matches],
            "PEOPLE": [" ".join(m.people) for m in matches],
            "SECONDS": [f"{m.seconds:.1f}" if m.people and not m.photo else "" for m in matches],
            "DISTANCE": ["" if m.distance is None else f"{m.distance:.3f}" for m in matches],
            "TEXT": [" / ".join(line.text for line in m.text) for m in matches],
        }
        shown = {heading: cells for heading, cells in columns.items() if any(cells)}
        print_table(list(shown), zip(*shown.values(), strict=True))


def export(
    folder: Folder,
    formats: Annotated[
        list[str],
        typer.Option("--format", metavar="csv|vtt|eaf|otio|edl|xmp", help="Repeat it for several."),
    ],
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="With otio or edl: only this person's shots.")
    ] = None,
    off: Annotated[
        bool, typer.Option("--off", help="Stop writing it, and take back what was written.")
    ] = False,
) -> None:
    """Write files for spreadsheets, players, ELAN, editors and photo managers."""
    from vidannot.config import Config
    from vidannot.yaml_file import validate

    checked = validate({"exports": formats}, Config, "--format").exports
    paths = vidannot.export(folder, checked, person=person, off=off)
    for path in paths:
        print(plain(path))
    if not paths and not off:
        warn("There is nothing to export in that format.")


def remove(
    folder: Folder,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT...]", help="Paths, links, titles or ids. Failures too."),
    ] = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="Take out the files that are marked as missing.")
    ] = False,
) -> None:
    """Take inputs out of an output folder, with their downloads. Your own files stay."""
    left = vidannot.remove(folder, inputs or (), missing=missing)
    for note in left.notes:
        warn(note)
    print(f"{count(len(left.videos), 'video')} and {count(len(left.albums), 'album')} are left.")


def repair(folder: Folder) -> None:
    """Save what can be read of a damaged output folder."""
    lost = vidannot.repair(folder)
    print("Repaired. Annotate these again:" if lost else "Repaired. Nothing was lost.")
    for source in lost:
        print(plain(f"  {source}"))


def schema(
    file: Annotated[
        Literal["annotations", "people", "run", "config"], typer.Argument()
    ] = "annotations",
) -> None:
    """Print the JSON Schema of a result file or of the config."""
    from pydantic import TypeAdapter

    from vidannot.config import Config
    from vidannot.results import AlbumAnnotations, People, Run, VideoAnnotations

    types: dict[str, Any] = {
        "annotations": VideoAnnotations | AlbumAnnotations,
        "people": People,
        "run": Run,
        "config": Config,
    }
    print_json(TypeAdapter(types[file]).json_schema())
