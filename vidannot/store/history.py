"""Reading and writing the text of `people.yaml`, with a way back."""

import zlib
from base64 import b64decode, b64encode

from vidannot.errors import UsageError
from vidannot.files import write_file
from vidannot.keys import digest
from vidannot.limits import MAX_CORRECTIONS_BYTES
from vidannot.paths import CORRECTIONS_FILE
from vidannot.store.database import Store, Table
from vidannot.values import Value
from vidannot.yaml_file import read_text

MAX_UNDO = 100


class Step(Value):
    before: str
    """The text before an edit, packed."""
    after: str
    """The digest of the text after it."""
    was_emptied: bool = False
    """Whether the edit was not ours, and left no correction."""


UNDO = Table("undo", Step, is_cache=True)
LAST_SEEN = Table("last seen", str, is_cache=True)
"""The latest text that held corrections, packed."""


def read(store: Store) -> str:
    """No file is no corrections."""
    path = store.folder / CORRECTIONS_FILE
    return read_text(path, MAX_CORRECTIONS_BYTES) if path.exists() else ""


def notice(store: Store, text: str, *, is_empty: bool) -> bool:
    """Note the present text. Returns whether it lacks corrections that `undo` would bring back."""
    if is_empty and (before := store.get(LAST_SEEN)):
        if not store.is_writable:
            return True
        _push(
            store,
            sorted(store.ids(UNDO)),
            Step(before=before, after=digest(text), was_emptied=True),
        )
    store.replace(LAST_SEEN, {} if is_empty else {"": _packed(text)})
    last = _last(store, sorted(store.ids(UNDO))) if is_empty else None
    return bool(last and last.was_emptied and last.after == digest(text))


def save(store: Store, old_text: str, text: str) -> None:
    if text != old_text:
        _push(store, _steps(store, old_text), Step(before=_packed(old_text), after=digest(text)))
        _write(store, old_text, text)


def rewrite(store: Store, old_text: str, text: str) -> None:
    """Save with no way back, and no trace of any earlier text."""
    store.replace(UNDO, {})
    _write(store, old_text, text)


def undo(store: Store, text: str) -> None:
    steps = _steps(store, text)
    if not (step := _last(store, steps)):
        raise UsageError("there is nothing to undo")
    if step.after != digest(text):
        raise UsageError(
            f"{CORRECTIONS_FILE} was edited by hand since; undoing would lose that, "
            "so edit it by hand"
        )
    _write(store, text, _unpacked(step.before))
    store.delete(UNDO, steps[-1:])


def _write(store: Store, old_text: str, text: str) -> None:
    store.replace(LAST_SEEN, {})  # Or our own emptying of the file would pass for a loss.
    store.commit()
    path = store.folder / CORRECTIONS_FILE
    if read(store) != old_text:
        raise UsageError(f"{path}: it was saved just now by another program; try again")
    if text != old_text:
        write_file(path.resolve(), text, durable=True)  # It may be a link, and must stay one.


def _push(store: Store, steps: list[str], step: Step) -> None:
    store.put(UNDO, step, f"{int(steps[-1]) + 1 if steps else 0:09}")
    store.delete(UNDO, steps[: 1 - MAX_UNDO])


def _steps(store: Store, text: str) -> list[str]:
    """Oldest first, without a last step that a killed run never got to write."""
    steps = sorted(store.ids(UNDO))
    if (last := _last(store, steps)) and _unpacked(last.before) == text:
        store.delete(UNDO, [steps.pop()])
    return steps


def _last(store: Store, steps: list[str]) -> Step | None:
    return store.get(UNDO, steps[-1]) if steps else None


def _packed(text: str) -> str:
    return b64encode(zlib.compress(text.encode(), 1)).decode()


def _unpacked(packed: str) -> str:
    return zlib.decompress(b64decode(packed)).decode()
