"""Settling what to scan, once files are known by their content: each picture once."""

from collections import defaultdict
from dataclasses import replace
from math import inf
from pathlib import Path

from vidannot.batch.jobs import Batch
from vidannot.errors import NO_PICTURE
from vidannot.paths import readable
from vidannot.sources.requests import Listing, Request
from vidannot.store.catalogue import Catalogue, overlap
from vidannot.store.records import Input

MAX_LIVE_PHOTO_SECONDS = 5


def settle(listing: Listing, catalogue: Catalogue, batch: Batch) -> list[Request]:
    """The requests, with what the folder remembers of their content filled in."""
    albums = [request for request in listing.requests if request.photos]
    stills = {photo.with_suffix(""): photo for album in albums for photo in album.photos}
    earlier: dict[object, list[Input]] = defaultdict(list)
    for item in catalogue.inputs:
        if not item.is_album:
            earlier[item.files[0].fingerprint].append(item)
    alike: dict[object, list[Request]] = defaultdict(list)
    for request in listing.requests:
        if request.photos:
            continue
        found = batch.fingerprint(request.files[0])
        if cause := _why_no_video(request, stills, batch):
            listing.skip(request.source, cause)
        elif found:
            alike[found.former if earlier.get(found.former) else found.content].append(request)
        else:
            alike[request.remote.key if request.remote else request.location].append(request)
    videos = [r for key, same in alike.items() for r in _ranges(same, earlier[key], listing, batch)]
    return videos + albums


def outdated_requests(catalogue: Catalogue, batch: Batch) -> list[Request]:
    """Only faces described by one method can be compared, so a new one rescans every input."""
    requests = []
    for item in catalogue.inputs:
        places = [
            file.place(batch.folder)
            for file in item.files
            if not (file.missing or (file.settings or item.settings).describes_like(batch.settings))
        ]
        if places:
            photos = tuple(filter(None, places)) if item.is_album else ()
            sampling = item.settings.scan.sampling
            place = None if item.remote else item.place(batch.folder)
            requests.append(
                Request(
                    item.id, place, photos, remote=item.remote, span=item.span, sampling=sampling
                )
            )
    return requests


def _why_no_video(request: Request, stills: dict[Path, Path], batch: Batch) -> str | None:
    if (path := request.location) is None:
        return None
    if path.suffix.lower() == ".ogg" and batch.causes.get(path) == NO_PICTURE:
        return NO_PICTURE
    still, found = stills.get(path.with_suffix("")), batch.fingerprint(path)
    # A longer video beside a picture of its name is a film with its poster.
    is_short = found and found.seconds <= MAX_LIVE_PHOTO_SECONDS
    if still and is_short and path.suffix.lower() in (".mov", ".mp4"):
        return f"the moving part of the Live Photo {readable(still.name)}"
    return None


def _ranges(
    same: list[Request], earlier: list[Input], listing: Listing, batch: Batch
) -> list[Request]:
    """The requests for one video, as ranges that do not overlap."""
    places = {item.place(batch.folder) for item in earlier}
    # By name too, so that the order of the list decides nothing.
    same.sort(key=lambda r: (not r.title, r.location not in places, r.source, str(r.location)))
    first = same[0]
    for copy in {r.files[0]: r for r in same if r.files != first.files and not r.remote}.values():
        listing.skip(copy.source, f"the same video as {first.source}")
    plain = [request for request in same if not request.span]
    ranges = [request for request in same if request.span]
    ranges = ranges or [replace(first, span=item.span) for item in earlier] or [first]
    joined: list[Request] = []
    for request in sorted(ranges, key=lambda r: (r.span or (0,))[0]):
        span = request.span or (0, None)
        if joined and joined[-1].span and overlap(joined[-1].span, span):
            last = joined.pop()
            assert last.span
            span = last.span[0], max(span[1], last.span[1], key=lambda end: end or inf)
            request = _filled(last, request.title, request.sampling)
        for other in plain:
            request = _filled(request, other.title, other.sampling)
        for item in (item for item in earlier if overlap(item.span, span)):
            request = _filled(request, item.title if item.has_own_title else None, item.sampling)
        joined.append(replace(first, span=span, title=request.title, sampling=request.sampling))
    return joined


def _filled(request: Request, title: str | None, sampling: dict[str, float]) -> Request:
    return replace(request, title=request.title or title, sampling=sampling | request.sampling)
