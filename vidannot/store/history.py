"""Reading and writing the text of `people.yaml`, with a way back."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable

from vidannot import results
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
    made: str = ""
    """The text after it, packed. With that, it can be taken back after later edits."""
    summary: str = "An edit"
    undone: int = 0
    """If it was taken back: the higher, the more lately."""


Revert = Callable[[str, str, str], str]
"""From the present text and those after and before a change, the present one without it."""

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
            Step(
                before=before,
                after=digest(text),
                was_emptied=True,
                summary="The emptying of people.yaml",
            ),
        )
    store.replace(LAST_SEEN, {} if is_empty else {"": _packed(text)})
    last = _last(store, sorted(store.ids(UNDO))) if is_empty else None
    return bool(last and last.was_emptied and not last.undone and last.after == digest(text))


def save(store: Store, old_text: str, text: str, summary: str) -> results.Step | None:
    """None if nothing changed."""
    if text == old_text:
        return None
    step = Step(before=_packed(old_text), after=digest(text), made=_packed(text), summary=summary)
    number = _push(store, _steps(store, old_text), step)
    _write(store, old_text, text)
    return results.Step(id=number, summary=summary)


def rewrite(store: Store, old_text: str, text: str) -> None:
    """Save with no way back, and no trace of any earlier text."""
    store.replace(UNDO, {})
    _write(store, old_text, text)


def undo(
    store: Store, text: str, number: int | None, revert: Revert, *, again: bool
) -> results.Step:
    """Take back a step, or with `again` make one anew. By default, the latest."""
    steps = store.rows(UNDO, _steps(store, text))
    fitting = [
        k for k, step in steps.items() if bool(step.undone) == again and number in (None, int(k))
    ]
    if not fitting:
        raise UsageError(f"there is nothing to {'redo' if again else 'undo'}")
    step = steps[key := max(fitting, key=lambda key: (steps[key].undone, key))]
    before, made = _unpacked(step.before), _unpacked(step.made) if step.made else None
    if not again and step.after == digest(text):
        made, new = text, before
    elif made is None:
        raise UsageError(f"{CORRECTIONS_FILE} was edited by hand since, so edit it by hand")
    else:
        try:
            new = (
                made
                if again and before == text
                else revert(text, *((before, made) if again else (made, before)))
            )
        except UsageError as error:
            raise UsageError(f"{step.summary}: {error}") from error
    _write(store, text, new)
    undone = 0 if again else 1 + max(each.undone for each in steps.values())
    store.put(UNDO, step.replace(undone=undone, made=_packed(made or "")), key)
    return results.Step(id=int(key), summary=step.summary)


def _write(store: Store, old_text: str, text: str) -> None:
    store.replace(LAST_SEEN, {})  # Or our own emptying of the file would pass for a loss.
    store.commit()
    path = store.folder / CORRECTIONS_FILE
    if read(store) != old_text:
        raise UsageError(f"{path}: it was saved just now by another program; try again")
    if text != old_text:
        write_file(path.resolve(), text, durable=True)  # It may be a link, and must stay one.


def _push(store: Store, steps: list[str], step: Step) -> int:
    number = int(steps[-1]) + 1 if steps else 0
    store.put(UNDO, step, f"{number:09}")
    store.delete(UNDO, steps[: 1 - MAX_UNDO])
    return number


def _steps(store: Store, text: str) -> list[str]:
    """Oldest first, without a last step that a killed run never got to write."""
    steps = sorted(store.ids(UNDO))
    if (last := _last(store, steps)) and not last.undone and _unpacked(last.before) == text:
        store.delete(UNDO, [steps.pop()])
    return steps


def _last(store: Store, steps: list[str]) -> Step | None:
    return store.get(UNDO, steps[-1]) if steps else None


def _packed(text: str) -> str:
    return b64encode(zlib.compress(text.encode(), 1)).decode()


def _unpacked(packed: str) -> str:
    return zlib.decompress(b64decode(packed)).decode()
