"""What a run is asked to annotate, and what it could not find."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, cast

from vidannot.config import InputEntry
from vidannot.paths import readable
from vidannot.results import Failure, SkippedFile
from vidannot.settings import Span
from vidannot.sources.remote import Remote


@dataclass(frozen=True)
class Request:
    """One video or album to annotate. What it leaves unstated stays as the folder has it."""

    source: str
    location: Path | None = None
    """The video's file or the album's folder. None for a link."""
    photos: tuple[Path, ...] = ()
    whole_folder: bool = True
    """False when single photos were listed; they are added to their folder's album."""
    remote: Remote | None = None
    title: str | None = None
    span: Span | None = None
    sampling: dict[str, float] = field(default_factory=dict)
    """Its own values of the `scan` settings."""

    @classmethod
    def of(cls, entry: InputEntry) -> Self:
        is_stated = {"start", "end"} & entry.model_fields_set and not entry.has_timecode
        span = cast(Span, (entry.start, entry.end)) if is_stated else None
        sampling = entry.scan.model_dump(exclude_unset=True)
        return cls(entry.source, title=entry.title, span=span, sampling=sampling)

    @property
    def files(self) -> tuple[Path | Remote, ...]:
        return self.photos or (self.remote or self.location or Path(),)

    @property
    def times(self) -> Span | None:
        """What to scan; None for photos."""
        return None if self.photos else self.span or (0, None)

    def name_of(self, file: Path | Remote) -> str:
        if self.photos and self.location and isinstance(file, Path):
            return f"{self.source}/{readable(file.relative_to(self.location).as_posix())}"
        return self.source


@dataclass(frozen=True)
class Fault:
    place: Path | str
    """A file, a folder or a link."""
    failure: Failure
    is_slip: bool = False
    """Whether nothing is there at all."""


@dataclass
class Listing:
    requests: list[Request] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    places: set[Path | str] = field(default_factory=set)
    """Every path, glob and link that was named."""
    folders: set[Path] = field(default_factory=set)
    """Those that were searched."""

    def covers(self, path: Path) -> bool:
        """Whether the path was named, or lies in a folder that was searched."""
        return path in self.places or not self.folders.isdisjoint(path.parents)

    def skip(self, source: str, cause: str) -> None:
        self.skipped.append(SkippedFile(source=source, cause=cause))
