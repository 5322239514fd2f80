"""The seam for analyses: what the decoding loop offers an analyser, and what it gets back.

Every command imports the analysers for their records, so each imports its algorithms only to scan.
"""

# ruff: noqa: B027 - The hooks that do nothing are optional.

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from vidannot.results import ShotSpan
from vidannot.settings import ScanSettings
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.faces.description import PackedFace
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo, Sample


@dataclass(frozen=True)
class Analysis:
    """One analyser's result for one file. The bulky parts are stored beside the record."""

    record: Value
    pictures: Sequence[bytes] = ()
    """JPEGs, or whatever else stands for a picture."""
    faces: Sequence[Sequence[PackedFace]] = ()


class Part(NamedTuple):
    """An analyser's record of one segment."""

    record: Any
    shots: list[int]
    """The number that each of the segment's shots has in the whole video."""


class Joined(NamedTuple):
    record: Value
    sources: Sequence[tuple[int, int]] = ()
    """For each picture of the whole, and its faces: a part's index, and its number there."""


class Analyser(ABC):
    """Reads a photo, or a segment of video: its samples and the end of each shot, in order."""

    name: ClassVar[str]
    version: ClassVar[int]
    Record: ClassVar[type[Value]]
    needs: ClassVar[tuple[str, ...]] = ("shots",)
    """The analysers that it builds on. They run before it, and their keys are part of its own."""

    def __init__(
        self, settings: ScanSettings, models: Path | None, text_models: Path | None = None
    ) -> None:
        self.settings, self.models, self.text_models = settings, models, text_models

    @classmethod
    def basis(cls, settings: ScanSettings, is_photo: bool) -> object | None:
        """The settings and model checksums that shape its result. None turns it off."""
        return ()

    def start(self) -> None:
        """Do any slow set-up, while decoding gets under way."""

    def take_sample(self, sample: Sample) -> None: ...

    def end_shot(self, shot: ShotSpan) -> None: ...

    @abstractmethod
    def end_video(self, video: Video) -> Analysis: ...

    @classmethod
    @abstractmethod
    def join(cls, parts: Iterator[Part]) -> Joined:
        """The record of a whole video, from those of its segments. Each is loaded in its turn."""

    @abstractmethod
    def take_photo(self, photo: Photo) -> Analysis: ...
