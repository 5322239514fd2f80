"""The corrections that a user can make. A person is given by id or by name, a face by id."""

from typing import Annotated, Literal

from pydantic import Field

from vidannot.config import Seconds
from vidannot.results import Box
from vidannot.values import Value


class Rename(Value):
    """Give a person a name. An empty name takes it away."""

    action: Literal["rename"] = "rename"
    person: str
    name: str


class Merge(Value):
    """Make several people one, under the first one's id and the first name among them."""

    action: Literal["merge"] = "merge"
    people: list[str] = Field(min_length=2)
    name: str | None = None
    """The name that stays, if not the first."""


class Move(Value):
    """Give faces to another person, or to a new one."""

    action: Literal["move"] = "move"
    faces: list[str] = Field(min_length=1)
    to: str | None = None
    name: str = ""
    """For a new person."""


class Hide(Value):
    """Leave people or false faces out of every result, or bring them back."""

    action: Literal["hide"] = "hide"
    items: list[str] = Field(min_length=1)
    hidden: bool = True


class Separate(Value):
    """Record that two people are not the same."""

    action: Literal["separate"] = "separate"
    people: tuple[str, str]


class Accept(Value):
    """Make suggested names real: those of these people, or of everyone."""

    action: Literal["accept"] = "accept"
    people: list[str] = []


class Reject(Value):
    """Turn down the names that are suggested for these people, for good."""

    action: Literal["reject"] = "reject"
    people: list[str] = Field(min_length=1)


class AddFace(Value):
    """Add a face that was missed, at a time of a video or in an album's photo. As in `Move`, it
    goes to a person or to a new one."""

    action: Literal["add-face"] = "add-face"
    input: str
    time: Seconds = 0
    photo: str | None = None
    box: Box
    to: str | None = None
    name: str = ""


class _AtTime(Value):
    input: str
    """A video's id, path, file name or title."""
    time: Seconds


class AddPerson(_AtTime):
    """Say that someone is in the shot at a time, though their face is not seen; or take it back."""

    action: Literal["add-person"] = "add-person"
    person: str
    present: bool = True


class Split(_AtTime):
    """Begin a shot with the frame at a time. If one does, vouch for that."""

    action: Literal["split"] = "split"


class Join(_AtTime):
    """Take away the boundary at a time."""

    action: Literal["join"] = "join"


class Nudge(_AtTime):
    """Move the boundary at a time by some frames."""

    action: Literal["nudge"] = "nudge"
    frames: int


class Note(_AtTime):
    """Set the note or the tags of the shot at a time. What is not given stays."""

    action: Literal["note"] = "note"
    note: str | None = None
    tags: list[str] | None = None


class Undo(Value):
    """Take back the latest edit, or the one with a `Step`'s id."""

    action: Literal["undo"] = "undo"
    step: int | None = None


class Redo(Value):
    """Make again the edit that was last taken back, or the one with a `Step`'s id."""

    action: Literal["redo"] = "redo"
    step: int | None = None


PersonEdit = Rename | Merge | Move | Hide | Separate | Accept | Reject | AddFace | AddPerson
ShotEdit = Split | Join | Nudge | Note
Edit = Annotated[PersonEdit | ShotEdit | Undo | Redo, Field(discriminator="action")]
