"""Tidy tables of the whole output folder, for spreadsheets, pandas and R."""

import csv
import io
from collections.abc import Iterable, Iterator

from vidannot.publish.manifest import Output
from vidannot.results import Collection, Editing, Log, Person

Row = tuple[str | int | float | None, ...]

_FORMULA_STARTS = tuple("=+-@＝＋－＠")

BY_PERSON = False


def export(collection: Collection, person: str | None) -> Iterator[Output]:
    has_text = any(each.text_read for each in (*collection.videos, *collection.albums))
    for rows in (
        _videos,
        _shots,
        _appearances,
        _screen_time,
        _people,
        _photo_faces,
        *[_text] * has_text,
    ):
        yield Output.of(f"exports/{rows.__name__[1:]}.csv", _table(rows(collection)))


def _videos(collection: Collection) -> Iterator[Row]:
    yield "input", "source", *Editing.model_fields
    for video in collection.videos:
        if video.editing:
            yield _cell(video.id), _cell(video.source), *dict(video.editing).values()


def _shots(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "shot", "start", "end", "duration", "start_frame", "end_frame"),
        *("transition", "people_count", "people", "keyframe"),
        *Log.model_fields,
    )
    for video in collection.videos:
        names = {person.id: person.label for person in video.people}
        for number, shot in enumerate(video.shots, 1):
            yield (
                _cell(video.id),
                _cell(video.source),
                number,
                *_span(shot.start, shot.end),
                shot.start_frame,
                shot.end_frame,
                shot.transition.kind if shot.transition else None,
                len(shot.people),
                _cell("; ".join([names[person] for person in shot.people])),
                shot.keyframe,
                *(_cell(v) if isinstance(v, str) else v for v in shot.flat().values()),
            )


def _appearances(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "shot", "person", "name", "start", "end", "duration"),
        *("face", "confidence"),
    )
    for video in collection.videos:
        names = {person.id: _cell(person.label) for person in video.people}
        where = _cell(video.id), _cell(video.source)
        for track in video.tracks:
            name = track.person and names[track.person]
            span = _span(track.start, track.end)
            yield (
                *where,
                track.shot + 1,
                track.person,
                name,
                *span,
                _cell(track.id),
                track.confidence,
            )


def _screen_time(collection: Collection) -> Iterator[Row]:
    yield "input", "source", "person", "name", "seconds", "shots", "photos", "suggested_name"
    for annotations in (*collection.videos, *collection.albums):
        where = _cell(annotations.id), _cell(annotations.source)
        for person in annotations.people:
            yield *where, *_figures(person)


def _people(collection: Collection) -> Iterator[Row]:
    yield "person", "name", "seconds", "shots", "photos", "suggested_name"
    yield from map(_figures, collection.people)


def _photo_faces(collection: Collection) -> Iterator[Row]:
    yield (
        *("input", "source", "photo", "person", "name", "x", "y", "width", "height"),
        *("face", "confidence"),
    )
    for album in collection.albums:
        names = {person.id: _cell(person.label) for person in album.people}
        for photo in album.photos:
            where = _cell(album.id), _cell(album.source), _cell(photo.path)
            for face in photo.faces:
                name = face.person and names[face.person]
                yield *where, face.person, name, *face.box, _cell(face.id), face.confidence


def _text(collection: Collection) -> Iterator[Row]:
    """A line is listed once, under the shot in which it appears."""
    yield (
        *("input", "source", "shot", "photo", "text", "start", "end", "duration"),
        *("x", "y", "width", "height", "confidence", "fixed"),
    )
    for video in collection.videos:
        first = {
            line: n for n, shot in reversed([*enumerate(video.shots, 1)]) for line in shot.text
        }
        for line in (*video.text, *video.fixed_text):
            where = _cell(video.id), _cell(video.source), first.get(line), None
            span, is_fixed = _span(line.start, line.end), int(line not in first)
            yield *where, _cell(line.text), *span, *line.box, line.confidence, is_fixed
    for album in collection.albums:
        for photo in album.photos:
            place = _cell(album.id), _cell(album.source), None, _cell(photo.path)
            for line in photo.text:
                yield *place, _cell(line.text), None, None, None, *line.box, line.confidence, 0


def _figures(person: Person) -> Row:
    figures = f"{person.seconds:.3f}", person.shots, person.photos
    return person.id, _cell(person.label), *figures, _cell(person.suggested_name or "")


def _span(start: float, end: float) -> Row:
    return f"{start:.3f}", f"{end:.3f}", f"{end - start:.3f}"


def _cell(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _table(rows: Iterable[Row]) -> str:
    table = io.StringIO()
    table.write("\ufeff")  # Without a byte order mark, Excel reads a legacy code page.
    csv.writer(table).writerows(rows)
    return table.getvalue()
