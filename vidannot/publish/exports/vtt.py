"""WebVTT subtitles that say who is in each shot."""

from collections.abc import Iterable
from html import escape

from vidannot.publish.exports import for_each_video
from vidannot.publish.exports.clock import hours_minutes_seconds, shot_ticks
from vidannot.publish.exports.text import labels
from vidannot.publish.manifest import Output
from vidannot.results import Collection, VideoAnnotations

BY_PERSON = False


def export(collection: Collection, person: str | None) -> Iterable[Output]:
    return for_each_video(collection, "vtt", _video_file)


def _video_file(collection: Collection, video: VideoAnnotations) -> str:
    """One cue for each shot that shows someone."""
    # Escaping ">" also defuses "-->", which would start a new cue.
    names = {person: escape(label, quote=False) for person, label in labels(video).items()}
    spans = shot_ticks(video.shots, 1000)
    cues = [
        f"shot-{number}\n{_timestamp(start)} --> {_timestamp(end)}\n"
        f"{' · '.join([names[person] for person in shot.people])}\n"
        for number, (shot, (start, end)) in enumerate(zip(video.shots, spans, strict=True), 1)
        if shot.people
    ]
    return "\n".join(["WEBVTT\n", *cues])


def _timestamp(milliseconds: int) -> str:
    return f"{hours_minutes_seconds(milliseconds // 1000)}.{milliseconds % 1000:03}"
