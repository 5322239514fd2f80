"""CMX 3600 edit decision lists.

Written here because OpenTimelineIO's adapter puts names in capitals, leaves out the sound and
the FCM line, and labels all 29.97 fps video as drop-frame.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from vidannot.publish.exports import for_each_video
from vidannot.publish.exports.timeline import Clip, Timeline, person_timelines, video_timeline
from vidannot.publish.manifest import Output
from vidannot.results import Collection, VideoAnnotations
from vidannot.results.timecode import Timebase

BY_PERSON = True


def export(collection: Collection, person: str | None) -> Iterable[Output]:
    if person is None:
        return for_each_video(collection, "edl", _video_file)
    return _person_files(collection, person)


def _video_file(collection: Collection, video: VideoAnnotations) -> str:
    return _render(video_timeline(collection, video), Timebase.of(video.video))


def _person_files(collection: Collection, person: str) -> Iterator[Output]:
    """A list has one timebase, so videos that differ in theirs go in separate files."""
    for stem, timeline in person_timelines(collection, person).items():
        groups = defaultdict(list)
        for clip in timeline.clips:
            groups[_timebase_name(clip.media.timebase)].append(clip)
        for group, clips in groups.items():
            name = f"{stem}-{group}.edl" if len(groups) > 1 else f"{stem}.edl"
            text = _render(timeline._replace(clips=clips), clips[0].media.timebase)
            yield Output.of(f"exports/{name}", text)


def _timebase_name(timebase: Timebase) -> str:
    return f"{float(timebase.rate):.5g}fps{'-drop' if timebase.drop_frame else ''}"


def _render(timeline: Timeline, timebase: Timebase) -> str:
    mode = "DROP FRAME" if timebase.drop_frame else "NON-DROP FRAME"
    lines = [f"TITLE: {timeline.title[:70]}", f"FCM: {mode}", ""]
    position = timeline.start
    for number, clip in enumerate(timeline.clips, 1):
        lines += _event(number, clip, position, timebase)
        position += clip.end - clip.start
    return "\r\n".join(lines)


def _event(number: int, clip: Clip, position: int, timebase: Timebase) -> list[str]:
    shift = position - clip.start
    points = map(timebase.timecode, (clip.start, clip.end, position, clip.end + shift))
    channels = "AA/V" if clip.media.has_audio else "V"
    return [
        # AX is the reel of a source that is found by its clip name.
        f"{number:03}  AX       {channels:5} C        {' '.join(points)}",
        f"* FROM CLIP NAME: {clip.media.name}",
        *(
            f"* LOC: {timebase.timecode(marker.start + shift)} {marker.colour:7} {marker.name}"
            for marker in clip.markers
        ),
        "",
    ]
