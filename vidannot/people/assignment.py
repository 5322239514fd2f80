"""Phase two, with corrections: the user's word constrains the machine's clusters.

A face that `people.yaml` lists belongs to its entry. The other faces of its cluster follow it. Where
a cluster holds faces of several entries, it is divided among them by the kernel.
"""

from collections import Counter
from dataclasses import dataclass, field

from vidannot.people.corrections import FILE_NAME, Corrections, Entry
from vidannot.people.identify import Cluster, across_files, is_comparable, represent
from vidannot.people.ids import Ids
from vidannot.people.references import MAX_OFFSET, Place, TrackKey
from vidannot.sources.local import folded
from vidannot.store.contents import Contents
from vidannot.store.fingerprints import digest

SAME_PICTURE_OFFSET = 0.05
"""A file whose content changed, as by a new tag, is trusted only if the face is just where it was."""


@dataclass(eq=False)
class Identity:
    id: str
    name: str | None
    entry: Entry | None = None
    tracks: list[TrackKey] = field(default_factory=list)

    @property
    def hidden(self) -> bool:
        return bool(self.entry and self.entry.hidden)


@dataclass(frozen=True)
class Assignment:
    people: list[Identity]
    """Hidden people and entries that match no face are included."""
    false_faces: list[TrackKey]
    located: dict[str, list[TrackKey]]
    """The tracks that each written place stands for."""
    notes: list[str]


def assign(
    contents: Contents, clusters: list[Cluster], corrections: Corrections, ids: Ids
) -> Assignment:
    listed = [Identity(entry.id or "", entry.name, entry) for entry in corrections.people]
    not_a_face = Identity("", None)
    claims = [(text, person) for person in listed if person.entry for text in person.entry.faces]
    claims += [(text, not_a_face) for text in corrections.not_faces]
    owners, located = _pin(contents, claims, corrections.files)
    by_id = {person.id: person for person in listed}
    unlisted, inherited_ids = [], Counter[tuple[Identity, str]]()
    divisions = _Divisions(contents)
    for cluster in clusters:
        pinned = [owners[t] for t in cluster.tracks if owners.get(t, not_a_face) is not not_a_face]
        free = [track for track in cluster.tracks if track not in owners]
        inherited_ids.update((person, cluster.id) for person in pinned)
        namesake = by_id.get(cluster.id)
        if namesake and namesake.entry and not namesake.entry.faces and namesake not in pinned:
            namesake.tracks += free  # An entry typed by hand, with only an id.
        elif len(rivals := list(dict.fromkeys(pinned))) == 1:
            rivals[0].tracks += free
        elif rivals and free:
            divisions.divide(free, rivals, owners)
        elif free:
            person = ids.fresh_for(cluster.id) if namesake else cluster.id
            unlisted.append(Identity(person, cluster.name, tracks=free))
        if cluster.name and pinned:
            _offer_name(Counter(pinned).most_common(1)[0][0], cluster.name, listed)
    divisions.forget_others()
    for (person, cluster_id), _ in inherited_ids.most_common():
        if not person.id and cluster_id not in by_id:
            person.id, by_id[cluster_id] = cluster_id, person
    for person in listed:
        person.id = person.id or ids.fresh_for(digest(person.entry))
        person.name = person.name or None
    notes = [_lost(person, located) for person in listed]
    if lost := sum(not located[text] for text in corrections.not_faces):
        notes.append(f"{FILE_NAME}: {lost} of the `not_faces` match no face now. They are kept.")
    return Assignment(listed + unlisted, not_a_face.tracks, located, list(filter(None, notes)))


def _pin(
    contents: Contents, claims: list[tuple[str, Identity]], files: dict[str, str]
) -> tuple[dict[TrackKey, Identity], dict[str, list[TrackKey]]]:
    """Give each claimed track to the nearest claim."""
    by_name = {folded(name): content for content, name in contents.names.items()} if claims else {}
    offers = []
    for number, (text, _) in enumerate(claims):
        place = Place.parse(text)
        content, limit = files.get(place.file), MAX_OFFSET
        if content not in contents.names:
            limit = SAME_PICTURE_OFFSET if content else limit
            content = by_name.get(folded(place.file.replace("\\", "/")))
        found = contents.locator.find(place._replace(file=content or ""))
        offers += [(offset, number, track) for offset, track in found if offset <= limit]
    owners: dict[TrackKey, Identity] = {}
    located: dict[str, list[TrackKey]] = {text: [] for text, _ in claims}
    for _, number, track in sorted(offers):
        text, person = claims[number]
        if track not in owners:
            owners[track] = person
            person.tracks.append(track)
        if owners[track] is person:
            located[text].append(track)
    return owners, located


def _offer_name(person: Identity, name: str, listed: list[Identity]) -> None:
    """A reference photo names only those whom the user has not."""
    if person.name is None and all(other.name != name for other in listed):
        person.name = name


def _lost(person: Identity, located: dict[str, list[TrackKey]]) -> str | None:
    faces = person.entry.faces if person.entry else []
    who = f"{FILE_NAME}: {person.name or person.id}"
    if not person.tracks:
        return f"{who} matches no face now. The entry is kept."
    if lost := [text for text in faces if not located[text]]:
        return f"{who}: {len(lost)} of {len(faces)} faces match nothing now, such as {lost[0]}. They are kept."
    return None


class _Divisions:
    """Divides a cluster's free tracks among people. Answers are stored, so that edits stay quick."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self._used = contents, set[str]()

    def divide(
        self, free: list[TrackKey], rivals: list[Identity], owners: dict[TrackKey, Identity]
    ) -> None:
        store = self._contents.store
        pinned = [[track for track in person.tracks if track in owners] for person in rivals]
        self._used.add(key := digest(free, pinned, self._contents.preferences.settings))
        choices = store.get("division", key) or self._choose(free, pinned)
        store.put("division", key, choices)
        for track, choice in zip(free, choices, strict=True):
            if choice is not None:
                rivals[choice].tracks.append(track)

    def forget_others(self) -> None:
        store = self._contents.store
        store.delete("division", store.keys("division") - self._used)

    def _choose(self, free: list[TrackKey], pinned: list[list[TrackKey]]) -> list[int | None]:
        """The nearest person for each track, unless they are already in that frame."""
        contents = self._contents
        usable = [
            [track for track in tracks if is_comparable(contents, track)] for tracks in pinned
        ]
        people = {
            number: represent(contents, tracks) for number, tracks in enumerate(usable) if tracks
        }
        choices: list[int | None] = [None] * len(free)
        if not people or not is_comparable(contents, free[0]):
            return choices
        clusterer = across_files(contents.preferences.settings.identify)
        for index, track in enumerate(free):
            group = represent(contents, [track])
            gaps = clusterer.gaps([group], list(people.values()))[0]
            ranked = (number for _, number in sorted(zip(gaps, people, strict=True)))
            choices[index] = next((n for n in ranked if not people[n].frames & group.frames), None)
        return choices
