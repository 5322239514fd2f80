"""Erasing faces and names from a file's analyses. All that is kept is where the faces were."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import cast

from vidannot.faces.framing import in_pixels, square_around, turned_box, within
from vidannot.results import Box, TextLine
from vidannot.scan.analyser import Analysis
from vidannot.scan.analysers.faces import TrackRecord, Tracks
from vidannot.scan.analysers.keyframes import KeyframeTimes
from vidannot.scan.analysers.shots import Structure
from vidannot.scan.analysers.text import Lines, crop_box
from vidannot.scan.analysers.views import ViewTimes
from vidannot.scan.locations import TrackIndex

HEAD = 1.5
"""A mask is this much wider and taller than its face."""
FADE = 0.5
"""Seconds."""


def erase(analyses: dict[str, Analysis], marks: list[TrackRecord]) -> dict[str, Analysis]:
    """Without the tracks that lie where `marks` do, and with those masked in every picture."""
    structure = cast(Structure, analyses["shots"].record)
    info = structure.video or structure.photo
    assert info
    size = info.width, info.height
    faces, tracks = analyses["faces"], cast(Tracks, analyses["faces"].record).tracks
    if shots := structure.shots:  # A segment or a time range shows only some of them.
        marks = [m for m in marks if m.start <= shots[-1].end and m.end >= shots[0].start]
    index = TrackIndex(tracks, structure.shots)
    found = (index.nearest(seen.time, seen.box) for mark in marks for seen in mark.boxes)
    gone = {number for _, number in filter(None, found)}
    in_shot: dict[int, list[TrackRecord]] = {}
    for mark in (*marks, *(tracks[number] for number in gone)):
        for shot in {index.shot_at(seen.time) for seen in mark.boxes}:
            in_shot.setdefault(shot, []).append(mark)

    def boxes_at(time: float) -> list[Box]:
        """A face may have been missed at that moment, so each one's nearest sighting counts."""
        around = in_shot.get(index.shot_at(time), [])
        return [mark.box_at(time) for mark in around]

    def thumbnail(track: TrackRecord, jpeg: bytes) -> bytes:
        best, upright = track.boxes[track.best], size[::-1] if track.turns % 2 else size
        left, top, side = square_around(turned_box(best.box, track.turns), upright)
        others = (in_pixels(turned_box(box, track.turns), upright) for box in boxes_at(best.time))
        square = left, top, max(1, side), max(1, side)
        return _masked(jpeg, [within(box, square) for box in others], 1)

    kept = [t.replace(quality=0, erased=True) if n in gone else t for n, t in enumerate(tracks)]
    crops = [b"" if n in gone else thumbnail(tracks[n], c) for n, c in enumerate(faces.pictures)]
    described = [() if n in gone else own for n, own in enumerate(faces.faces)]
    erased = analyses | {"faces": Analysis(faces.record.replace(tracks=kept), crops, described)}
    if views := analyses.get("views"):
        from vidannot.shots.views import without

        timed = zip(cast(ViewTimes, views.record).times, views.pictures, strict=True)
        rest = [without(view, boxes_at(time), size) for time, view in timed]
        erased["views"] = replace(views, pictures=rest)
    return _with_masked_keyframes(erased, boxes_at, HEAD)


def erase_text(
    analyses: dict[str, Analysis], marks: list[TrackRecord], holds_name: Callable[[str], bool]
) -> tuple[dict[str, Analysis], list[TextLine]]:
    """Without the lines that hold a name, which are masked in the other crops, as the faces are.

    Also gives where they were, for `mask_lines`.
    """
    text = analyses["text"]
    record, crops = cast(Lines, text.record), list(text.pictures)
    gone = [line for line in record.lines if holds_name(line.text)]
    kept = []

    for line in record.lines:
        if (caption := line.caption) and line in gone:
            crops[caption.picture] = b""
        elif caption:
            shown = (mark for mark in marks if mark.start <= line.end and line.start <= mark.end)
            boxes = _boxes_during(gone, line.start, line.end) + [
                s.box for m in shown for s in m.boxes
            ]
            inside = [within(box, crop_box(line.box)) for box in boxes]
            crops[caption.picture] = _masked(crops[caption.picture], inside, 1)
            if caption.role and holds_name(caption.role):
                line = line.replace(caption=caption.replace(role=None))
        if line not in gone:
            kept.append(line)
    rest = Analysis(Lines(lines=kept, erased=record.erased + len(gone)), crops)
    blanks = [TextLine(text="", start=x.start, end=x.end, box=x.box, confidence=0) for x in gone]
    return analyses | {"text": rest}, blanks


def mask_lines(analyses: dict[str, Analysis], lines: list[TextLine]) -> dict[str, Analysis]:
    return _with_masked_keyframes(analyses, lambda time: _boxes_during(lines, time, time), 1)


def masked_frame(
    jpeg: bytes, time: float, faces: list[TrackRecord], lines: list[TextLine]
) -> bytes:
    near = (face for face in faces if face.start - 1 <= time <= face.end + 1)
    jpeg = _masked(jpeg, [face.box_at(time) for face in near], HEAD)
    return _masked(jpeg, _boxes_during(lines, time, time), 1)


def _boxes_during(lines: Sequence[TextLine], start: float, end: float) -> list[Box]:
    """A caption shows for a moment before it can be read, and after."""
    return [line.box for line in lines if line.start - FADE <= end and start <= line.end + FADE]


def _with_masked_keyframes(
    analyses: dict[str, Analysis], boxes_at: Callable[[float], list[Box]], growth: float
) -> dict[str, Analysis]:
    if not (keyframes := analyses.get("keyframes")):
        return analyses
    timed = zip(cast(KeyframeTimes, keyframes.record).times, keyframes.pictures, strict=True)
    pictures = [_masked(jpeg, boxes_at(time), growth) for time, jpeg in timed]
    return analyses | {"keyframes": replace(keyframes, pictures=pictures)}


def _masked(jpeg: bytes, boxes: Iterable[Box], growth: float) -> bytes:
    from PIL import Image

    low, high = (1 - growth) / 2, (1 + growth) / 2
    grown = [(x + w * low, y + h * low, x + w * high, y + h * high) for x, y, w, h in boxes]
    inside = [box for box in grown if max(box[:2]) < 1 and min(box[2:]) > 0]
    if not inside or not jpeg:
        return jpeg
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
        for box in inside:
            left, top, right, bottom = map(round, in_pixels(box, image.size))
            image.paste("grey", (left, top, right + 1, bottom + 1))
        image.save(masked := io.BytesIO(), "JPEG", quality=85)
    return masked.getvalue()
