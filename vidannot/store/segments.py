"""Joining the stored analyses of a video's segments. Pictures and faces stay on the disk."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from vidannot.scan.analyser import Analyser, Part
from vidannot.scan.analysers import ANALYSERS
from vidannot.scan.analysers.shots import Shots, Structure, joined_shots, meet
from vidannot.store.analyses import table_of
from vidannot.store.database import Store, damaged
from vidannot.values import Value

Keys = Mapping[str, str]
"""Of analyses, by analyser."""


def join_segments(store: Store, segments: Sequence[Keys], wanted: Keys) -> bool:
    """Store the wanted analyses of the whole, unless some segments do not meet."""

    structures = [cast(Structure, record) for record in _records(store, Shots, segments)]
    if not meet(structures):
        return False
    _, numbers = joined_shots(structures)
    for analyser in (each for each in ANALYSERS if each.name in wanted):
        name, key = analyser.name, wanted[analyser.name]
        record, sources = analyser.join(map(Part, _records(store, analyser, segments), numbers))
        store.put(table_of(analyser), record, key)
        for number, (part, old) in enumerate(sources):
            move = [key, number, segments[part][name], old]
            store.sql("UPDATE faces SET scan = ?, track = ? WHERE scan = ? AND track = ?", move)
            query = "UPDATE pictures SET scan = ?, number = ? WHERE scan = ? AND number = ?"
            store.sql(f"{query} AND kind = ?", [*move, name])
    return True


def _records(store: Store, analyser: type[Analyser], segments: Sequence[Keys]) -> Iterator[Value]:
    for keys in segments:
        if (record := store.get(table_of(analyser), keys[analyser.name])) is None:
            raise damaged(store.folder, "the scan of a segment is lost")
        yield record
