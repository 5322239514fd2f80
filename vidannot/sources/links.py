"""Links of every kind: list the videos behind one, then fetch each into the cache."""

from collections.abc import Iterator
from itertools import islice
from types import MappingProxyType
from urllib.parse import urlsplit

from vidannot.errors import InputError
from vidannot.results import Failure
from vidannot.sources import archive, direct, youtube
from vidannot.sources.cache import Slot, discard
from vidannot.sources.remote import Download, Known, Remote, public_link
from vidannot.web.faults import Damaged
from vidannot.web.session import Progress, Session
from vidannot.web.settings import DownloadSettings

__all__ = ["discard", "fetch", "list_link"]

_SITES = {"archive": archive, "youtube": youtube, "direct": direct}


def list_link(
    link: str,
    settings: DownloadSettings,
    limit: int | None = None,
    known: Known = MappingProxyType({}),
) -> Iterator[Remote | Failure]:
    """The videos behind a link, and a failure for each that cannot be had. Writes nothing.

    Failures count towards `limit`, so that it bounds the requests too. Videos in `known` cost
    no request.
    """
    with Session(settings) as session:
        yield from islice(_list(link.strip(), session, known, limit), limit)


def _list(
    link: str, session: Session, known: Known, limit: int | None
) -> Iterator[Remote | Failure]:
    try:
        _check(link)
        if archive.owns(link, session.settings):
            yield from archive.list_videos(link, session, known)
        elif youtube.owns(link):
            yield from youtube.list_videos(link, session, known, limit)
        else:
            yield direct.describe(link, session, known)
    except InputError as error:
        yield Failure(source=public_link(link), cause=str(error))


def _check(link: str) -> None:
    try:
        parts = urlsplit(link)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("not a valid link: it must start with http:// or https:// and a host")


def fetch(remote: Remote, settings: DownloadSettings, progress: Progress | None = None) -> Download:
    """The video's file, from the cache or else downloaded, resumed and verified.

    `progress` is also called during waits, and whatever it raises ends the download.
    """
    slot = Slot(remote, settings)
    if cached := slot.find():
        return cached
    site = _SITES[remote.site]
    with Session(settings, progress) as session, slot.locked(session.pause):
        if cached := slot.find():
            return cached
        try:
            return slot.keep(*site.download(remote, session, slot))
        except Damaged:
            # Either bytes went wrong on the way, or the file was replaced since it was listed.
            slot.clear()
            return slot.keep(*site.download(site.relist(remote, session), session, slot))
