"""OpenTimelineIO timelines: a clip for each shot, with its people as markers.

The format is plain JSON. It is written here because the library has no wheels for new Pythons.
"""

import json
from collections.abc import Iterable
from typing import Any

from vidannot.publish.exports import for_each_video
from vidannot.publish.exports.timeline import (
    Clip,
    Media,
    Timeline,
    person_timelines,
    video_timeline,
)
from vidannot.publish.manifest import Output
from vidannot.results import Collection, Log

Node = dict[str, Any]

BY_PERSON = True


def export(collection: Collection, person: str | None) -> Iterable[Output]:
    if person is None:
        return for_each_video(collection, "otio", lambda *video: _render(video_timeline(*video)))
    timelines = person_timelines(collection, person).items()
    return [Output.of(f"exports/{stem}.otio", _render(timeline)) for stem, timeline in timelines]


def _render(timeline: Timeline) -> str:
    clips = timeline.clips
    pictures = [
        _clip(clip) | {"markers": _markers(clip), "metadata": _metadata(clip)} for clip in clips
    ]
    tracks = [_item("Track.1", "Shots", children=pictures, kind="Video")]
    if any(clip.media.has_audio for clip in clips):
        sounds = [_clip(clip) if clip.media.has_audio else _gap(clip) for clip in clips]
        tracks.append(_item("Track.1", "Sound", children=sounds, kind="Audio"))
    start = _time(clips[0].media, timeline.start) if clips else None
    stack = _item("Stack.1", "tracks", children=tracks)
    return json.dumps(_node("Timeline.1", timeline.title, global_start_time=start, tracks=stack))


def _clip(clip: Clip) -> Node:
    media = clip.media
    extent = {"available_range": _range(media, media.start, media.end)}
    if media.path is None:
        reference = _node("MissingReference.1", media.name, **extent)
    else:
        # Resolve links no `file://` URL. It, Premiere and Kdenlive all take a plain path.
        reference = _node("ExternalReference.1", "", **extent, target_url=media.path.as_posix())
    return _item(
        "Clip.2",
        media.name,  # Resolve looks for media by the clip's name.
        _range(media, clip.start, clip.end),
        media_references={"DEFAULT_MEDIA": reference},
        active_media_reference_key="DEFAULT_MEDIA",
    )


def _metadata(clip: Clip) -> Node:
    fields = clip.log.model_dump(include=set(Log.model_fields), exclude_defaults=True)
    return {"vidannot": fields}


def _gap(clip: Clip) -> Node:
    return _item("Gap.1", "", _range(clip.media, clip.start, clip.end))


def _markers(clip: Clip) -> list[Node]:
    # Kdenlive shows a marker's comment instead of its name.
    return [
        _node("Marker.2", name, color=colour, marked_range=_range(clip.media, *span), comment=name)
        for name, colour, *span in clip.markers
    ]


def _item(schema: str, name: str, span: Node | None = None, **fields: Any) -> Node:
    return _node(schema, name, source_range=span, effects=[], markers=[], enabled=True, **fields)


def _node(schema: str, name: str, **fields: Any) -> Node:
    return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name, **fields}


def _range(media: Media, start: int, end: int) -> Node:
    times = {"duration": _time(media, end - start), "start_time": _time(media, start)}
    return {"OTIO_SCHEMA": "TimeRange.1", **times}


def _time(media: Media, frames: int) -> Node:
    rate = float(media.timebase.rate)
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": rate, "value": float(frames)}
