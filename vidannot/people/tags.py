"""Names that other programs gave to faces in photos. Every other name comes before them."""

from collections import Counter
from dataclasses import replace

from vidannot.media.xmp import Region
from vidannot.paths import folded
from vidannot.people.assignment import Assignment, Identity
from vidannot.scan.observations import Observations, TrackId
from vidannot.store.records import Input


def tagged_faces(inputs: list[Input], seen: Observations) -> dict[TrackId, str]:
    """The first name that each face was given."""
    names: dict[TrackId, str] = {}
    for file in (file for item in inputs for file in item.files if file.tags):
        photo = seen.scans[file.scan].structure.photo
        assert photo
        faces = {
            Region.from_upright("", track.boxes[0].box, photo.orientation): TrackId(file.scan, n)
            for n, track in enumerate(seen.scans[file.scan].tracks)
        }
        for tag in file.tags:
            if face := tag.same_face_among(faces):
                names.setdefault(faces[face], tag.name)
    return names


def apply_tags(assignment: Assignment, tags: dict[TrackId, str], seen: Observations) -> Assignment:
    """Give each person their commonest tag, unless they have a name. One name is one person."""
    holders = {folded(name): person for person in assignment.people for name in person.names}
    joined = set()
    for person, name in _commonest(assignment.people, tags).items():
        if person.name or (person.entry and person.entry.name == ""):
            if person.hidden:  # Whoever else has their tag is hidden with them.
                holders.setdefault(folded(name), person)
        elif (holder := holders.setdefault(folded(name), person)) is person:
            person.name = name
        elif not person.entry and seen.frames(holder.tracks).isdisjoint(seen.frames(person.tracks)):
            holder.tracks += person.tracks
            joined.add(person)
    return replace(assignment, people=[p for p in assignment.people if p not in joined])


def _commonest(people: list[Identity], tags: dict[TrackId, str]) -> dict[Identity, str]:
    """Those in `people.yaml` first, since they can take others in; then the most often tagged."""
    votes = Counter((person, tags[t]) for person in people for t in person.tracks if t in tags)
    found: dict[Identity, str] = {}
    for person, name in sorted(
        votes, key=lambda v: (not v[0].entry, -votes[v], int(v[0].id[1:]), v[1])
    ):
        found.setdefault(person, name)
    return found
