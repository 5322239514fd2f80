"""Users' text, made fit for formats that cannot hold every character."""

import re
from collections.abc import Iterable

from vidannot.results import Person

# White space, control characters, and what XML or UTF-8 cannot encode.
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def labels(people: Iterable[Person]) -> dict[str, str]:
    """What to call each person, by id."""
    return {person.id: one_line(person.label) for person in people}
