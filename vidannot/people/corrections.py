"""`people.yaml`: what the user has said about who is who. It cannot be computed again."""

import unicodedata
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, Field, model_validator

from vidannot.errors import UsageError
from vidannot.paths import CORRECTIONS_FILE
from vidannot.people.comments import carry_comments
from vidannot.scan.locations import FaceLocation, Moment
from vidannot.validation import validate
from vidannot.values import Value
from vidannot.yaml_file import parse_yaml

FORMAT_VERSION = 3
"""Each only added keys, so an older file means the same."""
HEADER = """\
# Your names and corrections. Edit them here, or with `vidannot people` or `vidannot review`.
# A face is given by its file, time and box (x, y, width and height, as fractions of the picture).
"""


def _checked_location(text: str) -> str:
    FaceLocation.parse(text)
    return text


def _checked_moment(text: str) -> str:
    Moment.parse(text)
    return text


Words = Annotated[str, AfterValidator(lambda text: unicodedata.normalize("NFC", text))]
"""macOS and pasted text may write an accent apart from its letter."""
WrittenMoment = Annotated[str, AfterValidator(_checked_moment)]
PersonId = Annotated[str, Field(pattern=r"^p[1-9]\d{0,8}$")]
WrittenLocation = Annotated[str, AfterValidator(_checked_location)]


class Entry(Value):
    """One person. Faces under different entries are different people."""

    id: PersonId | None = None
    name: Words | None = None
    also_called: list[Words] = []
    """The names of people who were merged into this one."""
    not_called: list[str] = []
    """Names that captions suggested, and the user rejected."""
    hidden: bool = False
    not_same_as: list[PersonId] = []
    faces: list[WrittenLocation] = []
    """Those that the user vouched for."""
    alike: list[WrittenLocation] = []
    """Others that were this person's. They settle only a cluster that has several people's `faces`,
    unless the person is hidden."""
    in_shots: list[WrittenMoment] = []
    """Shots that they are in, though their face is not seen."""


class ShotNote(Value):
    shot: WrittenMoment
    note: Words = ""
    tags: list[Words] = []

    @staticmethod
    def joined(notes: "list[ShotNote]") -> tuple[str, list[str]]:
        """The text and tags of one shot, which may have been several."""
        tags = dict.fromkeys(tag for each in notes for tag in each.tags)
        return "\n".join(each.note for each in notes if each.note), list(tags)


class Corrections(Value):
    format_version: int = FORMAT_VERSION
    people: list[Entry] = []
    not_faces: list[WrittenLocation] = []
    added_faces: list[WrittenLocation] = []
    """Those that the detector missed."""
    cuts: list[WrittenMoment] = []
    not_cuts: list[WrittenMoment] = []
    notes: list[ShotNote] = []
    files: dict[str, str] = {}
    """The fingerprint of each file named above, by which it is found after a move."""

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        for person, count in Counter(self.ids).items():
            if count > 1:
                raise ValueError(f"{count} people have the id {person}")
        return self

    @property
    def is_empty(self) -> bool:
        return not (self.people or self.labels)

    @property
    def labels(self) -> set[str]:
        """The names of the files that it refers to."""
        faces = [
            *self.not_faces,
            *self.added_faces,
            *(t for e in self.people for t in e.faces + e.alike),
        ]
        moments = [*self.cuts, *self.not_cuts, *(each.shot for each in self.notes)]
        moments += [text for entry in self.people for text in entry.in_shots]
        return {FaceLocation.parse(t).file for t in faces} | {Moment.parse(t).file for t in moments}

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.people if entry.id]


@lru_cache(1)  # A command asks several times.
def parse_corrections(text: str, folder: Path) -> Corrections:
    path = folder / CORRECTIONS_FILE
    data = parse_yaml(text, path)
    version = str(data.get("format_version", "")) if isinstance(data, dict) else ""
    if version.isdecimal() and int(version) > FORMAT_VERSION:
        raise UsageError(
            f"{path}: written by a newer vidannot (format {version}); upgrade vidannot"
        )
    return validate(data, Corrections, path)


def render_without(
    corrections: Corrections, old_text: str, person: str, entry: Entry | None, names: list[str]
) -> str:
    """With no trace of one person: their entry, its comments, and other comments that name them."""
    people = [
        other.replace(not_same_as=[id for id in other.not_same_as if id != person])
        for other in corrections.people
        if other != entry
    ]
    added = [text for text in corrections.added_faces if not entry or text not in entry.faces]
    rest = corrections.replace(people=people, added_faces=added)
    labels = rest.labels
    rest = rest.replace(files={name: key for name, key in rest.files.items() if name in labels})
    return old_text and render_corrections(rest, old_text, names)


def render_corrections(
    corrections: Corrections, old_text: str, forgotten: list[str] | None = None
) -> str:
    data: dict[str, Any] = {"format_version": FORMAT_VERSION}
    data |= corrections.model_dump(exclude_defaults=True, exclude={"format_version"})
    text = yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=-1)
    return carry_comments(old_text, text, forgotten) if old_text else HEADER + text
