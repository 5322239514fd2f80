"""What an output folder remembers besides its analyses."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Self

from vidannot.keys import digest
from vidannot.media.fingerprints import Fingerprint, is_of_format_1
from vidannot.media.xmp import Region
from vidannot.paths import folded, recalled_path
from vidannot.results import Failure, Origin
from vidannot.settings import Settings, Span
from vidannot.sources.remote import Remote
from vidannot.store.database import Table
from vidannot.values import Value


class File(Value):
    path: str = ""
    """Within its album, as users see it."""
    location: str | None
    """As `paths.stored_path` writes it. None for a link that a cluster fetched."""
    fingerprint: str
    former: str = ""
    """Its fingerprint in format 1, by which older corrections know it."""
    analyses: dict[str, str]
    """The key of each analyser's result. It may be stale, until the file is annotated again."""
    can_enter: bool = False
    """Whether reading can start midway. Unknown, and of no matter, for a short video."""
    settings: Settings | None = None
    """Those of its scan, if it was away when its album's changed."""
    missing: bool = False
    """Whether it was not at its place when a run last looked."""
    tags: list[Region] = []
    """The faces that other programs named in a photo's XMP."""
    tags_key: str = ""
    """Of the sizes and dates of the photo and its sidecars, when those were read."""

    @property
    def scan(self) -> str:
        return self.analyses["faces"]

    @property
    def portrays(self) -> str:
        """The name that it gives as a reference photo: its subfolder's, or its own."""
        path = PurePosixPath(self.path)
        return path.parts[0] if path.parts[1:] else path.stem

    def following(self, earlier: "File") -> Self:
        """As the successor of a record of the same content."""
        former = earlier.fingerprint if is_of_format_1(earlier.fingerprint) else earlier.former
        return self.replace(
            former=former or self.former, tags=earlier.tags, tags_key=earlier.tags_key
        )

    def place(self, folder: Path) -> Path | None:
        return None if self.location is None else recalled_path(self.location, folder)


class Input(Value):
    """A video or album in the collection."""

    id: str = ""
    source: str
    title: str
    has_own_title: bool = False
    album_folder: str | None = None
    files: list[File]
    settings: Settings
    sampling: dict[str, float] = {}
    """The values of the `scan` settings that the user gave for this input alone."""
    span: Span = (0, None)
    remote: Remote | None = None
    origin: Origin | None = None
    notes: list[str] = []

    @property
    def is_album(self) -> bool:
        return self.album_folder is not None

    @property
    def analyses(self) -> set[str]:
        return {key for file in self.files for key in file.analyses.values()}

    def place(self, folder: Path) -> Path | None:
        if self.album_folder is None:
            return self.files[0].place(folder)
        return recalled_path(self.album_folder, folder)

    def name_of(self, file: File) -> str:
        return f"{self.source}/{file.path}" if self.is_album else self.source


class Fetched(Value):
    """What a link's content turned out to be, so that it need not be fetched again."""

    remote: Remote
    origin: Origin
    fingerprint: Fingerprint
    location: str | None


class FolderSettings(Value):
    """What the latest run settled on. Later commands go on with it."""

    settings: Settings
    fallback: str | None = None
    """Why the method is `classic`, if the user did not choose it."""
    models: str | None = None
    text_models: str | None = None
    known_people: str | None = None
    portraits: Input | None = None
    """The photos of `known_people`. Its notes name those that could not be read."""
    exports: list[tuple[str, str | None]] = []
    """Each format that is turned on, with the person whose shots it is limited to."""
    site_videos: bool = False

    def exporting(self, formats: Iterable[str]) -> Self:
        wanted = [*self.exports, *((name, None) for name in formats)]
        return self.replace(exports=list(dict.fromkeys(wanted)))


INPUTS = Table("inputs", Input)
SETTINGS = Table("settings", FolderSettings)
LINKS = Table("links", Fetched, is_cache=True)
FINGERPRINTS = Table("fingerprints", Fingerprint, is_cache=True)
FAILURES = Table("failures", Failure, is_cache=True)
"""By link, or by place as `paths.stored_path` writes it."""
REMOVED = Table("removed", Input, is_cache=True)
"""Inputs whose published files and downloads are yet to be deleted."""
FORGOTTEN_PORTRAITS = Table("forgotten portraits", bool, is_cache=True)
"""By fingerprint: reference photos that must not bring a name back."""
FORGOTTEN_NAMES = Table("forgotten names", bool, is_cache=True)
"""By `name_key`: names that a photo's tags or text on screen must not bring back."""


def name_key(name: str) -> str:
    return digest(folded(name))
