"""Scanning a photo, at no more resolution than its faces need."""

from pathlib import Path

from vidannot.faces.detection import Detection, distinct
from vidannot.faces.finder import FaceFinder
from vidannot.media.photo import Picture, read_photo
from vidannot.media.pixels import fit, jpeg
from vidannot.results import Sighting
from vidannot.scan.records import PhotoInfo, Scan, ScanResult, TrackRecord
from vidannot.settings import ScanSettings

FIRST_SIDE, SECOND_SIDE, LAST_SIDE = 960, 2000, 6000
PREVIEW_SIDE = 960
ENOUGH_PIXELS = 48
"""A face smaller than this gains from a closer look."""
MIN_CONFIDENCE = 0.6


def scan_photo(path: Path, settings: ScanSettings, finder: FaceFinder) -> ScanResult:
    picture, found = _search(path, finder)
    seen = finder.observe(picture.pixels, _sure(found))
    faces = [face.describe(settings.features).pack() for face in seen]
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


def _search(path: Path, finder: FaceFinder) -> tuple[Picture, list[Detection]]:
    picture = read_photo(path, FIRST_SIDE)
    found = finder.in_photo(picture.pixels)
    # In a very large photo, faces of a useful size can vanish at the first scale.
    if picture.reduction > 6 or _needs_more(picture, found):
        picture = read_photo(path, SECOND_SIDE)
        found = finder.in_photo(picture.pixels)
    if _needs_more(picture, found):
        searched, picture = picture, read_photo(path, LAST_SIDE)
        scale = searched.reduction / picture.reduction
        found = [face.moved(scale) for face in found]
        found = distinct([finder.again(picture.pixels, face) or face for face in found])
    return picture, found


def _needs_more(picture: Picture, found: list[Detection]) -> bool:
    return picture.reduction > 1.5 and any(face.size < ENOUGH_PIXELS for face in _sure(found))


def _sure(found: list[Detection]) -> list[Detection]:
    return [face for face in found if face.confidence >= MIN_CONFIDENCE]
