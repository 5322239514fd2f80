"""WebVTT subtitles that say who is in each shot."""

from html import escape

from vidannot.exports.text import labels
from vidannot.results import VideoAnnotations


def render(video: VideoAnnotations) -> str:
    """One cue for each shot that shows someone, with a line for each person."""
    # Escaping ">" also defuses "-->", which would start a new cue.
    names = {id: escape(label, quote=False) for id, label in labels(video.people).items()}
    cues = [
        f"shot-{number}\n{_timestamp(shot.start)} --> {_timestamp(shot.end)}\n"
        + "".join(f"{names[person]}\n" for person in shot.people)
        for number, shot in enumerate(video.shots, 1)
        if shot.people
    ]
    return "\n".join(["WEBVTT\n", *cues])


def _timestamp(time: float) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
