"""Turning an edit into new corrections. Only faces that the user vouched for are pinned."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from vidannot.errors import UsageError
from vidannot.identify.ids import Ids
from vidannot.paths import folded
from vidannot.people.assignment import Assignment, Identity
from vidannot.people.corrections import Corrections, Entry
from vidannot.people.edits import (
    Accept,
    AddFace,
    AddPerson,
    Hide,
    Merge,
    Move,
    PersonEdit,
    Reject,
    Rename,
    Separate,
    ShotEdit,
)
from vidannot.people.shot_editing import ShotEditor
from vidannot.people.suggestions import suggest
from vidannot.results import Person, label_of
from vidannot.scan.locations import FaceLocation, Locator
from vidannot.scan.observations import Observations, TrackId
from vidannot.yaml_file import suggestion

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


def _listed(items: Iterable[Identity | str]) -> str:
    *first, last = [each if isinstance(each, str) else each.label for each in items] or ["nobody"]
    if first[2:]:
        return f"{', '.join(first[:2])} and {len(first) - 1} more"
    return f"{', '.join(first)} and {last}" if first else last


class Editor:
    def __init__(
        self,
        seen: Observations,
        stored: Observations,
        assignment: Assignment,
        corrections: Corrections,
        ids: Ids,
        find_file: Callable[[str, float, str | None], str],
    ) -> None:
        """`seen` is `stored` as amended. `find_file` gives an input's scan at a time or photo."""
        self._seen, self._stored, self._assignment, self._ids = seen, stored, assignment, ids
        self._before, self._find_file = corrections, find_file
        self._locator = Locator(seen)
        self._entries = {p.id: p.entry for p in assignment.people if p.entry}
        self._not_faces, self._added = list(corrections.not_faces), list(corrections.added_faces)
        self._files = dict(corrections.files)
        self._labels = {content: label for label, content in self._files.items()}

    def apply(self, edit: PersonEdit | ShotEdit) -> tuple[Corrections, str]:
        """With a sentence that says what was done."""
        if isinstance(edit, ShotEdit):
            after, done = self._shots_of(edit.input, edit.time).apply(edit, self._before)
            return after.replace(files=self._files), done
        for person in self._assignment.people:  # So that the edit moves nobody else's faces.
            cluster_of, shared = self._assignment.cluster_of, self._assignment.shared
            if disputed := [t for t in person.tracks if cluster_of.get(t) in shared]:
                self._remember(person, disputed)
        done = self._edit_people(edit)
        people, faces = (
            list(self._entries.values()),
            {"not_faces": self._not_faces, "added_faces": self._added},
        )
        return self._before.replace(people=people, files=self._files, **faces), done

    def _edit_people(self, edit: PersonEdit) -> str:
        match edit:
            case Rename():
                was = (person := self._person(edit.person)).label
                self._rename(person, edit.name.strip())
                return f"Named {was} {person.name}" if person.name else f"Took the name from {was}"
            case Merge():
                people = list(dict.fromkeys(map(self._person, edit.people)))
                self._merge(people, edit.name)
                return f"Merged {_listed(people)}"
            case Move():
                tracks = list(dict.fromkeys(map(self._face, edit.faces)))
                target = self._move(tracks, edit.to, edit.name)
                return f"Moved {len(tracks)} face{'s' * (len(tracks) > 1)} to {target.label}"
            case Hide():
                hidden = [self._hide(item, edit.hidden) for item in edit.items]
                return f"{'Hid' if edit.hidden else 'Restored'} {_listed(hidden)}"
            case Separate():
                self._separate(*(people := list(map(self._person, edit.people))))
                return f"Told {_listed(people)} apart"
            case Accept():
                return f"Accepted {_listed(self._accept(edit.people))}"
            case Reject():
                for person, name in (names := self._suggested(edit.people)).items():
                    self._pin(person, not_called=[*self._pin(person).not_called, name])
                return f"Rejected {_listed(names.values())}"
            case AddFace():
                return f"Added a face of {self._add_face(edit).label}"
            case AddPerson():
                shots, person = self._shots_of(edit.input, edit.time), self._person(edit.person)
                number = shots.shot_at(edit.time)
                others = [
                    text for text in self._pin(person).in_shots if not shots.is_in(text, number)
                ]
                self._update(person.id, in_shots=others + [shots.middle_of(number)] * edit.present)
                verb, way = ("Put", "in") if edit.present else ("Took", "out of")
                return f"{verb} {person.label} {way} shot {number + 1}"

    def _shots_of(self, input: str, time: float) -> ShotEditor:
        key = self._find_file(input, time, None)
        return ShotEditor(
            self._seen.scans[key],
            self._stored.scans[key],
            self._label(key),
            lambda label: key in self._seen.keys_of(label, self._files),
        )

    def _add_face(self, edit: AddFace) -> Identity:
        (x, y, width, height), key = edit.box, self._find_file(edit.input, edit.time, edit.photo)
        if min(x, y) < 0 or min(width, height) < 0.002 or max(x + width, y + height) > 1.001:
            raise UsageError("a box is x, y, width and height, as fractions of the picture")
        place = FaceLocation(
            self._seen.scans[key].fingerprint, 0 if edit.photo else edit.time, edit.box
        )
        if found := [track for _, track in self._locator.find(place)]:  # It was not missed.
            return self._move(found, edit.to, edit.name)
        target, text = (
            self._move([], edit.to, edit.name),
            str(place._replace(file=self._label(key))),
        )
        self._added.append(text)
        self._entries[target.id] = self._entries[target.id].replace(
            faces=[*self._entries[target.id].faces, text]
        )
        return target

    def _rename(self, person: Identity, name: str) -> None:
        name = "" if folded(name) == folded(label_of(person.id, None)) else name
        if re.fullmatch(r"(person |p)\d+", folded(name)):
            raise UsageError(
                f"{name!r} is how unnamed people are shown; merge them, or choose a name"
            )
        for other in self._assignment.people:
            if other is not person and other.name and folded(other.name) == folded(name):
                raise UsageError(
                    f"{other.id} is already called {other.name}; merge them, or choose another name"
                )
        self._pin(person, name=name)
        person.name = name

    def _suggested(self, typed: list[str]) -> dict[Identity, str]:
        """The suggested names of these people, or of everyone. Best supported first."""
        by_id = {person.id: person for person in self._assignment.people}
        names = {by_id[id]: s.name for id, s in suggest(self._seen, self._assignment).items()}
        by_name = {folded(name): person for person, name in reversed(names.items())}
        people = [by_name.get(folded(each.rstrip("?"))) or self._person(each) for each in typed]
        if lacking := [person.id for person in people if person not in names]:
            raise UsageError(f"no name is suggested for {lacking[0]}")
        if not names:
            raise UsageError("no name is suggested for anyone")
        return {person: names[person] for person in people} or names

    def _accept(self, typed: list[str]) -> list[Identity]:
        """With no one given, a name that is taken stays a suggestion: they may be one person."""
        named = []
        for person, name in self._suggested(typed).items():
            taken = (folded(other.name or "") for other in self._assignment.people)
            if typed or folded(name) not in taken:
                self._rename(person, name)
                named.append(person)
        return named

    def _merge(self, people: list[Identity], chosen: str | None) -> None:
        if len(people) < 2:
            raise UsageError("a merge needs two different people")
        entries = [self._pin(person) for person in people]
        names = [person.name for person in people] + [n for e in entries for n in e.also_called]
        names = list(dict.fromkeys(filter(None, names)))
        if chosen and chosen not in names:
            raise UsageError(f"none of them is called {chosen!r}")
        names.sort(key=lambda name: name != chosen)
        name, *other_names = names or [entries[0].name]
        kept, gone = people[0].id, {person.id for person in people[1:]}
        others = {other for entry in entries for other in entry.not_same_as} - gone - {kept}
        self._update(
            kept,
            name=name,
            also_called=other_names,
            not_called=list(dict.fromkeys(n for entry in entries for n in entry.not_called)),
            not_same_as=sorted(others),
            faces=[face for entry in entries for face in entry.faces],
            alike=[face for entry in entries for face in entry.alike],
            in_shots=[shot for entry in entries for shot in entry.in_shots],
        )
        if entries[0].hidden:
            self._remember(people[0], [track for each in people for track in each.tracks])
        for person, entry in list(self._entries.items()):
            if person in gone:
                del self._entries[person]
            elif gone.intersection(entry.not_same_as):
                self._update(person, not_same_as=sorted({*entry.not_same_as, kept} - gone))

    def _move(self, tracks: list[TrackId], to: str | None, name: str) -> Identity:
        target = Identity(self._ids.fresh(), None) if to is None else self._person(to)
        self._pin(target)
        if to is None and name.strip():
            self._rename(target, name.strip())
        for owner in self._release(tracks):
            self._pin(owner)
            if owner.id != target.id:
                self._remember(owner, owner.tracks)
        faces = self._entries[target.id].faces + [self._write(track) for track in tracks]
        self._update(target.id, faces=faces)
        for person, entry in list(self._entries.items()):
            if entry == Entry(id=person) and person != target.id:
                del self._entries[person]
        return target

    def _hide(self, item: str, hidden: bool) -> Identity | str:
        track = self._face_by_id(item)
        if track is None:
            self._pin(person := self._person(item), hidden=hidden)
            self._remember(person, person.tracks if hidden else [])
            if self._says_nothing(person):  # To hide and restore someone is not to vouch for them.
                del self._entries[person.id]
            return person
        self._not_faces = self._without(self._not_faces, {track}) + [self._write(track)] * hidden
        return "a face"

    def _says_nothing(self, person: Identity) -> bool:
        """Whether their entry only repeats what the machine found."""
        entry, assignment = self._entries[person.id], self._assignment
        return (
            entry == Entry(id=person.id, faces=entry.faces[:1], alike=entry.alike)
            and {assignment.cluster_of.get(track) for track in person.tracks} == {person.id}
            and person.id not in assignment.shared
            and not any(person.id in other.not_same_as for other in self._entries.values())
        )

    def _separate(self, first: Identity, second: Identity) -> None:
        if first is second:
            raise UsageError("give two different people")
        self._pin(second)
        self._update(first.id, not_same_as=sorted({*self._pin(first).not_same_as, second.id}))

    def _release(self, tracks: list[TrackId]) -> list[Identity]:
        """Take tracks from their owners. Returns those, with the tracks that they have left."""
        taken = set(tracks)
        for person, entry in self._entries.items():
            faces, alike = (self._without(own, taken) for own in (entry.faces, entry.alike))
            self._update(person, faces=faces, alike=alike)
        self._not_faces = self._without(self._not_faces, taken)
        return [
            replace(person, tracks=[track for track in person.tracks if track not in taken])
            for person in self._assignment.people
            if not taken.isdisjoint(person.tracks)
        ]

    def _pin(self, person: Identity, **changes: Any) -> Entry:
        """List the face that the user saw the person by: the best of each of their clusters."""
        entry, cluster_of = (
            self._entries.setdefault(person.id, Entry()),
            self._assignment.cluster_of,
        )
        held = {cluster_of.get(track) for track in self._tracks_at(entry.faces)}
        ranked = reversed(self._seen.best_first(person.tracks))
        best = {cluster_of[t]: t for t in ranked if t in cluster_of and cluster_of[t] not in held}
        faces = entry.faces + [self._write(track) for track in best.values()]
        alike = self._without(entry.alike, set(best.values()))
        return self._update(person.id, id=person.id, faces=faces, alike=alike, **changes)

    def _remember(self, person: Identity, tracks: list[TrackId]) -> None:
        entry = self._entries[person.id]
        listed = self._tracks_at(entry.faces + entry.alike)
        self._update(
            person.id, alike=entry.alike + [self._write(t) for t in tracks if t not in listed]
        )

    def _tracks_at(self, faces: list[str]) -> set[TrackId]:
        return {track for text in faces for track in self._assignment.located[text]}

    def _update(self, person: str, /, **changes: Any) -> Entry:
        self._entries[person] = self._entries[person].replace(**changes)
        return self._entries[person]

    def _without(self, faces: list[str], tracks: set[TrackId]) -> list[str]:
        return [text for text in faces if tracks.isdisjoint(self._assignment.located[text])]

    def _write(self, track: TrackId) -> str:
        text = str(self._locator.location_of(track)._replace(file=self._label(track.scan)))
        self._assignment.located[text] = [track]
        return text

    def _label(self, key: str) -> str:
        """What corrections call a scan's file."""
        scan = self._seen.scans[key]
        content = scan.former if scan.former in self._labels else scan.fingerprint
        if content not in self._labels:
            label = scan.names[0]
            label += f" ({content[:6]})" if label in self._files else ""
            self._labels[content], self._files[label] = label, content
        return self._labels[content]

    def _person(self, typed: str) -> Identity:
        return find_person(self._assignment.people, typed)

    def _face_by_id(self, typed: str) -> TrackId | None:
        prefix, _, number = typed.partition("-")
        for key, scan in self._seen.scans.items() if number.isdecimal() else ():
            if key[:10] == prefix and not all(t.erased for t in scan.tracks[int(number) :][:1]):
                return TrackId(key, int(number))
        return None

    def _face(self, typed: str) -> TrackId:
        """By id, or by the name of a photo that shows one face."""
        if track := self._face_by_id(typed):
            return track
        ending = "/" + folded(typed.replace("\\", "/"))
        faces = {
            track
            for key, scan in self._seen.scans.items()
            if scan.structure.photo and any(f"/{folded(n)}".endswith(ending) for n in scan.names)
            for track in self._seen.tracks_of(key)
        }
        if len(faces) != 1:
            choices = ", ".join(sorted(track.id for track in faces)[:8])
            hint = f"could be any of the faces {choices}" if faces else "is no face's id or photo"
            raise UsageError(f"{typed!r} {hint}")
        return faces.pop()
