"""Shots as an editor's clips: what the OTIO and EDL exports have in common.

Frames are counted from timecode 00:00:00:00 at the video's nominal rate, and ends are exclusive.
They follow from times, not from frame numbers, because an editor plays variable-rate video at a
constant rate by repeating and dropping frames.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from vidannot.publish.exports.clock import shot_ticks
from vidannot.publish.exports.text import file_stem, label, labels
from vidannot.results import Collection, Log, VideoAnnotations
from vidannot.results.timecode import Timebase, source_frame
from vidannot.wording import one_line

# The colours that both formats know.
_COLOURS = ("RED", "GREEN", "BLUE", "CYAN", "MAGENTA", "YELLOW")


@dataclass(frozen=True)
class Media:
    name: str
    path: Path | None
    timebase: Timebase
    start: int
    end: int
    has_audio: bool


class Marker(NamedTuple):
    """One person, from their first frame in a shot to their last."""

    name: str
    colour: str
    start: int
    end: int


class Clip(NamedTuple):
    media: Media
    start: int
    end: int
    markers: list[Marker]
    log: Log


class Timeline(NamedTuple):
    title: str
    clips: list[Clip]
    start: int = 0
    """Where the first clip is placed, in its own frames."""


def video_timeline(collection: Collection, video: VideoAnnotations) -> Timeline:
    """Every shot, placed at its source timecode unless that would pass midnight."""
    clips = _clips(collection, video)
    in_place = clips and clips[-1].end < clips[0].media.timebase.day
    return Timeline(one_line(video.title), clips, clips[0].start if in_place else 0)


def person_timelines(collection: Collection, person_id: str) -> dict[str, Timeline]:
    """The person's shots from all videos, by file stem. Empty if they are in none."""
    clips = [
        clip
        for video in collection.videos
        if person_id in labels(video)
        for clip, shot in zip(_clips(collection, video), video.shots, strict=True)
        if person_id in shot.people
    ]
    return {
        file_stem(person): Timeline(label(person), clips)
        for person in collection.people
        if person.id == person_id and clips
    }


def _clips(collection: Collection, video: VideoAnnotations) -> list[Clip]:
    timebase = Timebase.of(video.video)
    rate, zero = float(timebase.rate), video.video.picture_start
    first = timebase.frame(video.video.timecode)
    spans = [(first + start, first + end) for start, end in shot_ticks(video.shots, rate, zero)]

    path = collection.locations.get(video.id)
    name = one_line((path or PurePosixPath(video.source)).name)
    last = max((end for _, end in spans), default=first)
    media = Media(name, path and path.absolute(), timebase, first, last, video.video.has_audio)

    seen: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for track in video.tracks:
        if track.person:
            frames = (source_frame(video.video, time) for time in (track.start, track.end))
            seen[track.shot][track.person] += frames
    names = labels(video)
    return [
        Clip(media, start, end, _markers(seen[index], names, start, end), video.shots[index])
        for index, (start, end) in enumerate(spans)
    ]


def _markers(
    seen: dict[str, list[int]], names: dict[str, str], start: int, end: int
) -> list[Marker]:
    """Editors keep one marker a frame, so people who enter together are set a frame apart."""
    markers = []
    free = start
    for index, person in enumerate(sorted(seen, key=lambda person: min(seen[person]))):
        leaves_room = end - len(seen) + index
        first = max(start, min(max(free, min(seen[person])), leaves_room))
        last = min(end, max(first + 1, *seen[person]))
        colour = _COLOURS[sum(person.encode()) % len(_COLOURS)]
        markers.append(Marker(names[person], colour, first, last))
        free = first + 1
    return markers
