"""People's names, made fit for formats and file names that cannot hold every character."""

import re

from vidannot.results import Annotations, Person
from vidannot.wording import one_line

_NOT_IN_FILE_NAMES = re.compile(r'[ <>:"/\\|?*.]+')


def label(person: Person) -> str:
    return one_line(person.label) or person.id


def labels(annotations: Annotations) -> dict[str, str]:
    """What to call each person of an input, by id."""
    return {person.id: label(person) for person in annotations.people}


def file_stem(person: Person) -> str:
    """Such as `p3-Ada_Lovelace`: valid on every system, and short at four bytes a character."""
    name = _NOT_IN_FILE_NAMES.sub("_", one_line(person.name or ""))[:40].strip("_")
    return f"{person.id}-{name}" if name else person.id
