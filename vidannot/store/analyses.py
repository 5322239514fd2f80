"""Analyses in the database: a table for each analyser, with pictures and faces beside it."""

from collections.abc import Iterable
from functools import cache, partial

from vidannot.faces.description import Description, PackedFace
from vidannot.scan.analyser import Analyser, Analysis
from vidannot.scan.analysers import ANALYSERS
from vidannot.scan.observations import Observations, Scan, TrackId
from vidannot.store.database import Store, Table
from vidannot.store.records import Input
from vidannot.values import Value


@cache
def table_of(analyser: type[Analyser]) -> Table[Value]:
    return Table(analyser.name, analyser.Record)


def analysis_keys(store: Store) -> set[str]:
    return set[str]().union(*(store.ids(table_of(analyser)) for analyser in ANALYSERS))


def save_analysis(store: Store, analyser: type[Analyser], key: str, analysis: Analysis) -> None:
    store.put(table_of(analyser), analysis.record, key)
    for track, faces in enumerate(analysis.faces):
        for rank, face in enumerate(faces):
            row = [key, track, rank, *face]
            store.sql("REPLACE INTO faces VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    for number, jpeg in enumerate(analysis.pictures):
        store.sql("REPLACE INTO pictures VALUES (?, ?, ?, ?)", [key, analyser.name, number, jpeg])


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
    for item in inputs:
        for file in item.files:
            records = {name: tables[name][key] for name, key in file.analyses.items()}
            scan = scans.setdefault(file.scan, Scan(file.fingerprint, [], item.settings, records))
            scan.names.append(item.name_of(file))
    return Observations(scans, partial(_faces, store), partial(_picture, store))


def _faces(store: Store, track: TrackId) -> tuple[Description, ...]:
    rows = store.sql(
        "SELECT quality, embedding, appearance, positions, attributes FROM faces"
        " WHERE scan = ? AND track = ? AND quality > 0 ORDER BY rank",
        track,
    )
    return tuple(PackedFace(*row).unpack() for row in rows.fetchall())


def _picture(store: Store, analyser: str, key: str, number: int) -> bytes:
    query = "SELECT jpeg FROM pictures WHERE scan = ? AND kind = ? AND number = ?"
    return bytes(store.sql(query, [key, analyser, number]).fetchone()[0])
