"""`vidannot people`: list people, and correct who is who."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

import vidannot
from vidannot.cli.terminal import AsJson, Folder, Input, clock, print_json, print_table, warn
from vidannot.errors import UsageError
from vidannot.wording import printable

if TYPE_CHECKING:
    from vidannot.results import Collection

app = typer.Typer(rich_markup_mode=None, invoke_without_command=True)

Person = Annotated[str, typer.Argument(metavar="PERSON", help="An id, such as p3, or a name.")]
NewName = Annotated[str, typer.Option("--name", metavar="NAME", help="With --to new.")]
Items = Annotated[list[str], typer.Argument(metavar="PERSON_OR_FACE...")]


@app.callback()
def people(context: typer.Context, folder: Folder, as_json: AsJson = False) -> None:
    """List people with their screen time, or correct who is who."""
    context.obj = folder
    if not context.invoked_subcommand:
        list_people(context, as_json)


@app.command("list")
def list_people(context: typer.Context, as_json: AsJson = False) -> None:
    """List people, most seen first. This is the default."""
    from vidannot.results import People

    collection = vidannot.load(context.obj)
    if as_json:
        everyone = People(people=collection.people, unknown_seconds=collection.unknown_seconds)
        print_json(everyone.model_dump())
    else:
        _print_people(collection)
    for note in collection.notes:
        warn(note)


@app.command()
def faces(
    context: typer.Context,
    person: Annotated[str, typer.Argument(metavar="PERSON", help="An id, a name, or `unknown`.")],
) -> None:
    """List a person's faces, with the ids that `move` and `hide` take."""
    from vidannot.people.lookup import find_person

    collection = vidannot.load(context.obj)
    wanted = None if person == "unknown" else find_person(collection.people, person).id
    seen = [
        (t, v.source, f"{clock(t.start)} to {clock(t.end)}")
        for v in collection.videos
        for t in v.tracks
    ]
    shown = [
        (f, a.source, photo.path)
        for a in collection.albums
        for photo in a.photos
        for f in photo.faces
    ]
    rows = [
        (face.id, source, where, face.thumbnail)
        for face, source, where in (*seen, *shown)
        if face.person == wanted
    ]
    print_table(["FACE", "SOURCE", "WHERE", "THUMBNAIL"], rows)


@app.command()
def name(
    context: typer.Context, person: Person, name: Annotated[str, typer.Argument(metavar="NAME")]
) -> None:
    """Name a person. An empty name takes it away."""
    correct(context, action="rename", person=person, name=name)


@app.command()
def accept(
    context: typer.Context,
    people: Annotated[list[str] | None, typer.Argument(metavar="[PERSON...]")] = None,
) -> None:
    """Accept the names that captions suggest: for these people, or for everyone."""
    left = correct(context, action="accept", people=people or [])
    for person in (p for p in left.people if p.suggested_name and not people):
        warn(f"Left: {person.id} may be {person.suggested_name} too. If so, merge them.")


@app.command()
def reject(
    context: typer.Context, people: Annotated[list[str], typer.Argument(metavar="PERSON...")]
) -> None:
    """Turn down the names that captions suggest for these people, for good."""
    correct(context, action="reject", people=people)


@app.command()
def merge(
    context: typer.Context, people: Annotated[list[str], typer.Argument(metavar="PERSON PERSON...")]
) -> None:
    """Make several people one, under the first one's id."""
    correct(context, action="merge", people=people)


@app.command()
def move(
    context: typer.Context,
    faces: Annotated[
        list[str],
        typer.Argument(
            metavar="FACE...", help="A face's id, or the name of a photo with one face."
        ),
    ],
    to: Annotated[str, typer.Option(metavar="PERSON|new", help="An id or a name, or `new`.")],
    name: NewName = "",
) -> None:
    """Give tracks or photos to another person, or to a new one."""
    correct(context, action="move", faces=faces, to=None if to == "new" else to, name=name)


@app.command()
def hide(context: typer.Context, items: Items) -> None:
    """Leave people or false faces out of every result."""
    correct(context, action="hide", items=items)


