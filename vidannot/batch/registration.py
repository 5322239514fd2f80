"""From scanned requests to the inputs that the catalogue holds."""

from pathlib import Path

from vidannot.batch.jobs import Batch
from vidannot.paths import stored_path
from vidannot.results import Failure
from vidannot.settings import Settings
from vidannot.sources.requests import Request
from vidannot.store.catalogue import Catalogue
from vidannot.store.records import File, Input


def outdated_requests(catalogue: Catalogue, settings: Settings) -> list[Request]:
    """Only faces described by one method can be compared, so a new one rescans every input."""
    requests = []
    for item in catalogue.inputs:
        if not item.settings.describes_like(settings):
            place = catalogue.location(item)
            photos = tuple(place / f.path for f in item.files) if item.is_album and place else ()
            request = Request(
                item.source, settings.scan, place, photos, True, item.remote, item.title, item.span
            )
            requests.append(request)
    return requests


def register(
    catalogue: Catalogue,
    requests: list[Request],
    outdated: list[Request],
    batch: Batch,
    settings: Settings,
) -> tuple[list[Input], list[Failure]]:
    """Add the requests that gave a result to the catalogue. Returns those, and the failures."""
    for request in outdated:
        item = _input(request, batch, settings, [])
        if len(item.files) >= max(1, len(request.photos)):
            catalogue.add(item)
    added: dict[object, Input] = {}
    failures: list[Failure] = []
    # In order of name, so that the order of the list decides nothing.
    for request in sorted(requests, key=lambda r: (not r.title, r.source, str(r.location))):
        item = _input(request, batch, settings, failures)
        content = item.span, *(file.fingerprint for file in item.files)
        if item.files and content not in added:
            added[content] = catalogue.add(item, add_photos=not request.whole_folder)
    return list(added.values()), list(dict.fromkeys(failures))


def portraits_of(request: Request, batch: Batch, settings: Settings) -> Input:
    """The album of reference photos."""
    unread: list[Failure] = []
    album = _input(request, batch, settings, unread)
    return album.replace(notes=[f"{each.source} names nobody: {each.cause}." for each in unread])


def _input(request: Request, batch: Batch, settings: Settings, failures: list[Failure]) -> Input:
    files = []
    for source in [request.remote] if request.remote else request.files:
        if isinstance(result := batch.result(request, source), File):
            files.append(result)
        else:
            failures.append(Failure(source=request.name_of(source), cause=result))
    if fetched := batch.links.get(request.remote.key) if request.remote else None:
        location, title = fetched.location, fetched.origin.title or fetched.remote.name
    else:
        location = stored_path(request.location or Path(), batch.folder)
        title = request.source if request.photos else Path(request.source).stem
    unread = max(0, len(request.photos) - len(files))
    return Input(
        id="",
        source=request.source,
        title=request.title or title,
        location=location,
        is_album=bool(request.photos),
        files=files,
        settings=settings.replace(scan=request.scan),
        span=request.span,
        remote=request.remote,
        origin=fetched.origin if fetched else None,
        notes=[f"{unread} of its {len(request.photos)} photos could not be read."] * bool(unread),
    )
