"""ELAN documents: tiers for the shots and their fields, each person and the text on screen."""

import mimetypes
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from pympi import Elan

from vidannot.publish.exports import for_each_video
from vidannot.publish.exports.clock import milliseconds, shot_ticks
from vidannot.publish.exports.text import labels
from vidannot.publish.manifest import Output
from vidannot.results import Collection, TextLine, VideoAnnotations
from vidannot.wording import one_line

_SHOTS, _TEXT = "Shots", "Text on screen"
_ELAN_TYPES = ("video/mp4", "video/mpeg", "video/quicktime")

Span = tuple[int, int]
"""Milliseconds."""

BY_PERSON = False


def export(collection: Collection, person: str | None) -> Iterable[Output]:
    return for_each_video(collection, "eaf", _video_file)


def _video_file(collection: Collection, video: VideoAnnotations) -> str:
    document = Elan.Eaf(author="vidannot")
    document.adocument["DATE"] = "1970-01-01T00:00:00Z"  # Equal results give equal files.
    document.remove_tier("default")
    if media := collection.locations.get(video.id):
        _link(document, media.absolute(), collection.folder / "exports" / "eaf")

    spans = shot_ticks(video.shots, 1000)
    document.add_tier(_SHOTS)
    for number, (start, end) in enumerate(spans, 1):
        document.add_annotation(_SHOTS, start, end, f"Shot {number}")
    for shot, span in zip(video.shots, spans, strict=True):
        for field, value in (each for each in shot.flat().items() if each[1] is not None):
            if (tier := f"Shot {field}") not in document.tiers:
                document.add_tier(tier)
            document.add_annotation(tier, *span, one_line(str(value)))
    _add_text(document, video)
    appearances = _appearances(video)
    for person, name in labels(video).items():
        tier = name
        while tier in document.tiers:
            tier += f" ({person})"
        document.add_tier(tier, part=name)
        for start, end in appearances[person]:
            document.add_annotation(tier, start, end, name)

    # ELAN numbers the user's new annotations from here.
    document.properties = [("lastUsedAnnotationId", document.maxaid)]
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{Elan.to_string(document)}'


def _add_text(document: Elan.Eaf, video: VideoAnnotations) -> None:
    """A tier allows no overlap, so each of its stretches holds all the lines then on screen."""
    if not video.text_read:
        return
    document.add_tier(_TEXT)
    changes: dict[int, list[TextLine]] = defaultdict(list)
    for line in video.text:
        for edge in milliseconds(line):
            changes[edge].append(line)
    shown: set[TextLine] = set()
    for start, end in pairwise(sorted(changes)):
        shown ^= set(changes[start])
        if texts := [one_line(line.text) for line in sorted(shown, key=lambda x: x.box[1::-1])]:
            document.add_annotation(_TEXT, start, end, " / ".join(texts))


def _link(document: Elan.Eaf, media: Path, folder: Path) -> None:
    relative = None
    with suppress(ValueError):  # No relative path leads to another Windows drive.
        relative = one_line(Path(os.path.relpath(media, folder)).as_posix())
    kind = mimetypes.MimeTypes().guess_type(media.name)[0]  # Not the types of this one machine.
    # ELAN takes what follows "file://" as a path, without decoding percent escapes.
    url = one_line(unquote(media.as_uri()))
    document.add_linked_file(url, relative, kind if kind in _ELAN_TYPES else "video/*")


def _appearances(video: VideoAnnotations) -> dict[str | None, list[Span]]:
    """When each person is on screen. Spans that overlap are joined, as a tier requires."""
    spans: dict[str | None, list[Span]] = defaultdict(list)
    for track in sorted(video.tracks, key=lambda track: track.start):
        earlier = spans[track.person]
        start, end = milliseconds(track)
        if earlier and start < earlier[-1][1]:
            start, other_end = earlier.pop()
            end = max(end, other_end)
        earlier.append((start, end))
    return spans
