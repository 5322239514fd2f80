"""All that is known of a folder at one moment."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from vidannot.people.assignment import Assignment
from vidannot.results import Failure, InputStatus
from vidannot.scan.observations import Observations, TrackId
from vidannot.store.records import FolderSettings, Input


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    inputs: list[Input]
    setup: FolderSettings
    seen: Observations
    assignment: Assignment
    failures: list[Failure]
    notes: list[str]
    corrections: str
    """The text of `people.yaml`."""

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
    def hidden(self) -> set[TrackId]:
        people = (person for person in self.assignment.people if person.hidden)
        return {*self.assignment.false_faces, *(track for p in people for track in p.tracks)}
