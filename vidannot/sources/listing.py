"""From the config's entries to the videos and albums that they name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from vidannot.config import Config, InputEntry
from vidannot.errors import InputError, UsageError
from vidannot.paths import is_link, readable, typed_path
from vidannot.results import Failure
from vidannot.results.timecode import time_of
from vidannot.sources.local import NotFound, files_below, is_photo, is_raw, matches, why_skipped
from vidannot.sources.remote import Known, Remote, public_link
from vidannot.sources.requests import Fault, Listing, Request
from vidannot.web.settings import DownloadSettings
from vidannot.yaml_file import read_text


def list_inputs(config: Config, remotes: Iterable[Remote] = ()) -> Listing:
    """What the config's inputs name. `remotes` were listed before, and serve when offline."""
    known: dict[str, list[Remote]] = {}
    for remote in remotes:
        known.setdefault(remote.item, []).append(remote)
    listing = Listing()
    lister = _Lister(listing, config.downloads, known)
    albums: dict[Path | None, Request] = {}
    photos: dict[Path | None, set[Path]] = {}
    for entry in config.inputs:
        for item in islice(lister.source(entry.source, entry), entry.limit):
            if entry.has_timecode and isinstance(item, Request) and not item.photos:
                item = _with_timecodes(item, entry)
            if isinstance(item, Fault):
                listing.faults.append(item)
            elif item.photos:
                rivals = albums.get(item.location, item), item
                albums[item.location] = max(rivals, key=lambda r: (r.whole_folder, bool(r.title)))
                photos.setdefault(item.location, set()).update(item.photos)
            else:
                listing.requests.append(item)
    for folder, album in albums.items():
        developed = {p.with_suffix(""): p for p in photos[folder] if not is_raw(p)}
        raws = {p for p in photos[folder] if is_raw(p) and p.with_suffix("") in developed}
        for raw in sorted(raws):
            twin = readable(developed[raw.with_suffix("")].name)
            listing.skip(album.name_of(raw), f"the RAW file of {twin}")
        listing.requests.append(replace(album, photos=tuple(sorted(photos[folder] - raws))))
    return listing


def _with_timecodes(request: Request, entry: InputEntry) -> Request | Fault:
    from vidannot.media.video import Video

    try:
        if request.location is None:
            raise InputError("give a link's `start` and `end` as times, not timecodes")
        with Video(request.location) as video:
            next(video.frames())
        start, end = (
            time_of(video.info, each) if isinstance(each, str) else each
            for each in (entry.start, entry.end)
        )
        if end is not None and end <= (start or 0):
            raise InputError("`end` must come after `start`")
        return replace(request, span=(start or 0, end))
    except InputError as error:
        failure = Failure(source=request.source, cause=str(error))
        return Fault(request.location or request.source, failure)


def reference_requests(folder: Path | None) -> list[Request]:
    """The album of known people, if there is one."""
    if folder is None:
        return []
    if not folder.is_dir():
        raise UsageError(f"{folder}: the `known_people` folder does not exist")
    if not (photos := [p for p in files_below(folder, []) if is_photo(p) and not why_skipped(p)]):
        raise UsageError(f"{folder}: the `known_people` folder holds no photo")
    return [Request(readable(folder.name), folder, tuple(photos))]


@dataclass(frozen=True)
class _Lister:
    listing: Listing
    downloads: DownloadSettings
    known: Known

    def source(
        self, source: str, entry: InputEntry, *, in_list: bool = False
    ) -> Iterator[Request | Fault]:
        template = Request.of(entry)
        if is_link(source):
            from vidannot.sources.links import list_link

            self.listing.places.add(public_link(source.strip()))
            for item in list_link(source, self.downloads, entry.limit, self.known):
                if isinstance(item, Failure):
                    yield Fault(item.source, item)
                else:
                    span, remote = template.span or item.span, item.replace(span=None)
                    yield replace(template, source=item.source, remote=remote, span=span)
            return
        self.listing.places.add(named := typed_path(source, Path.cwd()))
        try:
            for path in matches(source):
                if path != named and (cause := why_skipped(path)):
                    self.listing.skip(readable(path.name), cause)
                elif path.is_dir():
                    yield from self._folder(path, template)
                elif path.suffix.lower() == ".txt" and not in_list:
                    for line in _lines(path):
                        yield from self.source(line, entry, in_list=True)
                elif is_photo(path):
                    album = replace(template, source=readable(path.parent.name), whole_folder=False)
                    yield replace(album, location=path.parent, photos=(path,))
                else:
                    yield replace(template, source=readable(path.name), location=path)
        except InputError as error:
            failure = Failure(source=readable(Path(source).name or source), cause=str(error))
            yield Fault(named, failure, isinstance(error, NotFound))

    def _folder(self, folder: Path, template: Request) -> Iterator[Request | Fault]:
        def name(path: Path) -> str:
            return readable(path.relative_to(folder.parent).as_posix())

        unreadable: list[OSError] = []
        files = []
        for path in files_below(folder, unreadable):
            if cause := why_skipped(path):
                self.listing.skip(name(path), cause)
            else:
                files.append(path)
        if not unreadable:
            self.listing.folders.add(folder)
        for path in files:
            if not is_photo(path):
                yield replace(template, source=name(path), location=path)
        if photos := tuple(filter(is_photo, files)):
            yield replace(template, source=readable(folder.name), location=folder, photos=photos)
        for error in unreadable:
            path, cause = Path(error.filename), f"cannot be read: {error.strerror}"
            yield Fault(path, Failure(source=name(path), cause=cause))
        if not files and not unreadable:
            cause = "the folder holds no video or photo"
            yield Fault(folder, Failure(source=name(folder), cause=cause), is_slip=True)


def _lines(path: Path) -> list[str]:
    # Windows' "Copy as path" adds the quotes.
    lines = [line.strip().strip('"') for line in read_text(path).splitlines()]
    sources = [line for line in lines if line and not line.startswith("#")]
    if not sources:
        raise InputError("the list is empty")
    return [line if is_link(line) else str(typed_path(line, path.parent)) for line in sources]
