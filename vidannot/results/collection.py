"""A whole output folder, and what searches and edits of it return."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from vidannot import __version__
from vidannot.results.annotations import (
    FORMAT_VERSION,
    AlbumAnnotations,
    FirstAppearance,
    Person,
    ShotSpan,
    TextLine,
    VideoAnnotations,
    shot_id_of,
)
from vidannot.results.runs import Failure, Run
from vidannot.values import Value

if TYPE_CHECKING:
    from pandas import DataFrame

TableName = Literal[
    "inputs", "shots", "appearances", "screen_time", "people", "pairs", "photo_faces", "text"
]


class HiddenItem(Value):
    """A person or a false face that the user hid. It is left out of every other result."""

    id: str
    name: str | None
    thumbnail: str
    place: FirstAppearance
    """Of the face in the thumbnail."""


class Step(Value):
    """An edit in the folder's history."""

    id: int
    """For `Undo` and `Redo`."""
    summary: str


class People(Value):
    """The contents of `people.json`."""

    format_version: int = FORMAT_VERSION
    vidannot_version: str = __version__
    people: list[Person]
    """Most seen first, with figures for the whole folder."""
    unknown_seconds: float


class Match(Value):
    """A shot or photo that a search found."""

    input: str
    source: str
    people: list[str]
    """The ids of the people who were looked for."""
    shot: int | None = None
    """An index into the video's `shots`."""
    shot_id: str | None = None
    start: float | None = None
    end: float | None = None
    photo: str | None = None
    picture: str
    distance: float | None = None
    """From the face in the given photo, or from the given picture. Smaller is better."""
    seconds: float = 0
    """Time for which all the people are on screen."""
    text: list[TextLine] = []
    """The lines that hold the words that were looked for."""

    def in_shot(self, number: int, shot: ShotSpan) -> Self:
        shot_id = shot_id_of(self.input, shot)
        return self.replace(shot=number, shot_id=shot_id, start=shot.start, end=shot.end)


@dataclass(frozen=True, repr=False)
class Collection:
    """Everything in one output folder."""

    folder: Path
    people: list[Person]
    """Most seen first, with figures for the whole folder."""
    videos: list[VideoAnnotations]
    albums: list[AlbumAnnotations]
    failures: list[Failure]
    hidden: list[HiddenItem]
    notes: list[str]
    """What the user should know, such as corrections that match no face."""
    locations: dict[str, Path]
    """Each input's file or folder on this machine, by id. Absent if it is known to be gone.

    A photo whose name on the disk differs from its `path` is listed too, as `ID/PATH`.
    """
    enterable: frozenset[str] = frozenset()
    """The ids of the long videos that can be read from midway."""
    run: Run | None = None
    """Only in the result of `annotate` and `run`."""
    step: Step | None = None
    """Only in the result of `correct`: the edit that was made, taken back or made again."""

    @property
    def inputs(self) -> list[VideoAnnotations | AlbumAnnotations]:
        return [*self.videos, *self.albums]

    @property
    def unknown_seconds(self) -> float:
        return round(sum(video.unknown_seconds for video in self.videos), 3)

    @property
    def report(self) -> Path:
        return self.folder / "index.html"

    def table(self, name: TableName) -> "DataFrame":
        """One of the tables that `exports/` holds as CSV. It needs pandas."""
        from vidannot.results.tables import data_frame

        return data_frame(self, name)

    def __repr__(self) -> str:
        counts = (f"{key}={len(getattr(self, key))}" for key in ("people", "videos", "albums"))
        return f"<Collection {str(self.folder)!r}: {', '.join(counts)}>"

    def _repr_html_(self) -> str:
        from vidannot.results.notebook import summary

        return summary(self)
