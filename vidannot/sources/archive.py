"""archive.org: items, files inside items, collections and searches."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from vidannot.errors import InputError
from vidannot.results import Failure, Origin
from vidannot.sources.archive_search import Query, ask, entries_of, search
from vidannot.sources.cache import Slot
from vidannot.sources.remote import Known, Remote, without_login
from vidannot.sources.renditions import File, best_rendition, group_films, text
from vidannot.sources.times import TIMES_IN_PATH
from vidannot.web.faults import SIGN_IN
from vidannot.web.session import Session
from vidannot.web.settings import DownloadSettings
from vidannot.wording import one_line

NAME = "archive"

_RESTRICTED = f"restricted: archive.org does not offer it for download. {SIGN_IN}"

Item = Mapping[str, Any]
"""The reply of the metadata service."""


def owns(link: str, settings: DownloadSettings) -> bool:
    return _route(link, settings) is not None


def _route(link: str, settings: DownloadSettings) -> tuple[str, str, str] | None:
    """The kind of page, the identifier and the quoted file name."""
    parts, base = urlsplit(without_login(link)), urlsplit(settings.archive_url)
    if parts.netloc.lower() not in ("archive.org", "www.archive.org", base.netloc.lower()):
        return None
    path = TIMES_IN_PATH.sub("", parts.path.removeprefix(base.path.rstrip("/")).rstrip("/"))
    match = re.fullmatch(r"/(details|embed|download|search)(?:\.php|/([^/]+)/?(.*))?", path)
    return (match[1], unquote(match[2] or ""), match[3] or "") if match else None


def list_videos(
    link: str, session: Session, known: Known, limit: int | None
) -> Iterator[Remote | Failure]:
    route = _route(link, session.settings)
    assert route
    page, identifier, file = route
    query = parse_qs(urlsplit(link).query)
    if page == "search":
        yield from _search(None, query, session, known)
    elif file:
        yield _named_film(identifier, file, page == "download", session, known)
    else:
        yield from _item(identifier, query, session, known)


def _item(
    identifier: str, query: Query | None, session: Session, known: Known, size: str = ""
) -> Iterator[Remote | Failure]:
    """An item's films in order. With a `query`, it may also be a collection.

    `size` is the item's, if a search gave it. While that stays, so do its files.
    """
    earlier = sorted(known.get(f"archive:{identifier}", []), key=lambda remote: remote.position)
    is_unchanged = size and all(remote.item_size == size for remote in earlier)
    item = _recheck(identifier, session) if earlier and not is_unchanged else None
    listed: set[str] = set()
    if item is None:
        # It is only asked for at the first film that is not known, which a limit may spare.
        for remote in (each for each in earlier if each.position == len(listed)):
            yield remote
            listed.add(remote.key)
            if len(listed) == remote.films:
                return
        item = _read_item(identifier, session)
    if query is not None and text(item["metadata"].get("mediatype")) == "collection":
        yield from _search({"identifier": identifier} | item["metadata"], query, session, known)
        return
    films, held = _films(item), {remote.file for remote in earlier}
    for position, film in enumerate(films):
        found = _describe(identifier, item, films, position, session.settings, _held(film, held))
        if isinstance(found, Failure) or found.key not in listed:
            yield found


def _held(film: list[File], names: set[str]) -> File | None:
    """A film that has been scanned keeps its rendition, whatever others the site adds."""
    return next((file for file in film if file.name in names), None)


def _named_film(
    identifier: str, quoted: str, exact: bool, session: Session, known: Known
) -> Remote | Failure:
    """The film that a file belongs to. If `exact`, that very file is the one to download."""
    # Player pages write a space as a plus sign, but names hold real ones too.
    names = [unquote(quoted), unquote(quoted.replace("+", " "))]
    earlier = [r for r in known.get(f"archive:{identifier}", []) if set(names) & set(r.renditions)]
    item = _recheck(identifier, session) if earlier else _read_item(identifier, session)
    if item is None:
        return earlier[0]
    films = _films(item)
    places = {file.name: (at, file) for at, film in enumerate(films) for file in film}
    for position, file in (places[name] for name in names if name in places):
        wanted = _held(films[position], {remote.file for remote in earlier})
        wanted = wanted or (file if exact and not file.private else None)
        return _describe(identifier, item, films, position, session.settings, wanted)
    raise InputError("missing: the item has no video of that name. Link to the item itself")


def _recheck(identifier: str, session: Session) -> Item | None:
    link = _link("details", identifier, session.settings)
    return session.recheck(link, lambda: _read_item(identifier, session))


def _read_item(identifier: str, session: Session) -> Item:
    if identifier.startswith("@"):
        raise InputError("a user's page cannot be listed. Link to a search or a collection")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", identifier):
        raise InputError("not an archive.org identifier. Check the link")
    item = ask(f"metadata/{identifier}", session)
    if item.get("is_dark"):
        raise InputError("withdrawn: archive.org took the item down. Remove it from the inputs")
    if not isinstance(item.get("metadata"), dict):
        raise InputError("missing: archive.org has no such item. Check the link")
    return item


def _films(item: Item) -> list[list[File]]:
    films = group_films(map(File.parse, entries_of(item, "files")))
    if not films:
        if text(item["metadata"].get("access-restricted-item")).lower() == "true":
            raise InputError(_RESTRICTED)
        raise InputError("the item holds no video. Remove it from the inputs")
    return films


def _describe(
    identifier: str,
    item: Item,
    films: list[list[File]],
    position: int,
    settings: DownloadSettings,
    wanted: File | None = None,
) -> Remote | Failure:
    def field(*keys: str) -> str | None:
        return next(filter(None, (one_line(text(item["metadata"].get(k))) for k in keys)), None)

    film = films[position]
    original, file = film[0], wanted or best_rendition(film)
    link, title, name = _link("details", identifier, settings), field("title"), identifier
    if len(films) > 1:
        link += f"/{quote(original.name, errors='replace')}"
        name = one_line(PurePosixPath(original.name).stem)
        title = f"{title or identifier}: {one_line(original.title) or name}"
    if file.private and not settings.cookies:
        return Failure(source=link, cause=_RESTRICTED)
    if not all(_is_safe(rendition.name) for rendition in film):
        return Failure(source=link, cause="the server gave an unsafe file name, so it was left")
    return Remote(
        site=NAME,
        key=f"archive:{identifier}/{original.name}",
        item=f"archive:{identifier}",
        position=position,
        films=len(films),
        item_size=text(item.get("item_size")),
        source=link,
        name=name,
        origin=Origin(
            link=link,
            title=title,
            creator=field("creator"),
            date=field("date", "year"),
            licence=field("licenseurl", "rights"),
        ),
        size=file.size,
        md5=file.md5,
        file=file.name,
        renditions=tuple(rendition.name for rendition in film),
    )


def _is_safe(name: str) -> bool:
    """Whether the name stays inside its item when it is put in a link."""
    return not re.search(r"(^|/)\.{0,2}/|[\x00-\x1f\ud800-\udfff]", name)


def _link(page: str, path: str, settings: DownloadSettings) -> str:
    return f"{settings.archive_url.rstrip('/')}/{page}/{quote(path, errors='replace')}"


def _search(
    collection: Mapping[str, Any] | None, query: Query, session: Session, known: Known
) -> Iterator[Remote | Failure]:
    for identifier, size in search(collection, query, session):
        try:
            yield from _item(identifier, None, session, known, size)
        except InputError as error:
            yield Failure(source=_link("details", identifier, session.settings), cause=str(error))


def relist(remote: Remote, session: Session) -> Remote:
    identifier = remote.item.removeprefix("archive:")
    found = _named_film(identifier, quote(remote.file), True, session, {})
    if isinstance(found, Failure):
        raise InputError(found.cause)
    return found


def download(remote: Remote, session: Session, slot: Slot) -> tuple[Path, Remote]:
    path = slot.staged(remote.file, remote.size, remote.md5)
    file = f"{remote.item.removeprefix('archive:')}/{remote.file}"
    session.save(_link("download", file, session.settings), path, remote.size)
    return path, remote
