"""Corrections while an edit changes them. Only faces that the user vouched for are pinned."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from vidannot.people.assignment import Assignment, Identity
from vidannot.people.corrections import Corrections, Entry
from vidannot.scan.locations import FaceLocation, Locator
from vidannot.scan.observations import Observations, TrackId


class Draft:
    def __init__(self, seen: Observations, assignment: Assignment, before: Corrections) -> None:
        self._seen, self._assignment, self.before = seen, assignment, before
        self.locator = Locator(seen)
        self.entries = {person.id: person.entry for person in assignment.people if person.entry}
        self.files = dict(before.files)
        self._not_faces, self._added = list(before.not_faces), list(before.added_faces)
        self._labels = {content: label for label, content in self.files.items()}
        self._located = dict(assignment.located)

    @property
    def corrections(self) -> Corrections:
        return self.before.replace(
            people=list(self.entries.values()),
            not_faces=self._not_faces,
            added_faces=self._added,
            files=self.files,
        )

    def update(self, person: str, /, **changes: Any) -> Entry:
        self.entries[person] = self.entries[person].replace(**changes)
        return self.entries[person]

    def pin(self, person: Identity, **changes: Any) -> Entry:
        """List the face that the user saw the person by: the best of each of their clusters."""
        entry, cluster_of = self.entries.setdefault(person.id, Entry()), self._assignment.cluster_of
        held = {cluster_of.get(track) for track in self._tracks_at(entry.faces)}
        ranked = reversed(self._seen.best_first(person.tracks))
        best = {cluster_of[t]: t for t in ranked if t in cluster_of and cluster_of[t] not in held}
        faces = entry.faces + self._written(best.values())
        alike = self._without(entry.alike, set(best.values()))
        return self.update(person.id, id=person.id, faces=faces, alike=alike, **changes)

    def vouch(self, person: Identity, tracks: list[TrackId]) -> None:
        self.update(person.id, faces=self.entries[person.id].faces + self._written(tracks))

    def remember(self, person: Identity, tracks: list[TrackId]) -> None:
        """Note that they were this person's, without vouching for them."""
        entry = self.entries[person.id]
        listed = self._tracks_at(entry.faces + entry.alike)
        new = self._written(track for track in tracks if track not in listed)
        self.update(person.id, alike=entry.alike + new)

    def release(self, tracks: list[TrackId]) -> list[Identity]:
        """Take tracks from their owners. Returns those, with the tracks that they have left."""
        taken = set(tracks)
        for person, entry in self.entries.items():
            faces, alike = (self._without(own, taken) for own in (entry.faces, entry.alike))
            self.update(person, faces=faces, alike=alike)
        self._not_faces = self._without(self._not_faces, taken)
        return [
            replace(person, tracks=[track for track in person.tracks if track not in taken])
            for person in self._assignment.people
            if not taken.isdisjoint(person.tracks)
        ]

    def add_face(self, person: Identity, place: FaceLocation) -> None:
        self._added.append(str(place))
        self.update(person.id, faces=[*self.entries[person.id].faces, str(place)])

    def mark_false(self, track: TrackId, is_false: bool) -> None:
        self._not_faces = self._without(self._not_faces, {track})
        if is_false:
            self._not_faces += self._written([track])

    def label(self, key: str) -> str:
        """What corrections call a scan's file."""
        scan = self._seen.scans[key]
        content = scan.former if scan.former in self._labels else scan.fingerprint
        if content not in self._labels:
            label = scan.names[0]
            label += f" ({content[:6]})" if label in self.files else ""
            self._labels[content], self.files[label] = label, content
        return self._labels[content]

    def _tracks_at(self, faces: list[str]) -> set[TrackId]:
        return {track for text in faces for track in self._located[text]}

    def _without(self, faces: list[str], tracks: set[TrackId]) -> list[str]:
        return [text for text in faces if tracks.isdisjoint(self._located[text])]

    def _written(self, tracks: Iterable[TrackId]) -> list[str]:
        texts = []
        for track in tracks:
            texts.append(str(self.locator.location_of(track)._replace(file=self.label(track.scan))))
            self._located[texts[-1]] = [track]
        return texts
