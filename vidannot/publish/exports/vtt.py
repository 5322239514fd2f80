"""WebVTT subtitles that say who is in each shot, and others that hold the text on screen."""

from collections.abc import Iterable
from functools import partial
from html import escape

from vidannot.publish.exports import for_each_video
from vidannot.publish.exports.clock import milliseconds, shot_ticks
from vidannot.publish.exports.text import labels
from vidannot.publish.manifest import Output
from vidannot.results import Collection, VideoAnnotations
from vidannot.results.timecode import hours_minutes_seconds
from vidannot.wording import one_line

BY_PERSON = False


def export(collection: Collection, person: str | None) -> Iterable[Output]:
    yield from for_each_video(collection, "vtt", _video_file)
    for video in (video for video in collection.videos if video.text_read):
        yield Output(f"exports/text-vtt/{video.id}.vtt", partial(_text_file, video), (video,))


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


def _text_file(video: VideoAnnotations) -> str:
    """Lines that come and go together share a cue."""
    texts: dict[tuple[int, int], list[str]] = {}
    for line in video.text:
        texts.setdefault(milliseconds(line), []).append(escape(one_line(line.text), quote=False))
    cues = [
        "\n".join([f"{_timestamp(start)} --> {_timestamp(end)}", *lines, ""])
        for (start, end), lines in texts.items()
    ]
    return "\n".join(["WEBVTT\n", *cues])


def _timestamp(ticks: int) -> str:
    return f"{hours_minutes_seconds(ticks // 1000)}.{ticks % 1000:03}"
