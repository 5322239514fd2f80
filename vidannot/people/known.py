"""Reference photos of known people: one photo, or one subfolder, for each name."""

from pathlib import Path

from vidannot.errors import InputError, UsageError
from vidannot.scan.records import Scan
from vidannot.sources.local import is_photo, media_below, readable

MIN_QUALITY = 0.25
BYSTANDER_AREA = 1 / 6
"""A face this much smaller than the largest is taken for someone in the background."""


def reference_photos(folder: Path) -> dict[Path, str]:
    """Each photo, with the name that it gives."""
    if not folder.is_dir():
        raise UsageError(f"{folder}: the `known_people` folder does not exist")
    photos = [path for path in media_below(folder, []) if is_photo(path)]
    if not photos:
        raise UsageError(f"{folder}: the `known_people` folder holds no photo")
    return {
        p: readable(p.stem if p.parent == folder else p.relative_to(folder).parts[0])
        for p in photos
    }


def subject(scan: Scan) -> int:
    """Which of a photo's faces the photo is of."""
    areas = {
        i: track.boxes[0].box[2] * track.boxes[0].box[3] for i, track in enumerate(scan.tracks)
    }
    prominent = [i for i, area in areas.items() if area >= BYSTANDER_AREA * max(areas.values())]
    if not prominent:
        raise InputError("no face was found in it")
    if len(prominent) > 1:
        raise InputError(f"it shows {len(prominent)} faces; crop it to one")
    if scan.tracks[prominent[0]].quality < MIN_QUALITY:
        raise InputError("its face is too small, blurred or turned away")
    return prominent[0]
