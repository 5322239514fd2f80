"""Edits of a video's shots: its cuts, and their notes."""

from collections.abc import Callable

from vidannot.errors import UsageError
from vidannot.people.corrections import Corrections, ShotNote
from vidannot.people.edits import Join, Note, Nudge, ShotEdit, Split
from vidannot.people.recutting import boundary_at, frame_at
from vidannot.scan.locations import Moment
from vidannot.scan.observations import Scan

NEAR = 0.5
"""Seconds by which a typed time may miss the boundary that is meant."""


class ShotEditor:
    def __init__(
        self, scan: Scan, stored: Scan, label: str, is_ours: Callable[[str], bool]
    ) -> None:
        """`label` names the file in corrections, and `is_ours` knows any other name for it."""
        self.shot_at = scan.shot_at
        self._shots, self._found = scan.structure.shots, stored.structure.shots
        self._name, self._label, self._is_ours = scan.names[0], label, is_ours

    def apply(self, edit: ShotEdit, before: Corrections) -> tuple[Corrections, str]:
        """With a sentence that says what was done."""
        match edit:
            case Split():
                time, frame = frame_at(self._found, edit.time)
                if frame <= self._shots[0].start_frame:
                    raise UsageError(f"{self._name}: its first frame begins a shot already")
                return self._cut(before, time), f"Put a cut at {time:.3f} s of {self._name}"
            case Join():
                number = self._boundary(edit.time)
                done = f"Joined shots {number} and {number + 1} of {self._name}"
                return self._uncut(before, self._shots[number].start), done
            case Nudge():
                return self._nudge(before, self._boundary(edit.time), edit.frames)
            case Note():
                return self._note(before, edit)

    def middle_of(self, number: int) -> str:
        return str(Moment(self._label, (self._shots[number].start + self._shots[number].end) / 2))

    def is_in(self, written: str, number: int) -> bool:
        file, time = Moment.parse(written)
        return (
            self._is_ours(file)
            and self._shots[number].start <= time + 0.001 < self._shots[number].end
        )

    def _boundary(self, time: float) -> int:
        if (number := boundary_at(self._shots, time, NEAR)) is None:
            raise UsageError(f"{self._name}: no shot begins near {time:g} s")
        return number

    def _cut(self, before: Corrections, time: float) -> Corrections:
        cuts = [*self._others(before.cuts, time), str(Moment(self._label, time))]
        return before.replace(cuts=cuts, not_cuts=self._others(before.not_cuts, time))

    def _uncut(self, before: Corrections, time: float) -> Corrections:
        was_found = any(abs(shot.start - time) < 0.001 for shot in self._found)
        not_cuts = before.not_cuts + [str(Moment(self._label, time))] * was_found
        return before.replace(cuts=self._others(before.cuts, time), not_cuts=not_cuts)

    def _others(self, written: list[str], time: float) -> list[str]:
        def is_there(moment: Moment) -> bool:
            return (
                self._is_ours(moment.file)
                and abs(frame_at(self._found, moment.time)[0] - time) < 0.001
            )

        return [text for text in written if not is_there(Moment.parse(text))]

    def _nudge(self, before: Corrections, number: int, frames: int) -> tuple[Corrections, str]:
        earlier, later = self._shots[number - 1 : number + 1]
        frame = later.start_frame + frames
        if not earlier.start_frame < frame < later.end_frame:
            raise UsageError(f"{self._name}: that would leave a shot no frame; join them instead")
        found = next(shot for shot in self._found if frame < shot.end_frame)
        share = (frame + 0.5 - found.start_frame) / (found.end_frame - found.start_frame)
        time, _ = frame_at(self._found, found.start + share * (found.end - found.start))
        done = f"Moved the start of shot {number + 1} of {self._name} to {time:.3f} s"
        return self._cut(self._uncut(before, later.start), time), done

    def _note(self, before: Corrections, edit: Note) -> tuple[Corrections, str]:
        number = self.shot_at(edit.time)
        old = ShotNote.joined([each for each in before.notes if self.is_in(each.shot, number)])
        tags = old[1] if edit.tags is None else [" ".join(tag.split()) for tag in edit.tags]
        new = ShotNote(
            shot=self.middle_of(number),
            note=old[0] if edit.note is None else edit.note.strip(),
            tags=list(dict.fromkeys(filter(None, tags))),
        )
        notes = [each for each in before.notes if not self.is_in(each.shot, number)]
        done = f"Noted shot {number + 1} of {self._name}"
        return before.replace(notes=notes + [new] * bool(new.note or new.tags)), done
