"""Bringing a run's results into the catalogue. Nothing that the catalogue knew is dropped."""

from pathlib import Path

from vidannot.batch.albums import Albums
from vidannot.batch.jobs import Batch
from vidannot.paths import is_link, recalled_path, stored_path
from vidannot.results import Failure
from vidannot.sources.remote import Remote
from vidannot.sources.requests import Fault, Listing, Request
from vidannot.store.catalogue import Catalogue, overlap
from vidannot.store.records import File, Input


def inputs_of(requests: list[Request], batch: Batch) -> tuple[list[Input], list[Fault]]:
    """An input, as yet with no id, for each request; and the files that gave no result."""
    inputs, faults = [], []
    for request in requests:
        files = []
        for source in request.files:
            if isinstance(result := batch.result(request, source), File):
                files.append(result)
            else:
                place = source.source if isinstance(source, Remote) else source
                faults.append(Fault(place, Failure(source=request.name_of(source), cause=result)))
        fetched = batch.links.get(request.remote.key) if request.remote else None
        title = request.source if request.photos else Path(request.source).stem
        if fetched:
            title = fetched.origin.title or fetched.remote.name
        unread, folder = len(request.photos) - len(files), request.location or Path()
        note = f"{unread} of its {len(request.photos)} photos could not be read."
        inputs.append(
            Input(
                source=request.source,
                title=request.title or title,
                has_own_title=bool(request.title),
                album_folder=stored_path(folder, batch.folder) if request.photos else None,
                files=files,
                settings=batch.settings.replace(scan=batch.scan_settings(request)),
                sampling=request.sampling,
                span=request.times or (0, None),
                remote=request.remote,
                origin=fetched.origin if fetched else None,
                notes=[note] if unread > 0 else [],
            )
        )
    return inputs, faults


def portraits_of(request: Request, batch: Batch) -> Input:
    """The album of reference photos."""
    [album], faults = inputs_of([request], batch)
    return album.replace(
        notes=[f"{f.failure.source} names nobody: {f.failure.cause}." for f in faults]
    )


def register(
    catalogue: Catalogue, requests: list[Request], inputs: list[Input], batch: Batch
) -> list[str]:
    """Add the inputs that have a result. Returns the ids of those that they became."""
    videos: dict[str, list[Input]] = {}
    for item in (item for item in catalogue.inputs if not item.is_album):
        for name in filter(
            None, (item.files[0].fingerprint, item.remote.key if item.remote else "")
        ):
            videos.setdefault(name, []).append(item)
    albums, ids = Albums(catalogue, batch), []
    # Outer folders first, so that the order of the list decides nothing.
    for request, item in sorted(
        zip(requests, inputs, strict=True), key=lambda p: str(p[0].location)
    ):
        if item.files and item.is_album:
            ids += albums.add(item, whole_folder=request.whole_folder)
        elif item.files:
            names = item.files[0].fingerprint, item.files[0].former, item.remote and item.remote.key
            related = {other.id: other for name in names for other in videos.get(name or "", [])}
            untouched = [
                catalogue.by_id[id] for id in related if id in catalogue.by_id and id not in ids
            ]
            ids.append(_add_video(catalogue, item, untouched))
    albums.save()
    return [id for id in dict.fromkeys(ids) if id in catalogue.by_id]


def _add_video(catalogue: Catalogue, item: Input, related: list[Input]) -> str:
    """`related` have its content or its link. It takes the place of the ranges that it overlaps."""
    [file] = item.files
    for other in related:
        [old] = other.files
        if old.fingerprint not in (file.fingerprint, file.former):
            catalogue.put(other.replace(files=[old.replace(missing=True)]))
        elif overlap(other.span, item.span):
            item = item.replace(id=item.id or other.id, files=[file.following(old)])
            del catalogue.by_id[other.id]
        else:
            catalogue.put(other.replace(files=[old.replace(location=file.location, missing=False)]))
    return catalogue.put(item).id


def renew(catalogue: Catalogue, requests: list[Request], batch: Batch) -> None:
    """Give inputs the scans that `outdated_requests` asked for, where the content is the same."""
    for request, new in zip(requests, inputs_of(requests, batch)[0], strict=True):
        item = catalogue.by_id[request.source]
        scanned = {name: file for file in new.files for name in (file.fingerprint, file.former)}
        files = [
            scanned[file.fingerprint]
            .following(file)
            .replace(path=file.path, location=file.location)
            if file.fingerprint in scanned
            else file.replace(settings=file.settings or item.settings)
            for file in item.files
        ]
        if any(file.fingerprint in scanned for file in item.files):
            catalogue.put(item.replace(files=files, settings=new.settings))


def mark_missing(catalogue: Catalogue, listing: Listing, batch: Batch) -> None:
    """Judge only the places where this run looked. Other files may be on a disk that is away."""
    downloads = {fetched.location for fetched in batch.links.values()}

    def marked(file: File) -> File:
        place = file.place(batch.folder)
        if (
            place
            and file.location not in downloads
            and (batch.has_read(place) or listing.covers(place))
        ):
            return file.replace(missing=not batch.holds(place, file))
        return file

    catalogue.change_files(marked)


def note_failures(
    catalogue: Catalogue, listing: Listing, faults: list[Fault], batch: Batch
) -> None:
    """A failure stands until its place is tried again, or is gone from a searched folder."""

    def key(place: Path | str) -> str:
        return place if isinstance(place, str) else stored_path(place, batch.folder)

    tried = set(map(key, listing.places))
    links = [request.source for request in listing.requests if request.remote]

    def is_settled(place: str) -> bool:
        if place in tried or place.startswith("?"):  # Format 1 kept no places.
            return True
        if is_link(place):
            return any(f"{link}/".startswith(f"{place}/") for link in links)
        path = recalled_path(place, batch.folder)
        return batch.has_read(path) or (listing.covers(path) and not path.is_file())

    standing = {place: f for place, f in catalogue.failures.items() if not is_settled(place)}
    catalogue.failures = standing | {key(fault.place): fault.failure for fault in faults}
