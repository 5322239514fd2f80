"""The commands that work on a finished output folder."""

from typing import Annotated, Any, Literal

import typer

import vidannot
from vidannot.cli.terminal import Folder, print_json, warn
from vidannot.wording import counted, printable


def review(
    folder: Folder,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Name, merge and correct people in the browser."""
    from vidannot.review.server import serve

    serve(folder, port, browser)


def export(
    folder: Folder,
    formats: Annotated[
        list[str],
        typer.Option(
            "--format", metavar="csv|vtt|eaf|otio|edl|xmp|site", help="Repeat it for several."
        ),
    ],
    person: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With otio or edl: a timeline for each person given."),
    ] = None,
    videos: Annotated[bool, typer.Option("--videos", help="With site: add the videos.")] = False,
    off: Annotated[
        bool, typer.Option("--off", help="Stop writing it, and take back what was written.")
    ] = False,
) -> None:
    """Write a site, or files for spreadsheets, players, ELAN, editors and photo managers."""
    from vidannot.config import Config
    from vidannot.validation import validate

    checked = validate({"exports": formats}, Config, "--format").exports
    paths = vidannot.export(folder, checked, person=person, videos=videos, off=off)
    for path in paths:
        print(printable(path))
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
    print(
        f"{counted(len(left.videos), 'video')} and {counted(len(left.albums), 'album')} are left."
    )


def repair(folder: Folder) -> None:
    """Save what can be read of a damaged output folder."""
    lost = vidannot.repair(folder)
    print("Repaired. Annotate these again:" if lost else "Repaired. Nothing was lost.")
    for source in lost:
        print(printable(f"  {source}"))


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
