"""Names, places, jobs and common words in some thirty languages, from published lists."""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from spellchecker import SpellChecker

from vidannot.text.lines import letters

OFFICES = """
activist advocate ambassador anchor archbishop athlete bishop campaigner candidate captain ceo cfo
chair chairman chairwoman champion chancellor chief cofounder colonel commander commissioner
congressman congresswoman correspondent cto curator dean deputy expert eyewitness father
filmmaker founder
general head host imam lieutenant mayor member mep mother mp neighbor neighbour organizer pastor
player president professor rabbi resident senator sergeant speaker specialist spokesman spokesperson
spokeswoman survivor veteran volunteer witness directeur directrice maire ministre journaliste
presidente ministro ministra alcalde alcaldesa portavoz sindaco direktor direktorin sprecher
sprecherin ministerin burgermeister prasident
主播 主持人 教授 部長 部长 市長 市长 立委 議員 议员 主席
醫師 医生 發言人 发言人 局長 局长 社長 大臣 首相 대표 교수 의원 장관 앵커
"""
"""What captions call people, beyond the trades that the lists have."""
VENUES = (
    "bay beach bridge castle church day hall hill house lake lane park road square street tower"
)
"""Surnames, but after two other words more often the end of a place's name."""
WORDS_OF = ("de", "en", "es", "fr", "it", "nl", "pt", "ru")
"""With more languages, most names would be a common word in one of them."""
COMMON = 600
"""How often an English word is counted in pyspellchecker's list. Most names in it are rarer.
The verb of a headline may be rarer too."""


class Lexicon(NamedTuple):
    """Each entry as `letters` gives it."""

    given_names: set[str]
    surnames: set[str]
    places: set[str]
    jobs: set[str]
    words: set[str]


@cache
def lexicon() -> Lexicon:
    package = find_spec("mimesis")
    assert package
    found = Lexicon(set(), set(), set(), set(map(letters, OFFICES.split())), set())
    counts = SpellChecker("en").word_frequency.dictionary
    found.words.update(
        word
        for word, count in counts.items()
        if count > COMMON / (3 if word.endswith(("s", "ed")) else 1)
    )
    for language in Path(package.origin or "").with_name("datasets").glob("??"):
        person, address, text = (
            json.loads((language / f"{name}.json").read_bytes())
            for name in ("person", "address", "text")
        )
        found.given_names.update(map(letters, _strings(person["names"])))
        found.surnames.update(map(letters, _strings(person["surnames"])))
        places = [address["city"], address["country"]["name"], address["state"]["name"]]
        found.places.update(map(letters, _strings(places)))
        if language.name in WORDS_OF:
            found.words.update(letters(word) for word in _strings(text["words"]) if word.islower())
        # An English job's noun comes last, as in "data analyst"; in most other languages, first.
        for job in (job for text in _strings(person["occupation"]) for job in text.split("/")):
            words = re.findall(r"[\w-]+", job)
            found.jobs.update(map(letters, words[-1:] if language.name == "en" else words[:1]))
    return found


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    else:
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
