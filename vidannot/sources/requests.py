"""From the config's entries to the videos and albums that they name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from vidannot.config import Config, InputEntry
from vidannot.errors import InputError, UsageError
from vidannot.paths import is_link, readable, typed_path
from vidannot.results import Failure
from vidannot.settings import ScanSettings, Span
from vidannot.sources.local import is_photo, matches, media_below
from vidannot.sources.remote import Known, Remote
from vidannot.web.settings import DownloadSettings
from vidannot.yaml_file import read_text


@dataclass(frozen=True)
class Request:
    """One video or album to annotate."""

    source: str
    scan: ScanSettings
    location: Path | None = None
    """The video's file or the album's folder. None for a link that is yet to be fetched."""
    photos: tuple[Path, ...] = ()
    whole_folder: bool = True
    """False when single photos were listed; they are added to their folder's album."""
    remote: Remote | None = None
    title: str | None = None
    span: Span = (0, None)

    @property
    def files(self) -> tuple[Path, ...]:
        return self.photos or ((self.location,) if self.location else ())

    @property
    def times(self) -> Span | None:
        """None for photos."""
        return None if self.photos else self.span

    def name_of(self, file: Path | Remote) -> str:
        if self.photos and self.location and isinstance(file, Path):
            return f"{self.source}/{readable(file.relative_to(self.location).as_posix())}"
        return self.source


def expand(
    config: Config, scan: ScanSettings, remotes: Iterable[Remote] = ()
) -> tuple[list[Request], list[Failure]]:
    """What the config's inputs name. `remotes` were listed before, and cost no request."""
    known: dict[str, list[Remote]] = {}
    for remote in remotes:
        known.setdefault(remote.item, []).append(remote)
    return _Expander(scan, config.downloads, known).expand(config.inputs)


def reference_requests(folder: Path | None, scan: ScanSettings) -> list[Request]:
    """The album of known people, if there is one."""
    if folder is None:
        return []
    if not folder.is_dir():
        raise UsageError(f"{folder}: the `known_people` folder does not exist")
    if not (photos := tuple(filter(is_photo, media_below(folder, [])))):
        raise UsageError(f"{folder}: the `known_people` folder holds no photo")
    return [Request(readable(folder.name), scan, folder, photos)]


@dataclass(frozen=True)
class _Expander:
    scan: ScanSettings
    downloads: DownloadSettings
    known: Known

    def expand(self, entries: list[InputEntry]) -> tuple[list[Request], list[Failure]]:
        found = [item for entry in entries for item in self._limited(entry)]
        requests = [item for item in found if isinstance(item, Request)]
        albums: dict[Path | None, Request] = {}
        photos: dict[Path | None, set[Path]] = {}
        for request in sorted(requests, key=lambda request: not request.whole_folder):
            if request.photos:
                albums.setdefault(request.location, request)
                photos.setdefault(request.location, set()).update(request.photos)
        merged = [replace(albums[key], photos=tuple(sorted(photos[key]))) for key in albums]
        videos = [request for request in requests if not request.photos]
        return videos + merged, [item for item in found if isinstance(item, Failure)]

    def _limited(self, entry: InputEntry) -> Iterator[Request | Failure]:
        return islice(self._source(entry.source, entry, in_list=False), entry.limit)

    def _source(
        self, source: str, entry: InputEntry, *, in_list: bool
    ) -> Iterator[Request | Failure]:
        template = Request(
            source,
            self.scan.overridden_by(entry.scan),
            title=entry.title,
            span=(entry.start, entry.end),
        )
        if is_link(source):
            from vidannot.sources.links import list_link

            for item in list_link(source, self.downloads, entry.limit, self.known):
                if isinstance(item, Failure):
                    yield item
                else:
                    yield replace(template, source=item.source, remote=item)
            return
        try:
            for path in matches(source):
                if path.is_dir():
                    yield from _folder(path, template)
                elif path.suffix.lower() == ".txt" and not in_list:
                    for line in _lines(path):
                        yield from self._source(line, entry, in_list=True)
                elif is_photo(path):
                    name = readable(path.parent.name)
                    yield replace(
                        template,
                        source=name,
                        location=path.parent,
                        photos=(path,),
                        whole_folder=False,
                    )
                else:
                    yield replace(template, source=readable(path.name), location=path)
        except InputError as error:
            yield Failure(source=readable(Path(source).name or source), cause=str(error))


def _folder(folder: Path, template: Request) -> Iterator[Request | Failure]:
    unreadable: list[OSError] = []
    files = list(media_below(folder, unreadable))
    if not files and not unreadable:
        raise InputError("the folder holds no video or photo")
    for path in files:
        if not is_photo(path):
            name = readable(path.relative_to(folder.parent).as_posix())
            yield replace(template, source=name, location=path)
    if photos := tuple(filter(is_photo, files)):
        yield replace(
            template,
            source=readable(folder.name),
            location=folder,
            photos=photos,
            whole_folder=not unreadable,
        )
    for error in unreadable:
        name = readable(Path(error.filename).relative_to(folder.parent).as_posix())
        yield Failure(source=name, cause=f"cannot be read: {error.strerror}")


def _lines(path: Path) -> list[str]:
    # Windows' "Copy as path" adds the quotes.
    lines = [line.strip().strip('"') for line in read_text(path).splitlines()]
    sources = [line for line in lines if line and not line.startswith("#")]
    if not sources:
        raise InputError("the list is empty")
    return [line if is_link(line) else str(typed_path(line, path.parent)) for line in sources]
