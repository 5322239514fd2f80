"""What an output folder remembers besides its analyses."""

from collections.abc import Iterable
from typing import Self

from vidannot.results import Failure, Origin
from vidannot.settings import Settings, Span
from vidannot.sources.remote import Remote
from vidannot.store.database import Table
from vidannot.values import Value


class File(Value):
    path: str
    """Relative to an album's folder; empty for a video."""
    fingerprint: str
    analyses: dict[str, str]
    """The key of each analyser's result. It may be stale, until the file is annotated again."""

    @property
    def scan(self) -> str:
        return self.analyses["faces"]


class Input(Value):
    """A video or album in the collection."""

    id: str
    source: str
    title: str
    location: str | None
    """As `paths.stored_path` writes it."""
    is_album: bool
    files: list[File]
    settings: Settings
    span: Span
    remote: Remote | None
    origin: Origin | None
    notes: list[str]

    @property
    def analyses(self) -> set[str]:
        return {key for file in self.files for key in file.analyses.values()}

    def name_of(self, file: File) -> str:
        return f"{self.source}/{file.path}" if self.is_album else self.source


class Fetched(Value):
    """What a link's content turned out to be, so that it need not be fetched again."""

    remote: Remote
    origin: Origin
    fingerprint: str
    location: str | None


class FolderSettings(Value):
    """What the latest run settled on. Later commands go on with it."""

    settings: Settings
    fallback: str | None = None
    """Why the method is `classic`, if the user did not choose it."""
    models: str | None = None
    known_people: str | None = None
    portraits: Input | None = None
    """The photos of `known_people`. Its notes name those that could not be read."""
    exports: list[tuple[str, str | None]] = []
    """Each format ever asked for, with the person whose shots it is limited to."""
    failures: list[Failure] = []

    def exporting(self, formats: Iterable[str], person: str | None = None) -> Self:
        wanted = [*self.exports, *((name, person) for name in formats)]
        return self.replace(exports=list(dict.fromkeys(wanted)))


INPUTS = Table("inputs", Input)
SETTINGS = Table("settings", FolderSettings)
LINKS = Table("links", Fetched)
FINGERPRINTS = Table("fingerprints", str)
