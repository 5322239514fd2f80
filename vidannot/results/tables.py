"""A collection as tidy tables, for the CSV export and for pandas.

Each yields its column names, then its rows. New columns go last, for programs that count them.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from vidannot.errors import UsageError, needs_extra
from vidannot.results import (
    AlbumAnnotations,
    Annotations,
    Collection,
    Editing,
    Face,
    Log,
    Person,
    TableName,
    VideoAnnotations,
)
from vidannot.results.timecode import timecode_at

if TYPE_CHECKING:
    from pandas import DataFrame

Row = tuple[str | int | float | None, ...]

_PLACE = "shot_id", "title", "date", "timecode_in", "timecode_out"
_LINK = "face", "confidence", "linked_by", "label"
_FIGURES = "person", "name", "seconds", "shots", "photos", "suggested_name", "label"
_SHARES = "share", "confidence"


def _inputs(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "kind", "title", "date", "link", "timecode"),
        *("seconds", "unknown_seconds", "photos", "people", *Editing.model_fields, "complete"),
        *("vidannot_version", "method", "settings", "scanned_with"),
    )
    for item in collection.inputs:
        own: Row
        if isinstance(item, VideoAnnotations):
            own = item.date, item.origin.link if item.origin else None, item.video.timecode
            own += item.seconds, item.unknown_seconds, None, len(item.people)
        else:
            own = *[None] * 5, len(item.photos), len(item.people)
        editing = getattr(item, "editing", None)
        yield (
            *(item.id, item.source, item.kind, item.title, *own),
            *(editing and getattr(editing, key) for key in Editing.model_fields),
            *(int(item.complete), item.vidannot_version, item.method, json.dumps(item.settings)),
            json.dumps([scanner.model_dump() for scanner in item.scanned_with]),
        )


def _shots(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "shot", "start", "end", "duration", "start_frame", "end_frame"),
        *("transition", "people_count", "people", "keyframe", *Log.model_fields, *_PLACE),
    )
    for video in collection.videos:
        labels = {person.id: person.label for person in video.people}
        for number, shot in enumerate(video.shots, 1):
            kind = shot.transition.kind if shot.transition else None
            yield (
                *(video.id, video.source, number, *_span(shot.start, shot.end)),
                *(shot.start_frame, shot.end_frame, kind, len(shot.people)),
                "; ".join([labels[person] for person in shot.people]) or None,
                *(shot.keyframe, *shot.flat().values()),
                *_place(video, shot.shot_id, shot.start, shot.end),
            )


def _appearances(collection: Collection) -> Iterator[Row]:
    yield "input", "source", "shot", "person", "name", "start", "end", "duration", *_LINK, *_PLACE
    for video in collection.videos:
        people = _by_id(video)
        for track in video.tracks:
            person = people.get(track.person)
            yield (
                *(video.id, video.source, track.shot + 1, *_who(person)),
                *(*_span(track.start, track.end), *_link(track, person)),
                *_place(video, track.shot_id, track.start, track.end),
            )


def _screen_time(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", *_FIGURES, *_SHARES),
        *("title", "date", "input_seconds", "unknown_seconds"),
    )
    for item in collection.inputs:
        own: Row = (None,) * 3
        if isinstance(item, VideoAnnotations):
            own = item.date, item.seconds, item.unknown_seconds
        for row in _figures(item.people, [item]):
            yield item.id, item.source, *row, item.title, *own


def _people(collection: Collection) -> Iterator[Row]:
    yield *_FIGURES, *_SHARES
    yield from _figures(collection.people, collection.inputs)


def _pairs(collection: Collection) -> Iterator[Row]:
    """The first four columns are those that Gephi and networkx look for."""
    yield (
        *("source", "target", "weight", "type"),
        *("source_person", "target_person", "seconds", "shots", "photos"),
    )
    later = {person.id: person.label for person in collection.people}
    for person in collection.people:
        label = later.pop(person.id)
        for shared in (each for each in person.appears_with if each.person in later):
            yield (
                *(label, later[shared.person], shared.shots + shared.photos, "Undirected"),
                *(person.id, shared.person, shared.seconds, shared.shots, shared.photos),
            )


def _photo_faces(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "photo", "person", "name", "x", "y", "width", "height"),
        *(*_LINK, "title", "date"),
    )
    for album in collection.albums:
        people = _by_id(album)
        for photo in album.photos:
            for face in photo.faces:
                person = people.get(face.person)
                yield (
                    *(album.id, album.source, photo.path, *_who(person)),
                    *(*face.box, *_link(face, person), album.title, photo.recorded),
                )


def _text(collection: Collection) -> Iterator[Row]:
    """A line is listed once, under the shot in which it appears."""
    yield (
        *("input", "source", "shot", "photo", "text", "start", "end", "duration"),
        *("x", "y", "width", "height", "confidence", "fixed", "shot_id"),
    )
    for video in collection.videos:
        shots = reversed([*enumerate(video.shots, 1)])
        first = {line: (n, shot.shot_id) for n, shot in shots for line in shot.text}
        for line in (*video.text, *video.fixed_text):
            number, shot_id = first.get(line, (None, None))
            yield (
                *(video.id, video.source, number, None, line.text, *_span(line.start, line.end)),
                *(*line.box, line.confidence, int(line not in first), shot_id),
            )
    for album in collection.albums:
        for photo in album.photos:
            for line in photo.text:
                place = album.id, album.source, None, photo.path
                yield *place, line.text, None, None, None, *line.box, line.confidence, 0, None


TABLES: dict[TableName, Callable[[Collection], Iterator[Row]]] = {
    "inputs": _inputs,
    "shots": _shots,
    "appearances": _appearances,
    "screen_time": _screen_time,
    "people": _people,
    "pairs": _pairs,
    "photo_faces": _photo_faces,
    "text": _text,
}


def data_frame(collection: Collection, name: TableName) -> "DataFrame":
    if name not in TABLES:
        raise UsageError(f"there is no table {name!r}; choose from {', '.join(TABLES)}")
    with needs_extra("tables", "A DataFrame"):
        import pandas as pd
    columns, *rows = TABLES[name](collection)
    return pd.DataFrame(rows, columns=list(columns))


def _by_id(item: Annotations) -> dict[str | None, Person]:
    return {person.id: person for person in item.people}


def _figures(
    people: list[Person], inputs: Iterable[VideoAnnotations | AlbumAnnotations]
) -> Iterator[Row]:
    """With their share of these inputs' running time, and their faces' mean confidence."""
    faces: list[Face] = []
    running = 0.0
    for item in inputs:
        if isinstance(item, VideoAnnotations):
            faces += item.tracks
            running += item.seconds
        else:
            faces += [face for photo in item.photos for face in photo.faces]
    confidences: dict[str | None, list[float]] = {}
    for face in faces:
        if face.confidence is not None:
            confidences.setdefault(face.person, []).append(face.confidence)
    for person in people:
        own = confidences.get(person.id)
        yield (
            *(person.id, person.name, person.seconds, person.shots, person.photos),
            *(person.suggested_name, person.label),
            round(person.seconds / running, 4) if running else None,
            round(sum(own) / len(own), 3) if own else None,
        )


def _who(person: Person | None) -> Row:
    return (person.id, person.name) if person else (None, None)


def _link(face: Face, person: Person | None) -> Row:
    return face.id, face.confidence, face.linked_by, person.label if person else None


def _place(video: VideoAnnotations, shot_id: str, *span: float) -> Row:
    return shot_id, video.title, video.date, *(timecode_at(video.video, time) for time in span)


def _span(start: float, end: float) -> Row:
    return round(start, 3), round(end, 3), round(end - start, 3)
