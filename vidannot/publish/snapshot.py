"""All that is known of a folder at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from vidannot.paths import folded
from vidannot.people.amendments import times_by_scan
from vidannot.people.assignment import Assignment
from vidannot.people.corrections import Corrections, ShotNote
from vidannot.people.suggestions import Suggestion, captions_of, suggest
from vidannot.results import Failure, InputStatus
from vidannot.scan.observations import Observations, TrackId
from vidannot.store.records import File, FolderSettings, Input

T = TypeVar("T")
ShotId = tuple[str, int]
"""A scan, and the number of one of its shots."""


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    inputs: list[Input]
    setup: FolderSettings
    seen: Observations
    """With the user's cuts and added faces."""
    stored: Observations
    assignment: Assignment
    failures: list[Failure]
    notes: list[str]
    corrections: Corrections
    corrections_text: str
    """As `people.yaml` has them."""

    @cached_property
    def shot_notes(self) -> dict[ShotId, list[ShotNote]]:
        return self._by_shot((note.shot, note) for note in self.corrections.notes)

    @cached_property
    def unseen(self) -> dict[ShotId, list[str]]:
        """The ids of those who are in a shot by the user's word alone."""
        shown = (p for p in self.assignment.people if p.tracks and not p.hidden)
        return self._by_shot((text, p.id) for p in shown if p.entry for text in p.entry.in_shots)

    def _by_shot(self, written: Iterable[tuple[str, T]]) -> dict[ShotId, list[T]]:
        found: dict[ShotId, list[T]] = {}
        for text, value in written:
            for key, [time] in times_by_scan(self.seen, self.corrections, [text]).items():
                found.setdefault((key, self.seen.scans[key].shot_at(time)), []).append(value)
        return found

    def faults(self, item: Input) -> list[str]:
        """Why an input's result is not whole, if it is not."""
        return item.notes + [
            f"{file.path}: {note}" if item.is_album else note
            for file in item.files
            for note in self.seen.scans[file.scan].structure.damage
        ]

    def statuses(self, scanned: dict[str, bool]) -> list[InputStatus]:
        return [
            InputStatus(
                id=item.id,
                source=item.source,
                scanned=scanned[item.id],
                complete=not notes,
                notes=notes,
            )
            for item in self.inputs
            if item.id in scanned
            for notes in [self.faults(item)]
        ]

    @cached_property
    def owners(self) -> dict[str, tuple[Input, File]]:
        """The first input and file of each scan."""
        return {file.scan: (item, file) for item in self.inputs[::-1] for file in item.files[::-1]}

    @property
    def signatures(self) -> dict[str, list[str]]:
        """Of each input's shots, for finding similar ones."""
        return {i.id: self.seen.scans[i.files[0].scan].looks.signatures for i in self.inputs}

    @cached_property
    def suggestions(self) -> dict[str, Suggestion]:
        """A caption may mention someone who is hidden."""
        found = {}
        for person, (name, role, clues) in suggest(self.seen, self.assignment).items():
            if shown := [clue for clue in clues if not self.is_secret(clue.line.text)]:
                found[person] = Suggestion(
                    name, None if self.is_secret(role or "") else role, shown
                )
        return found

    def is_secret(self, text: str) -> bool:
        """Whether it holds the name of a hidden person, or the one that captions give them."""
        return bool(self.secrets) and any(name in folded(text) for name in self.secrets)

    @cached_property
    def secrets(self) -> set[str]:
        hidden = [person for person in self.assignment.people if person.hidden]
        captions = captions_of(self.seen, self.assignment) if hidden else {}
        names = [clue.caption.name for person in hidden for clue in captions.get(person, [])]
        return set(map(folded, [*names, *(name for person in hidden for name in person.names)]))

    @cached_property
    def hidden(self) -> set[TrackId]:
        people = (person for person in self.assignment.people if person.hidden)
        return {*self.assignment.false_faces, *(track for p in people for track in p.tracks)}
