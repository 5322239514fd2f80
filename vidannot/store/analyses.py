"""Analyses in the database: a table for each analyser, with pictures and faces beside it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import cast

from vidannot.faces.description import Description, PackedFace
from vidannot.media.fingerprints import Fingerprint
from vidannot.scan.analyser import Analyser, Analysis
from vidannot.scan.analysers import ANALYSERS
from vidannot.scan.analysers.faces import TrackRecord, Tracks
from vidannot.scan.observations import Observations, Scan, TrackId
from vidannot.store.database import Store, Table, damaged
from vidannot.store.erased import ERASED, erased
from vidannot.store.pictures import STILL, WORDS, drop_pictures, picture, pictures, put_picture
from vidannot.store.records import File, Input
from vidannot.values import Value


@cache
def table_of(analyser: type[Analyser]) -> Table[Value]:
    return Table(analyser.name, analyser.Record)


def analysis_keys(store: Store) -> set[str]:
    return set[str]().union(*(store.ids(table_of(analyser)) for analyser in ANALYSERS))


def save_analyses(
    store: Store, content: Fingerprint, keys: Mapping[str, str], analyses: dict[str, Analysis]
) -> None:
    """Keep those that `keys` names. Forgotten faces and names never reach the disk again."""
    marks = [mark for name in content.names for mark in store.get(ERASED, name) or []]
    if marks and "faces" in analyses:
        marks = list({mark.model_dump_json(): mark for mark in marks}.values())
        store.put(ERASED, marks, content.content)
    _save(store, keys, erased(store, content.content, analyses, marks))


def erase_stored(store: Store, file: File, marks: list[TrackRecord]) -> None:
    """Erase faces, and any forgotten name, from the analyses of a file that are already stored."""
    analyses = {}
    for analyser in (each for each in ANALYSERS if each.name in file.analyses):
        key = file.analyses[analyser.name]
        record = store.get(table_of(analyser), key) or Value()
        analyses[analyser.name] = Analysis(record, pictures(store, key, analyser.name))
    analyses = erased(store, file.fingerprint, analyses, marks)
    _save(store, file.analyses, analyses)
    drop_pictures(store, file.analyses["keyframes"], STILL)
    drop_pictures(store, file.analyses.get("views", ""), WORDS)
    for number, track in enumerate(cast(Tracks, analyses["faces"].record).tracks):
        if track.erased:
            store.sql("DELETE FROM faces WHERE scan = ? AND track = ?", [file.scan, number])


def _save(store: Store, keys: Mapping[str, str], analyses: Mapping[str, Analysis]) -> None:
    for analyser in (each for each in ANALYSERS if each.name in keys):
        key, analysis = keys[analyser.name], analyses[analyser.name]
        store.put(table_of(analyser), analysis.record, key)
        for track, faces in enumerate(analysis.faces):
            for rank, face in enumerate(faces):
                row = [key, track, rank, *face]
                store.sql("REPLACE INTO faces VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        for number, jpeg in enumerate(analysis.pictures):
            put_picture(store, key, analyser.name, number, jpeg)


def delete_analyses(store: Store, keys: Iterable[str]) -> None:
    for key in keys:
        store.sql("DELETE FROM faces WHERE scan = ?", [key])
        store.sql("DELETE FROM pictures WHERE scan = ?", [key])
        for analyser in ANALYSERS:
            store.delete(table_of(analyser), [key])


def load_observations(store: Store, inputs: list[Input]) -> Observations:
    keys = {key for item in inputs for key in item.analyses}
    tables = {analyser.name: store.rows(table_of(analyser), keys) for analyser in ANALYSERS}
    scans: dict[str, Scan] = {}
    files = {file.scan: file for item in inputs for file in item.files}

    def jpeg(analyser: str, scan: str, number: int) -> bytes:
        data = picture(store, files[scan].analyses[analyser], analyser, number)
        if not (data and data.startswith(b"\xff\xd8")):
            raise damaged(store.folder, "a picture is damaged")
        return data

    for item in inputs:
        for file in item.files:
            if not all(key in tables[name] for name, key in file.analyses.items()):
                raise damaged(store.folder, f"the scan of {item.name_of(file)} is lost")
            records = {name: tables[name][key] for name, key in file.analyses.items()}
            scan = Scan(file.fingerprint, file.former, [], file.settings or item.settings, records)
            scans.setdefault(file.scan, scan).names.append(item.name_of(file))
    return Observations(
        scans,
        partial(_faces, store),
        partial(jpeg, "keyframes"),
        lambda track: jpeg("faces", *track),
        partial(jpeg, "text"),
    )


def _faces(store: Store, track: TrackId) -> tuple[Description, ...]:
    query = (
        "SELECT quality, embedding, appearance, positions, attributes FROM faces"
        " WHERE scan = ? AND track = ? ORDER BY rank"
    )
    rows = store.sql(query, track).fetchall()
    with suppress(ValueError, TypeError):
        if rows:
            return tuple(PackedFace(*row).unpack() for row in rows if row[0] > 0)
    raise damaged(store.folder, f"the face {track.id} is damaged")
