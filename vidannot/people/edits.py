"""The corrections that a user can make. A person is given by id or by name, a face by id."""

from typing import Annotated, Literal

from pydantic import Field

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


class Move(Value):
    """Give faces to another person, or to a new one."""

    action: Literal["move"] = "move"
    faces: list[str] = Field(min_length=1)
    to: str | None = None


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


class Undo(Value):
    """Take back the latest edit."""

    action: Literal["undo"] = "undo"


Correction = Rename | Merge | Move | Hide | Separate | Accept | Reject
Edit = Annotated[Correction | Undo, Field(discriminator="action")]
