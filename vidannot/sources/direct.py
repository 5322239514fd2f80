"""Links that lead straight to a video file."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urldefrag, urlsplit

from vidannot.errors import InputError
from vidannot.results import Origin
from vidannot.sources.cache import Slot, digest
from vidannot.sources.remote import Known, Remote, public_link, without_login
from vidannot.web.faults import Damaged
from vidannot.web.session import Session
from vidannot.wording import one_line

NAME = "direct"


def owns(link: str, settings: object) -> bool:
    return True


def list_videos(link: str, session: Session, known: Known, limit: int | None) -> Iterator[Remote]:
    yield _describe(link, session, known)


def _describe(link: str, session: Session, known: Known) -> Remote:
    url = urldefrag(link).url
    source = public_link(url)
    key = f"direct:{digest(without_login(url))}"
    private_link = url if url != source else None
    if known.get(key):
        now = session.recheck(source, lambda: _describe(link, session, {}))
        return now or known[key][0].replace(private_link=private_link)
    try:
        headers = session.retrying(url, lambda: _peek(url, session))
    except Damaged as error:  # It has not even a first byte.
        raise InputError("the file is empty. Check the link") from error
    kind = headers.get("Content-Type", "").lower()
    if re.search(r"mpegurl|dash\+xml|multipart", kind) or "icy-name" in headers:
        raise InputError("live or streamed, not a file. Link to a video file instead")
    if re.match(r"text/html|application/(xhtml|json)", kind):
        raise InputError(
            "a web page, not a video. Link to the video file, or to archive.org or YouTube"
        )
    parts = urlsplit(source)
    file = PurePosixPath(one_line(unquote(parts.path)))
    length = headers.get("Content-Range", headers.get("Content-Length", "")).rpartition("/")[2]
    return Remote(
        site=NAME,
        key=key,
        item=key,
        source=source,
        name=file.stem or parts.netloc,
        origin=Origin(link=source),
        size=int(length) if length.isdecimal() else None,
        stamp=one_line(headers.get("Last-Modified") or headers.get("ETag", "")) or None,
        file=file.name,
        private_link=private_link,
    )


def _peek(url: str, session: Session) -> Mapping[str, str]:
    # Not HEAD, which many servers and most signed links refuse.
    headers = {"Range": "bytes=0-0", "Accept-Encoding": "identity"}
    with session.client.get(url, headers) as reply:
        return reply.headers


def relist(remote: Remote, session: Session) -> Remote:
    return _describe(remote.private_link or remote.source, session, {})


def download(remote: Remote, session: Session, slot: Slot) -> tuple[Path, Remote]:
    # With no checksum, only a fresh stamp can show that a partial file is still worth resuming.
    remote = relist(remote, session)
    path = slot.staged(remote.size, remote.stamp)
    session.save(remote.private_link or remote.source, path, remote.size)
    return path, remote
