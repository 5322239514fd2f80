"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import gc
import logging
import os
import sys

import typer

from vidannot.commands import annotate, evaluate, folder, people
from vidannot.commands.terminal import BAD_USAGE, FAILED, WarningHandler, warn
from vidannot.errors import UsageError, VidannotError

app = typer.Typer(
    help="Who is in each shot? Find the shots and people of videos and photo albums.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    annotate.annotate,
    annotate.run,
    folder.review,
    folder.find,
    folder.export,
    folder.remove,
    evaluate.evaluate,
    folder.schema,
):
    app.command()(command)
app.add_typer(people.app, name="people")


def main() -> None:
    # We share out the cores ourselves, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # Imports and results make many objects, and next to no garbage.
    logging.getLogger("vidannot").addHandler(WarningHandler())
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="vidannot")
    except VidannotError as error:
        for line in str(error).split("\n"):
            warn(f"error: {line}")
        sys.exit(BAD_USAGE if isinstance(error, UsageError) else FAILED)
