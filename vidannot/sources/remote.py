"""Videos that live on a server: what is known of them, and how they are to be downloaded."""

import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import Field

from vidannot.results import Origin
from vidannot.settings import Span
from vidannot.values import Value


class Remote(Value):
    """One downloadable video."""

    site: str
    key: str
    """Its identity, the same whichever form of link led to it."""
    item: str
    """The identity of the page or item that holds it."""
    position: int = 0
    """Its place among the item's films, from 0."""
    films: int = 1
    """How many films the item has."""
    item_size: str = ""
    """Of all the item's files, as the site states it."""
    source: str
    """The link to show. It holds no credentials."""
    name: str
    """A short name for people. It comes from the server, so it is not safe as a path."""
    origin: Origin
    size: int | None = None
    """In bytes."""
    md5: str | None = None
    stamp: str | None = None
    """The server's mark of this version of the file: its ETag or date."""
    file: str = ""
    """The server's name for the file to download."""
    renditions: tuple[str, ...] = ()
    """The names of all the item's files that show this film."""
    private_link: str | None = Field(default=None, exclude=True, repr=False)
    """The link as given, if `source` hides part of it. Pickled, but left out of JSON."""
    span: Span | None = Field(default=None, exclude=True)
    """The time range that the link states."""

    @property
    def version(self) -> str:
        """It changes when the file is replaced. Empty where that cannot happen."""
        return self.md5 or self.stamp or (str(self.size) if self.file else "")


Known = Mapping[str, list[Remote]]
"""Videos that earlier runs listed, by `Remote.item`."""


class Download(Value):
    """A whole, verified file in the cache."""

    path: Path
    origin: Origin


def without_login(link: str) -> str:
    """Drop `user:password@`. This works on malformed links too."""
    return re.sub(r"(?<=://)[^/?#]*@", "", link, count=1)


def public_link(link: str) -> str:
    """The link without its login, and with the values of secret-looking parameters masked."""
    secret = r"(?i)([?&][^=&]*(?:auth|credential|key|pass|secret|sig|token)[^=&]*=)[^&#]*"
    return re.sub(secret, r"\1***", without_login(link))
