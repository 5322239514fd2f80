"""OpenTimelineIO timelines: a clip for each shot, with its people as markers."""

from opentimelineio import core, opentime, schema

from vidannot.exports.timeline import Clip, Media, Timeline, person_timelines, video_timeline
from vidannot.results import Collection, VideoAnnotations


def video_file(collection: Collection, video: VideoAnnotations) -> str:
    return _render(video_timeline(collection, video))


def person_files(collection: Collection, person: str) -> dict[str, str]:
    timelines = person_timelines(collection, person)
    return {f"{stem}.otio": _render(timeline) for stem, timeline in timelines.items()}


def _render(timeline: Timeline) -> str:
    pictures, sounds = [], []
    references = {media: _reference(media) for media in {clip.media for clip in timeline.clips}}
    for clip in timeline.clips:
        span = _range(clip.media, clip.start, clip.end)
        # Resolve looks for media by the clip's name, so that is the file's name.
        source = clip.media.name, references[clip.media], span
        pictures.append(schema.Clip(*source, markers=_markers(clip)))
        sounds.append(schema.Clip(*source) if clip.media.has_audio else schema.Gap("", span))

    tracks = [schema.Track("Shots", pictures, kind=schema.TrackKind.Video)]
    if any(media.has_audio for media in references):
        tracks.append(schema.Track("Sound", sounds, kind=schema.TrackKind.Audio))
    result = schema.Timeline(timeline.title, tracks)
    if timeline.clips:
        rate = float(timeline.clips[0].media.timebase.rate)
        result.global_start_time = opentime.RationalTime(timeline.start, rate)
    return str(core.serialize_json_to_string(result, indent=0))


def _reference(media: Media) -> core.MediaReference:
    available = _range(media, media.start, media.end)
    if media.path is None:
        return schema.MissingReference(media.name, available)
    return schema.ExternalReference(media.path.as_uri(), available)


def _markers(clip: Clip) -> list[schema.Marker]:
    # Kdenlive shows a marker's comment instead of its name.
    return [
        schema.Marker(name, _range(clip.media, start, end), colour, comment=name)
        for name, colour, start, end in clip.markers
    ]


def _range(media: Media, start: int, end: int) -> opentime.TimeRange:
    return opentime.TimeRange(start, end - start, float(media.timebase.rate))
