"""Scans in the database: a record each, with their faces and pictures beside it."""

from collections.abc import Iterable
from typing import Literal

from vidannot.faces.description import Description, PackedFace
from vidannot.scan.records import Scan, ScanResult
from vidannot.store.database import Store
from vidannot.store.places import TrackKey

PictureKind = Literal["keyframes", "faces"]


def save_scan(store: Store, key: str, result: ScanResult) -> None:
    delete_scans(store, [key])
    store.put_record(result.scan, key)
    for track, faces in enumerate(result.faces):
        for rank, face in enumerate(faces):
            row = [key, track, rank, *face]
            store.sql("INSERT INTO faces VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    for kind, jpegs in (("keyframes", result.keyframes), ("faces", result.thumbnails)):
        for number, jpeg in enumerate(jpegs):
            store.sql("INSERT INTO pictures VALUES (?, ?, ?, ?)", [key, kind, number, jpeg])


def load_scan(store: Store, key: str) -> Scan:
    scan = store.get_record(Scan, key)
    assert scan, "an input is registered only once its scans are saved"
    return scan


def load_faces(store: Store, track: TrackKey) -> tuple[Description, ...]:
    """The track's faces that are of any use, best first."""
    rows = store.sql(
        "SELECT quality, embedding, appearance, positions, attributes FROM faces"
        " WHERE scan = ? AND track = ? AND quality > 0 ORDER BY rank",
        track,
    )
    return tuple(PackedFace(*row).unpack() for row in rows.fetchall())


def load_picture(store: Store, scan: str, kind: PictureKind, number: int) -> bytes:
    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = ? AND number = ?"
    return bytes(store.sql(query, [scan, kind, number]).fetchone()[0])


def delete_scans(store: Store, keys: Iterable[str]) -> None:
    for key in keys:
        store.sql("DELETE FROM faces WHERE scan = ?", [key])
        store.sql("DELETE FROM pictures WHERE scan = ?", [key])
        for kind in (Scan.__name__, "video people"):
            store.delete(kind, [key])
