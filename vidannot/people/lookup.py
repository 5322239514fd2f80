"""The person or face that the user means by what they typed."""

from typing import TypeVar

from vidannot.errors import UsageError
from vidannot.paths import folded
from vidannot.people.assignment import Identity
from vidannot.results import Person
from vidannot.scan.observations import Observations, TrackId
from vidannot.validation import suggestion

Someone = TypeVar("Someone", Identity, Person)


def find_person(people: list[Someone], typed: str) -> Someone:
    """By id, or by name whatever its letter case."""
    found = [person for person in people if person.id == folded(typed)]
    found = found or [p for p in people if p.name and folded(p.name) == folded(typed)]
    if len(found) > 1:
        raise UsageError(f"{typed!r} could be {' or '.join(p.id for p in found)}; give the id")
    if not found:
        names = [person.name for person in people if person.name]
        raise UsageError(f"nobody has the id or name {typed!r}{suggestion(typed, names)}")
    return found[0]


def face_by_id(seen: Observations, typed: str) -> TrackId | None:
    prefix, _, number = typed.partition("-")
    if not number.isdecimal():
        return None
    faces = (TrackId(key, int(number)) for key in seen.scans if key[:10] == prefix)
    return next((face for face in faces if seen.has(face)), None)


def find_face(seen: Observations, typed: str) -> TrackId:
    """By id, or by the name of a photo that shows one face."""
    if track := face_by_id(seen, typed):
        return track
    ending = "/" + folded(typed.replace("\\", "/"))
    faces = {
        track
        for key, scan in seen.scans.items()
        if scan.structure.photo and any(f"/{folded(name)}".endswith(ending) for name in scan.names)
        for track in seen.tracks_of(key)
    }
    if len(faces) != 1:
        choices = ", ".join(sorted(track.id for track in faces)[:8])
        hint = f"could be any of the faces {choices}" if faces else "is no face's id or photo"
        raise UsageError(f"{typed!r} {hint}")
    return faces.pop()
