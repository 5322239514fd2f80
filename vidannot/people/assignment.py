"""Phase two, with corrections: the user's word constrains the machine's clusters.

A face that `people.yaml` lists belongs to its entry, and the other faces of its cluster follow it.
A cluster that holds faces of several entries is divided among them by the kernel.
"""

from collections import Counter
from dataclasses import dataclass, field

from vidannot.identify.ids import Ids
from vidannot.identify.people import Cluster
from vidannot.identify.splitting import Splitter
from vidannot.keys import digest
from vidannot.paths import CORRECTIONS_FILE, folded
from vidannot.people.corrections import Corrections, Entry
from vidannot.scan.locations import MAX_OFFSET, FaceLocation, Locator
from vidannot.scan.observations import Observations, TrackId

SAME_PICTURE_OFFSET = 0.05
"""A file that was changed, as by a new tag, is trusted only if the face is just where it was."""


@dataclass(eq=False)
class Identity:
    id: str
    name: str | None
    entry: Entry | None = None
    tracks: list[TrackId] = field(default_factory=list)

    @property
    def hidden(self) -> bool:
        return bool(self.entry and self.entry.hidden)

    @property
    def written_faces(self) -> list[str]:
        return self.entry.faces if self.entry else []


@dataclass(frozen=True)
class Assignment:
    people: list[Identity]
    """Hidden people and entries that match no face are included."""
    false_faces: list[TrackId]
    located: dict[str, list[TrackId]]
    """The tracks that each written place stands for."""
    notes: list[str]


def assign(
    seen: Observations,
    clusters: list[Cluster],
    corrections: Corrections,
    ids: Ids,
    splitter: Splitter,
) -> Assignment:
    listed = [Identity(entry.id or "", entry.name, entry) for entry in corrections.people]
    not_a_face = Identity("", None)
    claims = [(text, person) for person in listed for text in person.written_faces]
    claims += [(text, not_a_face) for text in corrections.not_faces]
    claimed, located = _pin(seen, claims, corrections.files)
    owners = {track: person for track, person in claimed.items() if person is not not_a_face}
    _complete_entries(listed, clusters, owners, ids)
    by_id = {person.id: person for person in listed}
    unlisted = []
    for cluster in clusters:
        rivals = list(dict.fromkeys(owners[track] for track in cluster.tracks if track in owners))
        free = [track for track in cluster.tracks if track not in claimed]
        namesake = by_id.get(cluster.id)
        if namesake and not namesake.written_faces:  # An entry typed by hand, with only an id.
            namesake.tracks += free
        elif len(rivals) == 1:
            rivals[0].tracks += free
        elif rivals and free:
            pinned = [[track for track in person.tracks if track in owners] for person in rivals]
            for person, share in zip(rivals, splitter.share(free, pinned), strict=True):
                person.tracks += share
        elif free:
            own_id = ids.fresh_for(cluster.id) if namesake else cluster.id
            unlisted.append(Identity(own_id, cluster.name, tracks=free))
    notes = [note for person in listed if (note := _lost(person, located))]
    if lost := sum(not located[text] for text in corrections.not_faces):
        notes.append(
            f"{CORRECTIONS_FILE}: {lost} of the `not_faces` match no face now. They are kept."
        )
    return Assignment(listed + unlisted, not_a_face.tracks, located, notes)


def _pin(
    seen: Observations, claims: list[tuple[str, Identity]], files: dict[str, str]
) -> tuple[dict[TrackId, Identity], dict[str, list[TrackId]]]:
    """Give each claimed track to the nearest claim."""
    by_name = {folded(n): s.fingerprint for s in seen.scans.values() for n in s.names if claims}
    locator, present, offers = Locator(seen), {s.fingerprint for s in seen.scans.values()}, []
    for number, (text, _) in enumerate(claims):
        place = FaceLocation.parse(text)
        content, limit = files.get(place.file), MAX_OFFSET
        if content not in present:
            limit = SAME_PICTURE_OFFSET if content else limit
            content = by_name.get(folded(place.file.replace("\\", "/")))
        found = locator.find(place._replace(file=content or ""))
        offers += [(offset, number, track) for offset, track in found if offset <= limit]
    owners: dict[TrackId, Identity] = {}
    located: dict[str, list[TrackId]] = {text: [] for text, _ in claims}
    for _, number, track in sorted(offers):
        text, person = claims[number]
        if track not in owners:
            owners[track] = person
            person.tracks.append(track)
        if owners[track] is person:
            located[text].append(track)
    return owners, located


def _complete_entries(
    listed: list[Identity], clusters: list[Cluster], owners: dict[TrackId, Identity], ids: Ids
) -> None:
    """An entry without an id, or without a name, takes that of the cluster it has most of."""
    shares = Counter(
        (owners[track], cluster.id, cluster.name)
        for cluster in clusters
        for track in cluster.tracks
        if track in owners
    )
    served = set()
    for (person, cluster_id, name), _ in shares.most_common():
        if cluster_id in served:
            continue
        served.add(cluster_id)
        if not person.id and all(other.id != cluster_id for other in listed):
            person.id = cluster_id
        if name and person.name is None and all(other.name != name for other in listed):
            person.name = name
    for number, person in enumerate(listed):
        person.id = person.id or ids.fresh_for(digest(number, person.entry))
        person.name = person.name or None


def _lost(person: Identity, located: dict[str, list[TrackId]]) -> str | None:
    who, faces = f"{CORRECTIONS_FILE}: {person.name or person.id}", person.written_faces
    if not person.tracks:
        return f"{who} matches no face now. The entry is kept."
    if lost := [text for text in faces if not located[text]]:
        count = f"{len(lost)} of {len(faces)} faces"
        return f"{who}: {count} match nothing now, such as {lost[0]}. They are kept."
    return None
