"""Tidy tables of the whole output folder, for spreadsheets, pandas and R."""

import csv
import io
from collections.abc import Iterable, Iterator

from vidannot.publish.manifest import Output
from vidannot.results import Collection, Person

Row = tuple[str | int | float | None, ...]

_FORMULA_STARTS = tuple("=+-@＝＋－＠")

BY_PERSON = False


def export(collection: Collection, person: str | None) -> Iterator[Output]:
    for rows in (_shots, _appearances, _screen_time, _people, _photo_faces):
        yield Output.of(f"exports/{rows.__name__[1:]}.csv", _table(rows(collection)))


def _shots(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "shot", "start", "end", "duration", "start_frame", "end_frame"),
        *("transition", "people_count", "people", "keyframe"),
    )
    for video in collection.videos:
        names = {person.id: person.label for person in video.people}
        for number, shot in enumerate(video.shots, 1):
            yield (
                _text(video.id),
                _text(video.source),
                number,
                *_span(shot.start, shot.end),
                shot.start_frame,
                shot.end_frame,
                shot.transition.kind if shot.transition else None,
                len(shot.people),
                _text("; ".join([names[person] for person in shot.people])),
                shot.keyframe,
            )


def _appearances(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "shot", "person", "name", "start", "end", "duration"),
        *("face", "confidence"),
    )
    for video in collection.videos:
        names = {person.id: _text(person.label) for person in video.people}
        where = _text(video.id), _text(video.source)
        for track in video.tracks:
            name = track.person and names[track.person]
            span = _span(track.start, track.end)
            yield (
                *where,
                track.shot + 1,
                track.person,
                name,
                *span,
                _text(track.id),
                track.confidence,
            )


def _screen_time(collection: Collection) -> Iterator[Row]:
    yield "input", "source", "person", "name", "seconds", "shots", "photos"
    for annotations in (*collection.videos, *collection.albums):
        where = _text(annotations.id), _text(annotations.source)
        for person in annotations.people:
            yield *where, *_figures(person)


def _people(collection: Collection) -> Iterator[Row]:
    yield "person", "name", "seconds", "shots", "photos"
    yield from map(_figures, collection.people)


def _photo_faces(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "photo", "person", "name", "x", "y", "width", "height"),
        *("face", "confidence"),
    )
    for album in collection.albums:
        names = {person.id: _text(person.label) for person in album.people}
        for photo in album.photos:
            where = _text(album.id), _text(album.source), _text(photo.path)
            for face in photo.faces:
                name = face.person and names[face.person]
                yield *where, face.person, name, *face.box, _text(face.id), face.confidence


def _figures(person: Person) -> Row:
    return person.id, _text(person.label), f"{person.seconds:.3f}", person.shots, person.photos


def _span(start: float, end: float) -> Row:
    return f"{start:.3f}", f"{end:.3f}", f"{end - start:.3f}"


def _text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _table(rows: Iterable[Row]) -> str:
    table = io.StringIO()
    table.write("\ufeff")  # Without a byte order mark, Excel reads a legacy code page.
    csv.writer(table).writerows(rows)
    return table.getvalue()
