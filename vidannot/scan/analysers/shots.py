"""What the decoding loop itself learns: the picture's facts, its shots and any damage."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from vidannot.results import PhotoInfo, ShotSpan, VideoInfo
from vidannot.scan.analyser import Analyser, Analysis
from vidannot.settings import ScanSettings
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo


class Structure(Value):
    video: VideoInfo | None = None
    photo: PhotoInfo | None = None
    shots: list[ShotSpan] = []
    damage: list[str] = []


class Shots(Analyser):
    """Its version stands for `media`, `shots` and the sampling too."""

    name, version, Record = "shots", 1, Structure
    needs = ()

    def __init__(self, settings: ScanSettings, models: Path | None) -> None:
        self._shots: list[ShotSpan] = []

    def end_shot(self, shot: ShotSpan) -> None:
        self._shots.append(shot)

    def end_video(self, video: Video) -> Analysis:
        return Analysis(Structure(video=video.info, shots=self._shots, damage=video.damage))

    def take_photo(self, photo: Photo) -> Analysis:
        (width, height), orientation = photo.first.size, photo.first.orientation
        info = PhotoInfo(width=width, height=height, orientation=orientation)
        return Analysis(Structure(photo=info, damage=list(photo.first.notes)))
