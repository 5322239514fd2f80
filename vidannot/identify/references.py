"""Reference photos of known people: one photo, or one subfolder, for each name."""

from typing import NamedTuple

from vidannot.errors import InputError
from vidannot.faces.framing import area
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.scan.observations import Observations, TrackId
from vidannot.settings import Settings
from vidannot.store.records import Input

MIN_QUALITY = 0.25
BYSTANDER_AREA = 1 / 6
"""A face this much smaller than the largest is taken for someone in the background."""


class Reference(NamedTuple):
    name: str
    face: TrackId | None
    """None if the photo names nobody, or cannot be compared with the folder's faces."""


def references_in(
    album: Input | None, seen: Observations, settings: Settings
) -> tuple[list[Reference], list[str]]:
    """The face that each photo names, and a note on each photo that names nobody."""
    if album is None:
        return [], []
    references, notes = [], list(album.notes)
    for file in album.files:
        face = None
        try:
            face = TrackId(file.scan, subject(seen.scans[file.scan].tracks))
        except InputError as error:
            notes.append(f"{album.name_of(file)} names nobody: {error}.")
        is_comparable = album.settings.describes_like(settings)
        references.append(Reference(file.portrays, face if is_comparable else None))
    return references, notes


def subject(tracks: list[TrackRecord]) -> int:
    """Which of a photo's faces the photo is of."""
    areas = [area(track.boxes[0].box) for track in tracks]
    prominent = [i for i, own in enumerate(areas) if own >= BYSTANDER_AREA * max(areas)]
    if not prominent:
        raise InputError("no face was found in it")
    if len(prominent) > 1:
        raise InputError(f"it shows {len(prominent)} faces; crop it to one")
    if tracks[prominent[0]].quality < MIN_QUALITY:
        raise InputError("its face is too small, blurred or turned away")
    return prominent[0]
