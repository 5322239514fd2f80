"""What an output folder remembers besides its scans."""

from vidannot.exports import Format
from vidannot.results import Failure, Origin
from vidannot.settings import Settings
from vidannot.sources.remote import Remote
from vidannot.values import Value


class File(Value):
    path: str
    """Relative to an album's folder; empty for a video."""
    fingerprint: str
    scan: str


class Input(Value):
    """A video or album in the collection."""

    id: str
    source: str
    title: str
    location: str | None
    """As `Store.remember_path` writes it."""
    is_album: bool
    files: list[File]
    settings: Settings
    span: tuple[float, float | None]
    remote: Remote | None
    origin: Origin | None
    notes: list[str]

    def name_of(self, file: File) -> str:
        return f"{self.source}/{file.path}" if self.is_album else self.source


class Fetched(Value):
    """What a link's content turned out to be, so that it need not be fetched again."""

    remote: Remote
    origin: Origin
    fingerprint: str
    location: str | None


class Reference(Value):
    """The face in a photo of a known person."""

    name: str
    scan: str
    track: int


class Preferences(Value):
    """The latest run's choices. Later commands go on with them."""

    settings: Settings
    fallback: str | None = None
    """Why the method is `classic`, if the user did not choose it."""
    models: str | None = None
    known_people: str | None = None
    references: list[Reference] = []
    reference_notes: list[str] = []
    exports: list[tuple[Format, str | None]] = []
    """Each format ever asked for, with the person whose shots it is limited to."""
    failures: list[Failure] = []
