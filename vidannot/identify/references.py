"""Reference photos of known people: one photo, or one subfolder, for each name."""

from pathlib import PurePosixPath
from typing import NamedTuple

from vidannot.errors import InputError
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.scan.observations import Observations, TrackId
from vidannot.store.records import Input

MIN_QUALITY = 0.25
BYSTANDER_AREA = 1 / 6
"""A face this much smaller than the largest is taken for someone in the background."""


class Reference(NamedTuple):
    name: str
    face: TrackId


def references_in(album: Input | None, seen: Observations) -> tuple[list[Reference], list[str]]:
    """The face that each photo names, and a note on each photo that names nobody."""
    if album is None:
        return [], []
    references, notes = [], list(album.notes)
    for file in album.files:
        path = PurePosixPath(file.path)
        try:
            face = TrackId(file.scan, subject(seen.scans[file.scan].tracks))
            references.append(Reference(path.parts[0] if path.parts[1:] else path.stem, face))
        except InputError as error:
            notes.append(f"{album.name_of(file)} names nobody: {error}.")
    return references, notes


def subject(tracks: list[TrackRecord]) -> int:
    """Which of a photo's faces the photo is of."""
    areas = [track.boxes[0].box[2] * track.boxes[0].box[3] for track in tracks]
    prominent = [i for i, area in enumerate(areas) if area >= BYSTANDER_AREA * max(areas)]
    if not prominent:
        raise InputError("no face was found in it")
    if len(prominent) > 1:
        raise InputError(f"it shows {len(prominent)} faces; crop it to one")
    if tracks[prominent[0]].quality < MIN_QUALITY:
        raise InputError("its face is too small, blurred or turned away")
    return prominent[0]
