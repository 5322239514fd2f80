"""`vidannot find` and `vidannot render`, which choose shots and photos by the same options."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import vidannot
from vidannot.cli.terminal import AsJson, Folder, clock, print_json, print_table, warn
from vidannot.wording import printable

_REPEAT = "Repeat it for any of several."


def _any_of(values: str) -> Any:
    return typer.Option(metavar=values, help=_REPEAT)


def _selectors(
    people: Annotated[
        list[str] | None, typer.Option("--person", metavar="NAME", help=f"A name or id. {_REPEAT}")
    ] = None,
    photo: Annotated[
        Path | None, typer.Option(metavar="FACE.jpg", help="A photo of one face.")
    ] = None,
    names: Annotated[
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
    tags: Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help=_REPEAT)] = None,
    monochrome: Annotated[
        bool | None, typer.Option("--monochrome/--colour", help="Shots in one hue, or the others.")
    ] = None,
    inputs: Annotated[
        list[str] | None,
        typer.Option("--input", metavar="INPUT", help=f"A path, file name, title or id. {_REPEAT}"),
    ] = None,
) -> None:
    """The arguments of `vidannot.find`, as options."""


def _selecting(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's options from its signature; this adds the selectors to it."""
    *own, _ = inspect.signature(command).parameters.values()
    parameters = [*own, *inspect.signature(_selectors).parameters.values()]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def _given(selectors: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in selectors.items() if value is not None}


@_selecting
def find(folder: Folder, as_json: AsJson = False, **selectors: Any) -> None:
    """List the shots and photos that meet every condition, best first."""
    matches = vidannot.find(folder, **_given(selectors))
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


@_selecting
def render(
    folder: Folder,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A reel (.mp4) or sheet (.pdf, .jpg)."),
    ] = None,
    clips: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a file for each shot here.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files.")] = False,
    **selectors: Any,
) -> None:
    """Make a reel, clips or a contact sheet of the shots that meet every condition."""
    given = _given(selectors)
    matches = vidannot.find(folder, **given) if given else None
    for path in vidannot.render(
        folder, output, matches, clips=clips, force=force, progress=sys.stderr.isatty()
    ):
        print(printable(path))
