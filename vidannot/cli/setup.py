"""The commands that describe or prepare the installation."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from vidannot.wording import printable


def models(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER]", help="Fetch them into this folder, to take elsewhere."),
    ] = None,
) -> None:
    """Fetch and check the face models, and print where they are."""
    from vidannot.faces.model_files import MODELS
    from vidannot.faces.models import fetch_models

    found = fetch_models(folder, progress=sys.stderr.isatty())
    for model in MODELS:
        print(printable(found / model.name))


def print_version(wanted: bool) -> None:
    if wanted:
        from vidannot import __version__

        print(f"vidannot {__version__}")
        raise typer.Exit
