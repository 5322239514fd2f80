"""Erasing faces and names from a file's analyses. All that is kept is where the faces were."""

import io
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import cast

from vidannot.faces.framing import portrait_square, turned_box
from vidannot.results import Box
from vidannot.scan.analyser import Analysis
from vidannot.scan.analysers.faces import TrackRecord, Tracks
from vidannot.scan.analysers.keyframes import KeyframeTimes
from vidannot.scan.analysers.shots import Structure
from vidannot.scan.analysers.text import Lines, crop_box
from vidannot.scan.analysers.views import ViewTimes
from vidannot.scan.locations import TrackIndex

HEAD = 1.5
"""A mask is this much wider and taller than its face."""


def erase(analyses: dict[str, Analysis], marks: list[TrackRecord]) -> dict[str, Analysis]:
    """Without the tracks that lie where `marks` do, and with those masked in every picture."""
    structure = cast(Structure, analyses["shots"].record)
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
        info, best = structure.video or structure.photo, track.boxes[track.best]
        assert info
        size = (info.height, info.width) if track.turns % 2 else (info.width, info.height)
        own = turned_box(best.box, track.turns)
        x, y, width, height = (value * size[n % 2] for n, value in enumerate(own))
        square = portrait_square((x + width / 2, y + height / 2), math.sqrt(width * height), size)
        side = max(1, square[2])
        beside = [
            (
                (x * size[0] - square[0]) / side,
                (y * size[1] - square[1]) / side,
                w * size[0] / side,
                h * size[1] / side,
            )
            for x, y, w, h in (turned_box(box, track.turns) for box in boxes_at(best.time))
        ]
        return _masked(jpeg, beside, 1)

    erased = analyses | {
        "faces": Analysis(
            faces.record.replace(
                tracks=[
                    t.replace(quality=0, erased=True) if n in gone else t
                    for n, t in enumerate(tracks)
                ]
            ),
            [
                b"" if n in gone else thumbnail(tracks[n], jpeg)
                for n, jpeg in enumerate(faces.pictures)
            ],
            [() if n in gone else views for n, views in enumerate(faces.faces)],
        )
    }
    if views := analyses.get("views"):
        from vidannot.shots.views import without

        info, times = structure.video or structure.photo, cast(ViewTimes, views.record).times
        assert info
        rest = [
            without(view, boxes_at(time), (info.width, info.height))
            for time, view in zip(times, views.pictures, strict=True)
        ]
        erased["views"] = replace(views, pictures=rest)
    return _with_masked_keyframes(erased, boxes_at, HEAD)


def erase_text(
    analyses: dict[str, Analysis], marks: list[TrackRecord], holds_name: Callable[[str], bool]
) -> dict[str, Analysis]:
    """Without the lines that hold a name. They and the faces are masked in the other crops."""
    text = analyses["text"]
    record, crops = cast(Lines, text.record), list(text.pictures)
    gone = [line for line in record.lines if holds_name(line.text)]
    kept = []

    def boxes_during(start: float, end: float) -> list[Box]:
        return [line.box for line in gone if line.start <= end and start <= line.end]

    for line in record.lines:
        if (caption := line.caption) and line in gone:
            crops[caption.picture] = b""
        elif caption:
            shown = (mark for mark in marks if mark.start <= line.end and line.start <= mark.end)
            boxes = boxes_during(line.start, line.end) + [s.box for m in shown for s in m.boxes]
            left, top, across, down = crop_box(line.box)
            inside = [
                ((x - left) / across, (y - top) / down, w / across, h / down)
                for x, y, w, h in boxes
            ]
            crops[caption.picture] = _masked(crops[caption.picture], inside, 1)
            if caption.role and holds_name(caption.role):
                line = line.replace(caption=caption.replace(role=None))
        kept += [line] * (line not in gone)
    erased = analyses | {
        "text": Analysis(Lines(lines=kept, erased=record.erased + len(gone)), crops)
    }
    return _with_masked_keyframes(erased, lambda time: boxes_during(time, time), 1)


def masked_frame(jpeg: bytes, time: float, marks: list[TrackRecord]) -> bytes:
    near = (mark for mark in marks if mark.start - 1 <= time <= mark.end + 1)
    return _masked(jpeg, [mark.box_at(time) for mark in near], HEAD)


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

    grown = [
        (
            x + w * (1 - growth) / 2,
            y + h * (1 - growth) / 2,
            x + w * (1 + growth) / 2,
            y + h * (1 + growth) / 2,
        )
        for x, y, w, h in boxes
    ]
    inside = [box for box in grown if max(box[:2]) < 1 and min(box[2:]) > 0]
    if not inside or not jpeg:
        return jpeg
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
        for box in inside:
            left, top, right, bottom = (round(v * image.size[n % 2]) for n, v in enumerate(box))
            image.paste("grey", (left, top, right + 1, bottom + 1))
        image.save(masked := io.BytesIO(), "JPEG", quality=85)
    return masked.getvalue()
