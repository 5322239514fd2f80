"""`people.yaml`: what the user has said about who is who. It cannot be computed again."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, Field, model_validator

from vidannot.errors import UsageError
from vidannot.limits import MAX_CORRECTIONS_BYTES
from vidannot.people.comments import carry_comments
from vidannot.results import FORMAT_VERSION
from vidannot.store.places import Place
from vidannot.values import Value
from vidannot.yaml_file import parse_yaml, read_text, validate

FILE_NAME = "people.yaml"
HEADER = """\
# Your names and corrections. Edit them here, or with `vidannot people` or `vidannot review`.
# A face is given by its file, time and box (x, y, width and height, as fractions of the picture).
"""


def _checked_place(text: str) -> str:
    Place.parse(text)
    return text


PersonId = Annotated[str, Field(pattern=r"^p[1-9]\d{0,8}$")]
WrittenPlace = Annotated[str, AfterValidator(_checked_place)]


class Entry(Value):
    """One person. Faces under different entries are different people."""

    id: PersonId | None = None
    name: str | None = None
    also_called: list[str] = []
    """The names of people who were merged into this one."""
    hidden: bool = False
    not_same_as: list[PersonId] = []
    faces: list[WrittenPlace] = []


class Corrections(Value):
    format_version: int = FORMAT_VERSION
    people: list[Entry] = []
    not_faces: list[WrittenPlace] = []
    files: dict[str, str] = {}
    """The fingerprint of each file named above, by which it is found after a move."""

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        for person, count in Counter(self.ids).items():
            if count > 1:
                raise ValueError(f"{count} people have the id {person}")
        return self

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.people if entry.id]


def read_corrections(folder: Path) -> tuple[str, Corrections]:
    """The file's text and its meaning. No file is no corrections."""
    path = folder / FILE_NAME
    text = read_text(path, MAX_CORRECTIONS_BYTES) if path.exists() else ""
    data = parse_yaml(text, path)
    version = str(data.get("format_version", "")) if isinstance(data, dict) else ""
    if version.isdecimal() and int(version) > FORMAT_VERSION:
        raise UsageError(
            f"{path}: written by a newer vidannot (format {version}); upgrade vidannot"
        )
    return text, validate(data, Corrections, path)


def render_corrections(corrections: Corrections, old_text: str) -> str:
    data: dict[str, Any] = {"format_version": FORMAT_VERSION}
    data |= corrections.model_dump(exclude_defaults=True)
    text = yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=-1)
    return carry_comments(old_text, text) if old_text else HEADER + text
