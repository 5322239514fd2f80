"""Videos that live on a server: what is known of them, and how they are to be downloaded."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field

from vidannot.results import Origin
from vidannot.values import Value

Progress = Callable[[int, int | None], None]
"""Receives the bytes held so far, and the total if it is known."""


class DownloadSettings(Value):
    """How links are downloaded."""

    folder: Path | None = None
    """The cache of downloaded media. By default it is inside the output folder."""
    keep: bool = True
    """Whether media stays in the cache once it has been scanned."""
    ahead: int = Field(default=2, ge=0)
    """How many videos may be downloaded ahead of the scan."""
    retries: int = Field(default=5, ge=0)
    """Further tries after a broken connection or a busy server."""
    retry_wait: float = Field(default=1, ge=0)
    """Seconds before the first retry. The wait doubles each time, up to a minute."""
    timeout: float = Field(default=30, gt=0)
    """Seconds of silence after which a connection counts as broken."""
    cookies: Path | None = None
    """A cookies.txt file from your browser, for videos that need a sign-in. It is only read."""
    archive_url: str = Field(default="https://archive.org", pattern=r"^https?://[^\s@?#]+$")
    """The address of archive.org, or of a mirror of it."""


class Remote(Value):
    """One downloadable video."""

    site: Literal["archive", "youtube", "direct"]
    key: str
    """Its identity, the same whichever form of link led to it."""
    item: str
    """The identity of the page or item that holds it."""
    position: int = 0
    """Its place among the item's films, from 0."""
    films: int = 1
    """How many films the item has."""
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


def one_line(text: str) -> str:
    """A server's words, without line breaks or terminal control codes."""
    return " ".join(re.sub(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())
