"""Scanning a photo, at no more resolution than its faces need."""

from pathlib import Path

from vidannot.faces.finder import FaceFinder
from vidannot.media.photo import read_photo
from vidannot.media.pixels import fit, jpeg
from vidannot.results import Sighting
from vidannot.scan.records import PhotoInfo, Scan, ScanResult, TrackRecord
from vidannot.settings import ScanSettings

FIRST_SIDE, CLOSER_SIDE, PREVIEW_SIDE = 960, 2000, 960
ENOUGH_PIXELS = 48
"""A face smaller than this gains from a closer look."""
MIN_CONFIDENCE = 0.6


def scan_photo(path: Path, settings: ScanSettings, finder: FaceFinder) -> ScanResult:
    picture = read_photo(path, FIRST_SIDE)
    found = finder.in_photo(picture.pixels)
    shrunk = max(picture.size) / max(picture.pixels.shape)
    # In a very large photo, faces of a useful size can vanish at the first scale.
    may_hide_faces = shrunk > 6 and not found
    if may_hide_faces or (
        shrunk > 1.5
        and any(face.size < ENOUGH_PIXELS and face.confidence >= MIN_CONFIDENCE for face in found)
    ):
        picture = read_photo(path, CLOSER_SIDE)
        found = finder.in_photo(picture.pixels)
    seen = finder.observe(picture.pixels, [f for f in found if f.confidence >= MIN_CONFIDENCE])
    faces = [face.describe(settings.features) for face in seen]
    tracks = [
        TrackRecord(
            shot=0,
            start=0,
            end=0,
            boxes=[Sighting(time=0, box=face.box)],
            best=0,
            quality=round(described.quality, 3),
        )
        for face, described in zip(seen, faces, strict=True)
    ]
    width, height = picture.size
    info = PhotoInfo(width=width, height=height, orientation=picture.orientation)
    return ScanResult(
        Scan(photo=info, tracks=tracks),
        [[face] for face in faces],
        [face.thumbnail() for face in seen],
        [jpeg(fit(picture.pixels, PREVIEW_SIDE))],
    )
