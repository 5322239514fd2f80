"""Finding words in text that OCR has read."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from vidannot.errors import UsageError
from vidannot.results import TextLine

LONG = 5
"""A word of this many letters may be inside another, or have one slip."""
_CONFUSED = str.maketrans("01iøłđ", "ollold")


def plain(text: str) -> str:
    """Words without case or accents, and with the letters that OCR confuses made one."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", re.sub(r"['’]", "", bare.casefold()).replace("ı", "i"))
    return " ".join(
        w if w.isdecimal() else w.translate(_CONFUSED).replace("rn", "m") for w in words
    )


def matcher(query: str) -> Callable[[Iterable[TextLine]], tuple[int, list[TextLine]] | None]:
    """Given a picture's lines, it tells how many words needed a slip, and which lines hold them."""
    if not (words := plain(query).split()):
        raise UsageError(f"{query!r} holds no word to look for")
    patterns = [[re.compile(each) for each in _patterns(word)] for word in words]

    def match(lines: Iterable[TextLine]) -> tuple[int, list[TextLine]] | None:
        texts, slips, found = {line: plain(line.text) for line in lines}, 0, set[TextLine]()
        for ways in patterns:
            for slip, way in enumerate(ways):
                if holding := {line for line, text in texts.items() if way.search(text)}:
                    slips, found = slips + slip, found | holding
                    break
            else:
                return None
        return slips, [line for line in texts if line in found]

    return match


def _patterns(word: str) -> list[str]:
    """The word itself, which OCR may have broken; then with a letter wrong, lost or added."""
    exact = " ?".join(word)
    if word.isdecimal():
        return [rf"(?<!\d){word}(?!\d)"]
    if len(word) < LONG:
        return [rf"\b{word}" if word.isascii() else exact]
    slips = (f"{word[:n]}.?{word[n + 1 :]}|{word[:n]}.{word[n:]}" for n in range(len(word)))
    return [exact, rf"(?<![a-z])(?:{'|'.join(slips)})(?![a-z])"]
