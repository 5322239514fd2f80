"""Turning an edit into new corrections."""

import re
from collections.abc import Callable, Iterable

from vidannot.errors import UsageError
from vidannot.identify.ids import Ids
from vidannot.paths import folded
from vidannot.people.assignment import Assignment, Identity
from vidannot.people.corrections import Corrections, Entry
from vidannot.people.draft import Draft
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
from vidannot.people.lookup import face_by_id, find_face, find_person
from vidannot.people.shot_editing import ShotEditor
from vidannot.people.suggestions import suggest
from vidannot.results import label_of
from vidannot.scan.locations import FaceLocation
from vidannot.scan.observations import Observations, TrackId
from vidannot.wording import counted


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
        self._draft, self._find_file = Draft(seen, assignment, corrections), find_file

    def apply(self, edit: PersonEdit | ShotEdit) -> tuple[Corrections, str]:
        """With a sentence that says what was done."""
        if isinstance(edit, ShotEdit):
            after, done = self._shots_of(edit.input, edit.time).apply(edit, self._draft.before)
            return after.replace(files=self._draft.files), done
        cluster_of, shared = self._assignment.cluster_of, self._assignment.shared
        for person in self._assignment.people:  # So that the edit moves nobody else's faces.
            if disputed := [t for t in person.tracks if cluster_of.get(t) in shared]:
                self._draft.remember(person, disputed)
        done = self._edit_people(edit)
        return self._draft.corrections, done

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
                tracks = list(dict.fromkeys(find_face(self._seen, face) for face in edit.faces))
                target = self._move(tracks, edit.to, edit.name)
                return f"Moved {counted(len(tracks), 'face')} to {target.label}"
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
                    self._draft.pin(person, not_called=[*self._draft.pin(person).not_called, name])
                return f"Rejected {_listed(names.values())}"
            case AddFace():
                return f"Added a face of {self._add_face(edit).label}"
            case AddPerson():
                return self._add_person(edit)

    def _add_person(self, edit: AddPerson) -> str:
        shots, person = self._shots_of(edit.input, edit.time), self._person(edit.person)
        number = shots.shot_at(edit.time)
        others = [
            text for text in self._draft.pin(person).in_shots if not shots.is_in(text, number)
        ]
        self._draft.update(person.id, in_shots=others + [shots.middle_of(number)] * edit.present)
        verb, way = ("Put", "in") if edit.present else ("Took", "out of")
        return f"{verb} {person.label} {way} shot {number + 1}"

    def _shots_of(self, input: str, time: float) -> ShotEditor:
        key = self._find_file(input, time, None)
        return ShotEditor(
            self._seen.scans[key],
            self._stored.scans[key],
            self._draft.label(key),
            lambda label: key in self._seen.keys_of(label, self._draft.files),
        )

    def _add_face(self, edit: AddFace) -> Identity:
        (x, y, width, height), key = edit.box, self._find_file(edit.input, edit.time, edit.photo)
        if min(x, y) < 0 or min(width, height) < 0.002 or max(x + width, y + height) > 1.001:
            raise UsageError("a box is x, y, width and height, as fractions of the picture")
        content, time = self._seen.scans[key].fingerprint, 0 if edit.photo else edit.time
        found = self._draft.locator.find(FaceLocation(content, time, edit.box))
        target = self._move([track for _, track in found], edit.to, edit.name)
        if not found:  # Or else it was not missed, and only moves.
            self._draft.add_face(target, FaceLocation(self._draft.label(key), time, edit.box))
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
        self._draft.pin(person, name=name)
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
        entries = [self._draft.pin(person) for person in people]
        names = [person.name for person in people] + [n for e in entries for n in e.also_called]
        names = list(dict.fromkeys(filter(None, names)))
        if chosen and chosen not in names:
            raise UsageError(f"none of them is called {chosen!r}")
        names.sort(key=lambda name: name != chosen)
        name, *other_names = names or [entries[0].name]
        kept, gone = people[0].id, {person.id for person in people[1:]}
        others = {other for entry in entries for other in entry.not_same_as} - gone - {kept}
        self._draft.update(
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
            self._draft.remember(people[0], [track for each in people for track in each.tracks])
        for person, entry in list(self._draft.entries.items()):
            if person in gone:
                del self._draft.entries[person]
            elif gone.intersection(entry.not_same_as):
                self._draft.update(person, not_same_as=sorted({*entry.not_same_as, kept} - gone))

    def _move(self, tracks: list[TrackId], to: str | None, name: str) -> Identity:
        target = Identity(self._ids.fresh(), None) if to is None else self._person(to)
        self._draft.pin(target)
        if to is None and name.strip():
            self._rename(target, name.strip())
        for owner in self._draft.release(tracks):
            self._draft.pin(owner)
            if owner.id != target.id:
                self._draft.remember(owner, owner.tracks)
        self._draft.vouch(target, tracks)
        for person, entry in list(self._draft.entries.items()):
            if entry == Entry(id=person) and person != target.id:
                del self._draft.entries[person]
        return target

    def _hide(self, item: str, hidden: bool) -> Identity | str:
        track = face_by_id(self._seen, item)
        if track is None:
            self._draft.pin(person := self._person(item), hidden=hidden)
            self._draft.remember(person, person.tracks if hidden else [])
            if self._says_nothing(person):  # To hide and restore someone is not to vouch for them.
                del self._draft.entries[person.id]
            return person
        self._draft.mark_false(track, hidden)
        return "a face"

    def _says_nothing(self, person: Identity) -> bool:
        """Whether their entry only repeats what the machine found."""
        entry, assignment = self._draft.entries[person.id], self._assignment
        return (
            entry == Entry(id=person.id, faces=entry.faces[:1], alike=entry.alike)
            and {assignment.cluster_of.get(track) for track in person.tracks} == {person.id}
            and person.id not in assignment.shared
            and not any(person.id in other.not_same_as for other in self._draft.entries.values())
        )

    def _separate(self, first: Identity, second: Identity) -> None:
        if first is second:
            raise UsageError("give two different people")
        self._draft.pin(second)
        self._draft.update(
            first.id, not_same_as=sorted({*self._draft.pin(first).not_same_as, second.id})
        )

    def _person(self, typed: str) -> Identity:
        return find_person(self._assignment.people, typed)
