"""Taking one edit back out of corrections that have changed since."""

from vidannot.errors import UsageError
from vidannot.paths import folded
from vidannot.people.corrections import Corrections

_LISTS = ("not_faces", "added_faces", "cuts", "not_cuts", "notes")


def reverted(now: Corrections, made: Corrections, before: Corrections) -> Corrections:
    """`now`, less the change from `before` to `made`. What that changed must be as it left it."""
    clash = UsageError("a later change to people.yaml builds on it; take that back first")
    changes: dict[str, object] = {"files": before.files | now.files}
    for key in ("people", *_LISTS):
        present, new, old = (getattr(each, key) for each in (now, made, before))
        added, removed = [x for x in new if x not in old], [x for x in old if x not in new]
        if any(item not in present for item in added):
            raise clash
        changes[key] = [item for item in present if item not in added] + removed
    result = now.replace(**changes)
    names = [folded(entry.name) for entry in result.people if entry.name]
    shots = [note.shot for note in result.notes]
    if any(len(set(each)) < len(each) for each in (result.ids, names, shots)):
        raise clash
    return result
