"""Erasing faces from a file's analyses. All that is kept of them is where they were."""

import io
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from vidannot.faces.framing import portrait_square, turned_box
from vidannot.results import Box
from vidannot.scan.analyser import Analysis
from vidannot.scan.analysers.faces import TrackRecord, Tracks
from vidannot.scan.analysers.keyframes import KeyframeTimes
from vidannot.scan.analysers.shots import Structure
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
        return [min(mark.boxes, key=lambda seen: abs(seen.time - time)).box for mark in around]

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
            Tracks(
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
    if keyframes := analyses.get("keyframes"):
        timed = zip(cast(KeyframeTimes, keyframes.record).times, keyframes.pictures, strict=True)
        pictures = [_masked(jpeg, boxes_at(time), HEAD) for time, jpeg in timed]
        erased["keyframes"] = replace(keyframes, pictures=pictures)
    return erased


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
