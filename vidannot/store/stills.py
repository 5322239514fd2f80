"""Frames that corrections need and the scan did not keep. They are kept once they are read."""

from collections.abc import Mapping
from contextlib import suppress

from vidannot.errors import InputError
from vidannot.scan.erasure import masked_frame
from vidannot.store.database import Store
from vidannot.store.erased import ERASED, ERASED_LINES
from vidannot.store.pictures import STILL, picture, put_picture
from vidannot.store.records import File

SIDE = 960


def still(store: Store, files: Mapping[str, File], scan: str, time: float) -> bytes | None:
    """A JPEG, without forgotten faces and names. None if the file is not at its place."""
    file, place = files[scan], files[scan].place(store.folder)
    address = file.analyses["keyframes"], STILL, round(time * 1000)
    if kept := picture(store, *address):
        return kept
    if place and not file.missing:
        from vidannot.media.excerpts import picture_at
        from vidannot.media.pixels import fit, jpeg

        with suppress(InputError):
            frame = jpeg(fit(picture_at(place, time, can_enter=file.can_enter), SIDE))
            faces = store.get(ERASED, file.fingerprint) or []
            frame = masked_frame(
                frame, time, faces, store.get(ERASED_LINES, file.fingerprint) or []
            )
            put_picture(store, *address, frame)
            return frame
    return None