@app.command()
def unhide(context: typer.Context, items: Items) -> None:
    """Bring hidden people or faces back."""
    correct(context, action="hide", items=items, hidden=False)


@app.command()
def separate(context: typer.Context, first: Person, second: Person) -> None:
    """Record that two people are not the same."""
    correct(context, action="separate", people=(first, second))


@app.command()
def add(
    context: typer.Context,
    input: Input,
    where: Annotated[str, typer.Argument(metavar="TIME|PHOTO")],
    to: Annotated[str, typer.Option(metavar="PERSON|new", help="An id or a name, or `new`.")],
    box: Annotated[
        tuple[float, float, float, float] | None,
        typer.Option(metavar="X Y W H", help="A face, as fractions of the picture."),
    ] = None,
    name: NewName = "",
    remove: Annotated[
        bool, typer.Option("--remove", help="Take them out of the shot again.")
    ] = False,
) -> None:
    """Add a face that was missed. With no box, say that someone is in a shot."""
    if box is None:
        correct(
            context, action="add-person", input=input, time=where, person=to, present=not remove
        )
    elif remove:
        raise UsageError("--remove takes no --box; a face is taken out with `hide`")
    else:
        place = {"time" if re.fullmatch(r"[\d:.]+", where) else "photo": where}
        correct(
            context,
            action="add-face",
            input=input,
            box=box,
            to=None if to == "new" else to,
            name=name,
            **place,
        )


@app.command()
def undo(context: typer.Context) -> None:
    """Take back the latest edit, of people or of shots."""
    correct(context, action="undo")


@app.command()
def redo(context: typer.Context) -> None:
    """Make again the edit that was last taken back."""
    correct(context, action="redo")


@app.command()
def forget(
    context: typer.Context,
    person: Person,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a person's name and faces from the folder. This cannot be undone."""
    if not yes:
        question = f"Erase {printable(person)} for good, and with them the history of edits?"
        typer.confirm(question, abort=True, err=True)
    left = vidannot.forget(context.obj, person)
    print("Erased. What remains:" if left.sources or left.mentions else "Erased.")
    for path in left.sources:
        print(printable(f"  {path} still shows them; source files are never changed"))
    for path in left.mentions:
        print(printable(f"  {path} still holds their name, in text that vidannot did not choose"))


def correct(context: typer.Context, **edit: object) -> "Collection":
    from pydantic import RootModel

    from vidannot.people.edits import Edit
    from vidannot.validation import validate

    collection = vidannot.correct(context.obj, validate(edit, RootModel[Edit], "").root)
    for note in collection.notes:
        warn(note)
    done = {"undo": "Undone", "redo": "Redone"}.get(str(edit["action"]), "Saved in people.yaml")
    print(
        printable(f"{done}: {collection.step.summary}." if collection.step else "Nothing changed.")
    )
    return collection


def _print_people(collection: "Collection") -> None:
    sources = {each.id: each.source for each in collection.inputs}
    labels = {person.id: person.name or person.id for person in collection.people}
    rows: list[tuple[object, ...]] = []
    for person in collection.people:
        first = person.first_appearance
        where = f"/{first.photo}" if first.photo else f" at {clock(first.time or 0)}"
        company = ", ".join(labels[other.person] for other in person.appears_with[:3])
        rows.append(
            (
                person.id,
                person.label_or_guess if person.name or person.suggested_name else "",
                f"{person.seconds:.1f}",
                person.shots,
                person.photos,
                sources[first.input] + where,
                company,
            )
        )
    rows.append(("", "(unknown)", f"{collection.unknown_seconds:.1f}", "", "", "", ""))
    print_table(["ID", "NAME", "SECONDS", "SHOTS", "PHOTOS", "FIRST SEEN", "MOSTLY WITH"], rows)
    if collection.hidden:
        warn(
            "Hidden: "
            + ", ".join(
                f"{item.id} ({item.name})" if item.name else item.id for item in collection.hidden
            )
        )
