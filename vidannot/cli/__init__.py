"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import gc
import logging
import os
import sys
import traceback
from typing import Annotated

import typer

from vidannot.cli import annotate, evaluate, folder, people, search, setup, shots
from vidannot.cli.terminal import BAD_USAGE, FAILED, WarningHandler, warn
from vidannot.errors import UsageError, VidannotError
from vidannot.limits import WORKER_ENVIRONMENT

app = typer.Typer(
    help="Who is in each shot? Find the shots and people of videos and photo albums.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    annotate.annotate,
    annotate.run,
    folder.review,
    search.find,
    search.render,
    folder.export,
    folder.remove,
    folder.repair,
    setup.models,
    evaluate.evaluate,
    folder.schema,
):
    app.command()(command)
app.add_typer(people.app, name="people")
app.add_typer(shots.app, name="shots")


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=setup.print_version, help="Print the version."),
    ] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Show tracebacks. It may follow the command, too.")
    ] = False,
) -> None:
    """The options of every command. `main` reads `--debug`, wherever it stands."""


def main() -> None:
    os.environ.update(WORKER_ENVIRONMENT)  # So that workers can be forked from this process.
    gc.set_threshold(50_000)  # Imports and results make many objects, and next to no garbage.
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    debug = "--debug" in words[:end]
    words[:end] = [word for word in words[:end] if word != "--debug"]
    log = logging.getLogger("vidannot")
    log.addHandler(WarningHandler())
    log.setLevel(logging.DEBUG if debug else logging.WARNING)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        # We expand patterns ourselves, and only in paths.
        app(words, prog_name="vidannot", windows_expand_args=False)
    except Exception as error:
        log.debug(traceback.format_exc())
        is_ours = isinstance(error, VidannotError)
        message = str(error) if is_ours else f"{error!r}. This is a bug; --debug shows where"
        for line in message.split("\n"):
            warn(line if line.startswith(" ") else f"error: {line}")
        sys.exit(BAD_USAGE if isinstance(error, UsageError) else FAILED)
    finally:
        gc.freeze()  # Or Python spends a quarter of a second on its last search for garbage.
