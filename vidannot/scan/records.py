"""What a scan keeps of one video or photo."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from vidannot.results import Sighting, Transition, VideoInfo
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.faces.description import PackedFace


class ShotRecord(Value):
    start: float
    end: float
    start_frame: int
    end_frame: int
    transition: Transition | None
    keyframe_time: float


class TrackRecord(Value):
    """A face in a photo is a track of one sighting, at time 0."""

    shot: int
    start: float
    end: float
    boxes: list[Sighting]
    best: int
    """The sighting that the thumbnail shows."""
    quality: float


class PhotoInfo(Value):
    width: int
    height: int
    orientation: int


class Scan(Value):
    video: VideoInfo | None = None
    photo: PhotoInfo | None = None
    shots: list[ShotRecord] = []
    tracks: list[TrackRecord]
    damage: list[str] = []


@dataclass(frozen=True)
class ScanResult:
    """A scan with its bulky parts, on the way from a worker to the store."""

    scan: Scan
    faces: list[list[PackedFace]]
    """For each track, best first."""
    thumbnails: list[bytes]
    """A JPEG for each track."""
    keyframes: list[bytes]
    """A JPEG for each shot, or a photo's preview."""
