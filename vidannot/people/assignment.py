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
from vidannot.media.fingerprints import is_of_format_1
from vidannot.paths import CORRECTIONS_FILE, folded
from vidannot.people.corrections import Corrections, Entry
from vidannot.results import Link, label_of
from vidannot.scan.locations import MAX_OFFSET, FaceLocation, Locator
from vidannot.scan.observations import Observations, TrackId

SAME_PICTURE_OFFSET = 0.05
"""A new tag changed a fingerprint of format 1. Such a file is known by its name, but only if the
face is just where it was."""
UNVOUCHED = 0.999
"""The highest confidence of a face that the user did not list."""


@dataclass(eq=False)
class Identity:
    id: str
    name: str | None
    entry: Entry | None = None
    tracks: list[TrackId] = field(default_factory=list)

    @property
    def label(self) -> str:
        return label_of(self.id, self.name)

    @property
    def hidden(self) -> bool:
        return bool(self.entry and self.entry.hidden)

    @property
    def names(self) -> list[str]:
        return [*filter(None, [self.name]), *(self.entry.also_called if self.entry else [])]

    def is_not(self, other: "Identity") -> bool:
        """Whether the user said that they are two people."""
        pairs = (self, other), (other, self)
        return any(a.entry and b.id in a.entry.not_same_as for a, b in pairs)

    @property
    def written_faces(self) -> list[str]:
        """Those that bind. No face of a hidden person may come to show."""
        entry = self.entry or Entry()
        return entry.faces + entry.alike if entry.hidden else entry.faces


@dataclass(frozen=True)
class Assignment:
    people: list[Identity]
    """Hidden people and entries that match no face are included."""
    false_faces: list[TrackId]
    located: dict[str, list[TrackId]]
    """The tracks that each written location stands for."""
    cluster_of: dict[TrackId, str]
    shared: set[str]
    """The clusters that are split between several people."""
    notes: list[str]
    confidence: dict[TrackId, float]
    """For each track that has a person."""
    links: dict[TrackId, Link]


def assign(
    seen: Observations,
    clusters: list[Cluster],
    corrections: Corrections,
    ids: Ids,
    splitter: Splitter,
) -> Assignment:
    listed = [Identity(entry.id or "", entry.name, entry) for entry in corrections.people]
    claims = [(text, person) for person in listed for text in person.written_faces]
    owners, located = _pin(seen, claims, corrections.files)
    # A false face keeps its person unseen, so that it is theirs again once it is restored.
    nobody = Identity("", None)
    false, denied = _pin(
        seen, [(text, nobody) for text in corrections.not_faces], corrections.files
    )
    hints = [(text, p) for p in listed if p.entry and not p.hidden for text in p.entry.alike]
    earlier, hinted = _pin(seen, hints, corrections.files)
    for track, person in owners.items():
        person.tracks.append(track)
    _complete_entries(listed, clusters, owners, ids)
    by_id, pinned = {person.id: person for person in listed}, set(owners.values())
    unlisted, shared = [], set()
    for cluster in clusters:
        rivals = list(dict.fromkeys(owners[track] for track in cluster.tracks if track in owners))
        free = [track for track in cluster.tracks if track not in owners]
        namesake = by_id.get(cluster.id)
        # An entry goes by its id if it was typed without faces, or if its faces are gone.
        if namesake and namesake not in pinned and not (rivals and namesake.written_faces):
            namesake.tracks += free
            namesake.name = (
                cluster.name if namesake.entry and namesake.entry.name is None else namesake.name
            )
        elif len(rivals) == 1:
            rivals[0].tracks += free
        elif rivals:
            shared.add(cluster.id)
            _share(free, rivals, owners, earlier, splitter)
        elif free:
            own_id = ids.fresh_for(cluster.id) if namesake else cluster.id
            name = None if namesake and namesake.name == cluster.name else cluster.name
            unlisted.append(Identity(own_id, name, tracks=free))
    notes = [note for person in listed if (note := _lost(person, located))]
    if lost := sum(not tracks for tracks in denied.values()):
        notes.append(
            f"{CORRECTIONS_FILE}: {lost} of the `not_faces` match no face now. They are kept."
        )
    cluster_of = {track: cluster.id for cluster in clusters for track in cluster.tracks}
    for person in (*listed, *unlisted) if false else ():
        person.tracks = [track for track in person.tracks if track not in false]
    people = listed + [person for person in unlisted if person.tracks]
    confidence = {
        track: min(value, UNVOUCHED)
        for cluster in clusters
        for track, value in zip(cluster.tracks, cluster.confidences, strict=True)
    } | dict.fromkeys(owners, 1.0)
    links: dict[TrackId, Link] = {
        track: "reference" if cluster.name else "clustering"
        for cluster in clusters
        for track in cluster.tracks
    }
    links.update(dict.fromkeys(owners, "correction"))
    return Assignment(
        people, list(false), hinted | denied | located, cluster_of, shared, notes, confidence, links
    )


def _share(
    free: list[TrackId],
    rivals: list[Identity],
    owners: dict[TrackId, Identity],
    earlier: dict[TrackId, Identity],
    splitter: Splitter,
) -> None:
    """A face stays with the rival whose it was. The kernel decides the rest."""
    for track in free:
        if earlier.get(track) in rivals:
            earlier[track].tracks.append(track)
    if new := [track for track in free if earlier.get(track) not in rivals]:
        known = [[t for t in p.tracks if p in (owners.get(t), earlier.get(t))] for p in rivals]
        for person, share in zip(rivals, splitter.share(new, known), strict=True):
            person.tracks += share


def _pin(
    seen: Observations, claims: list[tuple[str, Identity]], files: dict[str, str]
) -> tuple[dict[TrackId, Identity], dict[str, list[TrackId]]]:
    """Give each claimed track to the nearest claim."""
    if not claims:
        return {}, {}
    by_name = {
        folded(name): scan.fingerprint for scan in seen.scans.values() for name in scan.names
    }
    locator, offers = Locator(seen), []
    for number, (text, _) in enumerate(claims):
        place = FaceLocation.parse(text)
        content, limit = files.get(place.file, ""), MAX_OFFSET
        if content not in locator.scans_of and (not content or is_of_format_1(content)):
            limit = SAME_PICTURE_OFFSET if content else limit
            content = by_name.get(folded(place.file.replace("\\", "/")), "")
        found = locator.find(place._replace(file=content))
        offers += [(offset, number, track) for offset, track in found if offset <= limit]
    owners: dict[TrackId, Identity] = {}
    located: dict[str, list[TrackId]] = {text: [] for text, _ in claims}
    for _, number, track in sorted(offers):
        text, person = claims[number]
        if owners.setdefault(track, person) is person:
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
    name = None if person.hidden else person.name  # Notes are published.
    who, faces = f"{CORRECTIONS_FILE}: {name or person.id}", person.written_faces
    if not person.tracks:
        return f"{who} matches no face now. The entry is kept."
    if lost := [text for text in faces if not located[text]]:
        example = "" if person.hidden else f", such as {lost[0]}"
        count = f"{len(lost)} of {len(faces)} faces"
        return f"{who}: {count} match nothing now{example}. They are kept."
    return None
