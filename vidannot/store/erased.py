"""Where forgotten faces and names were, so that no later scan or frame shows them again."""

import re
from collections.abc import Iterator

from vidannot.results import TextLine
from vidannot.scan.analyser import Analysis
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.scan.erasure import erase, erase_text, mask_lines
from vidannot.store.database import Store, Table
from vidannot.store.records import FORGOTTEN_NAMES, name_key

ERASED = Table("erased", list[TrackRecord])
"""By fingerprint: where the faces of forgotten people were."""
ERASED_LINES = Table("erased lines", list[TextLine])
"""By fingerprint: where their names were. The text is empty."""


def erased(
    store: Store, content: str, analyses: dict[str, Analysis], faces: list[TrackRecord]
) -> dict[str, Analysis]:
    """The analyses of a content, without these faces and any forgotten name."""
    lines = store.get(ERASED_LINES, content) or []
    if faces and "faces" in analyses:
        analyses = erase(analyses, faces)
    if "text" in analyses and ((names := store.ids(FORGOTTEN_NAMES)) or faces):
        analyses, gone = erase_text(analyses, faces, lambda t: not names.isdisjoint(_name_keys(t)))
        if gone:
            store.put(ERASED_LINES, lines := list(dict.fromkeys(lines + gone)), content)
    return mask_lines(analyses, lines) if lines else analyses


def _name_keys(text: str) -> Iterator[str]:
    """Of each run of its words, since a forgotten name is known only by its key."""
    words = list(re.finditer(r"[^\W\d_]+", text))
    for number, first in enumerate(words):
        yield from (name_key(text[first.start() : last.end()]) for last in words[number:][:6])
