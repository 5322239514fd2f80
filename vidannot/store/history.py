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
    """The text before an edit, compressed."""
    after: str
    """The digest of the text after it."""

    @property
    def old_text(self) -> str:
        return zlib.decompress(b64decode(self.before)).decode()


UNDO = Table("undo", Step)


def read(store: Store) -> str:
    """No file is no corrections."""
    path = store.folder / CORRECTIONS_FILE
    return read_text(path, MAX_CORRECTIONS_BYTES) if path.exists() else ""


def save(store: Store, old_text: str, text: str) -> None:
    if text == old_text:
        return
    steps, path = _steps(store, old_text), store.folder / CORRECTIONS_FILE
    step = Step(before=b64encode(zlib.compress(old_text.encode(), 1)).decode(), after=digest(text))
    store.put(UNDO, step, f"{int(steps[-1]) + 1 if steps else 0:09}")
    store.delete(UNDO, steps[: 1 - MAX_UNDO])
    store.commit()
    if read(store) != old_text:
        raise UsageError(f"{path}: it was saved just now by another program; try again")
    write_file(path, text, durable=True)


def undo(store: Store, text: str) -> None:
    steps = _steps(store, text)
    if not steps or not (step := store.get(UNDO, steps[-1])):
        raise UsageError("there is nothing to undo")
    if step.after != digest(text):
        raise UsageError(
            f"{CORRECTIONS_FILE} was edited by hand since; undoing would lose that, "
            "so edit it by hand"
        )
    write_file(store.folder / CORRECTIONS_FILE, step.old_text, durable=True)
    store.delete(UNDO, steps[-1:])


def _steps(store: Store, text: str) -> list[str]:
    """Oldest first, without a last step that a killed run never got to write."""
    steps = sorted(store.ids(UNDO))
    if steps and (last := store.get(UNDO, steps[-1])) and last.old_text == text:
        store.delete(UNDO, [steps.pop()])
    return steps
