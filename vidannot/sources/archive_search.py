"""archive.org's search service: from a page's address to the items that the page lists."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from vidannot.errors import InputError
from vidannot.sources.renditions import text
from vidannot.web.session import Session
from vidannot.wording import one_line

Query = Mapping[str, list[str]]
"""The parameters of a link."""


def ask(path: str, session: Session) -> Mapping[str, Any]:
    reply = session.read_json(f"{session.settings.archive_url.rstrip('/')}/{path}") or {}
    error = reply.get("error") if isinstance(reply, dict) else "a reply of an unknown form"
    if error:
        raise InputError(f"archive.org reports an error: {one_line(text(error))[:200]}")
    return reply


def entries_of(reply: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    entries = reply.get(key)
    return [e for e in entries if isinstance(e, dict)] if isinstance(entries, list) else []


def search(
    collection: Mapping[str, Any] | None, query: Query, session: Session
) -> Iterator[tuple[str, str]]:
    """The identifier and size of each video item found, within a collection's if one is given."""
    home, clauses = "", []
    if collection is not None:
        own_query = text(collection.get("search_collection"))
        home = "" if own_query else text(collection["identifier"])
        clauses = [own_query or f"collection:{home}"]
    # No `count`: with it, the service ignores the cursor, and may list another query's items.
    terms = _terms(clauses, query) | {"fields": "identifier,collection,mediatype,item_size"}
    seen: set[str] = set()
    page = ask(f"services/search/v1/scrape?{urlencode(terms)}", session)
    total = page.get("total")
    while True:
        entries = {text(entry.get("identifier")): entry for entry in entries_of(page, "items")}
        if not all(_belongs(entry, home) for entry in entries.values()):
            raise InputError("archive.org listed the items of another search. Run again later")
        fresh = [identifier for identifier in entries if identifier not in seen]
        if entries and not fresh:
            raise InputError(f"archive.org repeats a page after {len(seen)} items. Run again later")
        yield from ((each, text(entries[each].get("item_size"))) for each in fresh)
        seen.update(fresh)
        if not (fresh and page.get("cursor")):
            break
        following = terms | {"cursor": page["cursor"]}
        page = ask(f"services/search/v1/scrape?{urlencode(following)}", session)
    if isinstance(total, int) and len(seen) < total:
        raise InputError(f"archive.org listed only {len(seen)} of {total} items. Run again later")
    if not seen:
        raise InputError("archive.org finds no videos there. Check the link")


def _belongs(entry: Mapping[str, Any], home: str) -> bool:
    """The search's own list of an item's collections also holds their parents."""
    homes = text(entry.get("collection")).lower().split("; ")
    return text(entry.get("mediatype")) == "movies" and (not home or home.lower() in homes)


def _terms(clauses: list[str], query: Query) -> dict[str, str]:
    if set(query.get("sin", [])) - {"MD"}:
        raise InputError("a search of texts or captions cannot be listed. Search the metadata")
    clauses = clauses + query.get("query", [])
    # As on the site, ticks in one facet add up, and facets and the range of years narrow.
    facets: dict[tuple[str, bool], list[str]] = {}
    for tick in _filters(query, "and"):
        field, _, value = tick.partition(":")
        facets.setdefault((field, value.startswith("[")), []).append(tick)
    if not (clauses := clauses + [" OR ".join(ticks) for ticks in facets.values()]):
        raise InputError("the search is empty. Add ?query= and what to look for")
    wanted = [*(f"({clause})" for clause in clauses), "mediatype:movies"]
    terms = {"q": " AND ".join([*wanted, *(f"NOT ({tick})" for tick in _filters(query, "not"))])}
    for sort in query.get("sort", []):
        terms["sorts"] = f"{sort.removeprefix('-')} {'desc' if sort.startswith('-') else 'asc'}"
    return terms


def _filters(query: Query, kind: str) -> list[str]:
    return [tick for key in query if re.fullmatch(rf"{kind}(\[\d*\])?", key) for tick in query[key]]
