"""Writing `people.yaml`, with a way back."""

import zlib
from base64 import b64decode, b64encode

from vidannot.errors import UsageError
from vidannot.files import write_file
from vidannot.people.corrections import FILE_NAME, Corrections, read_corrections, render_corrections
from vidannot.store.database import Store
from vidannot.store.fingerprints import digest

MAX_UNDO = 100


def save_corrections(store: Store, old_text: str, corrections: Corrections) -> None:
    text = render_corrections(corrections, old_text)
    if text == old_text:
        return
    steps = _steps(store, old_text)
    step = {
        "before": b64encode(zlib.compress(old_text.encode(), 1)).decode(),
        "after": digest(text),
    }
    store.put("undo", f"{int(steps[-1]) + 1 if steps else 0:09}", step)
    store.delete("undo", steps[: 1 - MAX_UNDO])
    store.commit()
    if read_corrections(store.folder)[0] != old_text:
        raise UsageError(
            f"{store.folder / FILE_NAME}: it was saved just now by another program; try again"
        )
    write_file(store.folder / FILE_NAME, text, durable=True)


def undo(store: Store, text: str) -> None:
    steps = _steps(store, text)
    if not steps:
        raise UsageError("there is nothing to undo")
    step = store.get("undo", steps[-1])
    if step["after"] != digest(text):
        raise UsageError(
            f"{FILE_NAME} was edited by hand since; undoing would lose that, so edit it by hand"
        )
    write_file(store.folder / FILE_NAME, _before(step), durable=True)
    store.delete("undo", steps[-1:])


def _steps(store: Store, text: str) -> list[str]:
    """Oldest first, without a last step that a killed run never got to write."""
    steps = sorted(store.keys("undo"))
    if steps and _before(store.get("undo", steps[-1])) == text:
        store.delete("undo", [steps.pop()])
    return steps


def _before(step: dict[str, str]) -> str:
    return zlib.decompress(b64decode(step["before"])).decode()
