"""Frames that corrections need and the scan did not keep. They are kept once they are read."""

from collections.abc import Mapping
from contextlib import suppress

from vidannot.errors import InputError
from vidannot.scan.erasure import masked_frame
from vidannot.store.analyses import ERASED
from vidannot.store.database import Store
from vidannot.store.records import File

SIDE = 960


def still(store: Store, files: Mapping[str, File], scan: str, time: float) -> bytes | None:
    """A JPEG, without forgotten faces. None if the file is not at its place."""
    file, place = files[scan], files[scan].place(store.folder)
    address = [file.analyses["keyframes"], round(time * 1000)]
    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = 'still' AND number = ?"
    for (kept,) in store.sql(query, address).fetchall():
        return bytes(kept)
    if place and not file.missing:
        from vidannot.media.excerpts import picture_at
        from vidannot.media.pixels import fit, jpeg

        with suppress(InputError):
            frame = jpeg(fit(picture_at(place, time, can_enter=file.can_enter), SIDE))
            frame = masked_frame(frame, time, store.get(ERASED, file.fingerprint) or [])
            if store.is_writable:
                store.sql("REPLACE INTO pictures VALUES (?, 'still', ?, ?)", [*address, frame])
            return frame
    return None
