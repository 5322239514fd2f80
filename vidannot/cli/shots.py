"""`vidannot shots`: list a video's shots, correct its cuts, and note what they show."""

from typing import Annotated

import typer

import vidannot
from vidannot.cli.people import correct
from vidannot.cli.terminal import Folder, Input, Time, print_table

app = typer.Typer(rich_markup_mode=None, invoke_without_command=True)


@app.callback()
def shots(context: typer.Context, folder: Folder) -> None:
    """List shots, correct the cuts, and add notes and tags."""
    context.obj = folder
    if not context.invoked_subcommand:
        rows = [
            (
                video.source,
                number,
                f"{shot.start:.3f}",
                f"{shot.end:.3f}",
                shot.transition.kind if shot.transition else "",
                " ".join(shot.people),
                " ".join([*(f"#{tag}" for tag in shot.tags), shot.note or ""]),
            )
            for video in vidannot.load(folder).videos
            for number, shot in enumerate(video.shots, 1)
        ]
        print_table(["SOURCE", "SHOT", "START", "END", "TRANSITION", "PEOPLE", "NOTE"], rows)


@app.command()
def split(context: typer.Context, input: Input, time: Time) -> None:
    """Begin a new shot with the frame at TIME."""
    correct(context, action="split", input=input, time=time)


@app.command()
def join(context: typer.Context, input: Input, time: Time) -> None:
    """Take away the boundary at TIME."""
    correct(context, action="join", input=input, time=time)


@app.command()
def nudge(
    context: typer.Context,
    input: Input,
    time: Time,
    frames: Annotated[int, typer.Option(metavar="N", help="Later, or if negative, earlier.")],
) -> None:
    """Move the boundary at TIME."""
    correct(context, action="nudge", input=input, time=time, frames=frames)


@app.command()
def note(
    context: typer.Context,
    input: Input,
    time: Time,
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]")] = None,
    tag: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="Repeat it for several.")
    ] = None,
) -> None:
    """Set the note or the tags of the shot at TIME. An empty one takes them away."""
    correct(context, action="note", input=input, time=time, note=text, tags=tag)
