"""All that is known of a folder at one moment."""

from dataclasses import dataclass
from pathlib import Path

from vidannot.people.assignment import Assignment
from vidannot.scan.observations import Observations
from vidannot.store.records import FolderSettings, Input


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    inputs: list[Input]
    setup: FolderSettings
    seen: Observations
    assignment: Assignment
    reference_notes: list[str]
    corrections: str
    """The text of `people.yaml`."""

    def faults(self, item: Input) -> list[str]:
        """Why an input's result is not whole, if it is not."""
        damage = (self.seen.scans[file.scan].structure.damage for file in item.files)
        return [*item.notes, *(note for notes in damage for note in notes)]
