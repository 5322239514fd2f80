"""Users' text, made fit for formats that cannot hold every character."""

import re

from vidannot.results import Annotations, Person

# Line breaks, control characters, and what XML or UTF-8 cannot encode.
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_NOT_IN_FILE_NAMES = re.compile(r'[ <>:"/\\|?*.]+')


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def label(person: Person) -> str:
    return one_line(person.label) or person.id


def labels(annotations: Annotations) -> dict[str, str]:
    """What to call each person of an input, by id."""
    return {person.id: label(person) for person in annotations.people}


def file_stem(person: Person) -> str:
    """Such as `p3-Ada_Lovelace`: valid on every system, and short at four bytes a character."""
    name = _NOT_IN_FILE_NAMES.sub("_", one_line(person.name or ""))[:40].strip("_")
    return f"{person.id}-{name}" if name else person.id
