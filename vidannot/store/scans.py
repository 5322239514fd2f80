"""Scans in the database: a record each, with their faces and pictures beside it."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from vidannot.faces.description import Description
from vidannot.kernels import Pointset
from vidannot.scan.records import Scan, ScanResult
from vidannot.store.database import Store
from vidannot.store.places import TrackKey

PictureKind = Literal["keyframes", "faces"]

# Attributes lie between 0 and 1, and a byte each changes a kernel value by under 0.1%.
_ATTRIBUTE_VALUES = (np.arange(256) / 255).astype(np.float16)


def save_scan(store: Store, key: str, result: ScanResult) -> None:
    delete_scans(store, [key])
    store.put_record(result.scan, key)
    for track, faces in enumerate(result.faces):
        for rank, face in enumerate(faces):
            arrays = (
                face.embedding.astype("<f2"),
                face.appearance.astype("<f2"),
                face.pointset.positions.astype("<f4"),
                np.round(face.pointset.attributes * 255).astype(np.uint8),
            )
            row = [key, track, rank, face.quality, *(array.tobytes() for array in arrays)]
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
    return tuple(_description(*row) for row in rows.fetchall())


def load_picture(store: Store, scan: str, kind: PictureKind, number: int) -> bytes:
    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = ? AND number = ?"
    return bytes(store.sql(query, [scan, kind, number]).fetchone()[0])


def delete_scans(store: Store, keys: Iterable[str]) -> None:
    for key in keys:
        store.sql("DELETE FROM faces WHERE scan = ?", [key])
        store.sql("DELETE FROM pictures WHERE scan = ?", [key])
        for kind in (Scan.__name__, "video people"):
            store.delete(kind, [key])


def _description(
    quality: float, embedding: bytes, appearance: bytes, positions: bytes, attributes: bytes
) -> Description:
    places = np.frombuffer(positions, "<f4").reshape(-1, 2)
    values = _ATTRIBUTE_VALUES.take(np.frombuffer(attributes, np.uint8)).reshape(len(places), -1)
    vectors = (np.frombuffer(data, "<f2").astype(np.float32) for data in (embedding, appearance))
    return Description(Pointset(places, values), next(vectors), next(vectors), quality)
