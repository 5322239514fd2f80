"""Links of every kind: list the videos behind one, then fetch each into the cache."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Protocol
from urllib.parse import urlsplit

from vidannot.errors import InputError
from vidannot.results import Failure
from vidannot.sources import archive, direct, youtube
from vidannot.sources.cache import Slot
from vidannot.sources.remote import Download, Known, Remote, public_link
from vidannot.sources.times import stated_times
from vidannot.web.faults import Damaged
from vidannot.web.session import Progress, Session
from vidannot.web.settings import DownloadSettings

log = logging.getLogger(__name__)


class Site(Protocol):
    """A module that knows one kind of link."""

    NAME: str

    def owns(self, link: str, settings: DownloadSettings) -> bool: ...

    def list_videos(
        self, link: str, session: Session, known: Known, limit: int | None
    ) -> Iterator[Remote | Failure]:
        """The videos behind a link, lazily."""

    def download(self, remote: Remote, session: Session, slot: Slot) -> tuple[Path, Remote]:
        """Fetch a video to a path from `slot.staged`. Returns that, and what to check it by."""

    def relist(self, remote: Remote, session: Session) -> Remote:
        """The video as the site describes it now."""


SITES: list[Site] = [archive, youtube, direct]
"""The first that owns a link takes it."""


def list_link(
    link: str,
    settings: DownloadSettings,
    limit: int | None = None,
    known: Known = MappingProxyType({}),
) -> Iterator[Remote | Failure]:
    """The videos behind a link, and a failure for each that cannot be had. Writes nothing.

    Failures count towards `limit`, so that it bounds the requests too. Videos in `known`
    stand in for those that cannot be checked.
    """
    with Session(settings) as session:
        yield from islice(_list(link.strip(), session, known, limit), limit)


def _list(
    link: str, session: Session, known: Known, limit: int | None
) -> Iterator[Remote | Failure]:
    try:
        _check(link)
        site = next(site for site in SITES if site.owns(link, session.settings))
        span = stated_times(link, in_query=site is not direct)
        videos = site.list_videos(link, session, known, limit)
        if span and span[1] is not None:  # It is that of the film that the page opens with.
            yield from (
                v.replace(span=span) if isinstance(v, Remote) else v for v in islice(videos, 1)
            )
            return
        if span:
            log.warning(f"{public_link(link)} starts at {span[0]:g} s; the whole video is taken.")
        yield from videos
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
    [site] = (site for site in SITES if remote.site == site.NAME)
    with Session(settings, progress) as session, slot.locked(session.pause):
        if cached := slot.find():
            return cached
        try:
            return slot.keep(*site.download(remote, session, slot))
        except Damaged:
            # Either bytes went wrong on the way, or the file was replaced since it was listed.
            slot.clear()
            return slot.keep(*site.download(site.relist(remote, session), session, slot))
