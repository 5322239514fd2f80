"""archive.org: items, files inside items, collections and searches."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit

from vidannot.errors import InputError
from vidannot.results import Failure, Origin
from vidannot.sources.cache import Slot
from vidannot.sources.remote import Known, Remote, without_login
from vidannot.sources.renditions import File, best_rendition, group_films, text
from vidannot.web.faults import SIGN_IN, one_line
from vidannot.web.session import Session
from vidannot.web.settings import DownloadSettings

NAME = "archive"
PAGE_SIZE = 1000

_RESTRICTED = f"restricted: archive.org does not offer it for download. {SIGN_IN}"

Query = Mapping[str, list[str]]
Item = Mapping[str, Any]
"""The reply of the metadata service."""


def owns(link: str, settings: DownloadSettings) -> bool:
    return _route(link, settings) is not None


def _route(link: str, settings: DownloadSettings) -> tuple[str, str, str] | None:
    """The kind of page, the identifier and the quoted file name."""
    parts, base = urlsplit(without_login(link)), urlsplit(settings.archive_url)
    if parts.netloc.lower() not in ("archive.org", "www.archive.org", base.netloc.lower()):
        return None
    path = parts.path.removeprefix(base.path.rstrip("/")).rstrip("/")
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
        yield from _search([], query, session, known)
    elif file:
        yield _named_film(identifier, file, page == "download", session, known)
    else:
        yield from _item(identifier, query, session, known)


def _item(
    identifier: str, query: Query | None, session: Session, known: Known
) -> Iterator[Remote | Failure]:
    """An item's films in order. With a `query`, it may also be a collection."""
    # The item is only asked for at the first film that is not known, which a limit may spare.
    earlier = {remote.position: remote for remote in known.get(f"archive:{identifier}", [])}
    listed: set[str] = set()
    while remote := earlier.get(len(listed)):
        if remote.key in listed:
            break
        yield remote
        listed.add(remote.key)
        if len(listed) == remote.films:
            return
    item = _read_item(identifier, session)
    metadata = item["metadata"]
    if query is not None and text(metadata.get("mediatype")) == "collection":
        members = text(metadata.get("search_collection")) or f"collection:{identifier}"
        yield from _search([members], query, session, known)
        return
    films = _films(item, session.settings)
    for position in range(len(films)):
        found = _describe(identifier, item, films, position, session.settings)
        if isinstance(found, Failure) or found.key not in listed:
            yield found


def _named_film(
    identifier: str, quoted: str, exact: bool, session: Session, known: Known
) -> Remote | Failure:
    """The film that a file belongs to. If `exact`, that very file is the one to download."""
    # Player pages write a space as a plus sign, but names hold real ones too.
    names = [unquote(quoted), unquote(quoted.replace("+", " "))]
    for remote in known.get(f"archive:{identifier}", []):
        if any(name in remote.renditions for name in names):
            return remote
    item = _read_item(identifier, session)
    films = _films(item, session.settings)
    places = {file.name: (at, file) for at, film in enumerate(films) for file in film}
    for name in names:
        if name in places:
            position, file = places[name]
            wanted = file if exact and not file.private else None
            return _describe(identifier, item, films, position, session.settings, wanted)
    raise InputError("missing: the item has no video of that name. Link to the item itself")


def _read_item(identifier: str, session: Session) -> Item:
    if identifier.startswith("@"):
        raise InputError("a user's page cannot be listed. Link to a search or a collection")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", identifier):
        raise InputError("not an archive.org identifier. Check the link")
    item = _ask(f"metadata/{identifier}", session)
    if item.get("is_dark"):
        raise InputError("withdrawn: archive.org took the item down. Remove it from the inputs")
    if not isinstance(item.get("metadata"), dict):
        raise InputError("missing: archive.org has no such item. Check the link")
    return item


def _ask(path: str, session: Session) -> Mapping[str, Any]:
    reply = session.read_json(f"{session.settings.archive_url.rstrip('/')}/{path}") or {}
    error = reply.get("error") if isinstance(reply, dict) else "a reply of an unknown form"
    if error:
        raise InputError(f"archive.org reports an error: {one_line(text(error))[:200]}")
    return reply


def _entries(reply: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    entries = reply.get(key)
    return [e for e in entries if isinstance(e, dict)] if isinstance(entries, list) else []


def _films(item: Item, settings: DownloadSettings) -> list[list[File]]:
    restricted = text(item["metadata"].get("access-restricted-item")).lower() == "true"
    if restricted and not settings.cookies:
        raise InputError(_RESTRICTED)
    films = group_films(map(File.parse, _entries(item, "files")))
    if not films:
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
    clauses: list[str], query: Query, session: Session, known: Known
) -> Iterator[Remote | Failure]:
    for identifier in _scrape(_search_terms(clauses, query), session):
        try:
            yield from _item(identifier, None, session, known)
        except InputError as error:
            yield Failure(source=_link("details", identifier, session.settings), cause=str(error))


def _search_terms(clauses: list[str], query: Query) -> dict[str, str]:
    """What to ask of the search service, for the parameters of a search or collection page."""
    filters = {*query.get("and[]", []), *query.get("not[]", []), *query.get("sin", [])}
    if filters - {'mediatype:"movies"'}:
        raise InputError(
            "the page's filters cannot be followed. Write them in the query: ?query=year:1950"
        )
    clauses = clauses + query.get("query", [])
    if not clauses:
        raise InputError("the search is empty. Add ?query= and what to look for")
    terms = {"q": " AND ".join([*(f"({clause})" for clause in clauses), "mediatype:movies"])}
    for sort in query.get("sort", []):
        terms["sorts"] = f"{sort.removeprefix('-')} {'desc' if sort.startswith('-') else 'asc'}"
    return terms | {"fields": "identifier", "count": str(PAGE_SIZE)}


def _scrape(terms: dict[str, str], session: Session) -> Iterator[str]:
    seen: set[str] = set()
    page = _ask(f"services/search/v1/scrape?{urlencode(terms)}", session)
    total = page.get("total")
    while True:
        identifiers = dict.fromkeys(text(e.get("identifier")) for e in _entries(page, "items"))
        fresh = [identifier for identifier in identifiers if identifier not in seen]
        yield from fresh
        seen.update(fresh)
        if not (fresh and page.get("cursor")):
            break
        following = terms | {"cursor": page["cursor"]}
        page = _ask(f"services/search/v1/scrape?{urlencode(following)}", session)
    if isinstance(total, int) and len(seen) < total:
        raise InputError(f"archive.org listed only {len(seen)} of {total} items. Run again later")
    if not seen:
        raise InputError("archive.org finds no videos there. Check the link")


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
