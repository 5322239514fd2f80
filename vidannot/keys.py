"""The one rule for staleness.

Whatever is kept to save work is kept under a key: a digest of its maker's name and version, and of
all the content and settings that it was made from. It is stale exactly when that key has changed.
"""

import hashlib
import json
from typing import NamedTuple

from pydantic_core import to_jsonable_python


class Maker(NamedTuple):
    name: str
    version: int | str
    """Raise it with any change that would give another result from the same basis."""

    def key(self, *basis: object) -> str:
        return digest(*self, *basis)


def digest(*values: object) -> str:
    """A name for any values that JSON can hold, settings included."""
    text = json.dumps(values, default=to_jsonable_python, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]
