"""WebVTT subtitles that say who is in each shot."""

from html import escape

from vidannot.exports.clock import hours_minutes_seconds, shot_ticks
from vidannot.exports.text import labels
from vidannot.results import Collection, VideoAnnotations


def video_file(collection: Collection, video: VideoAnnotations) -> str:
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
