"""Small playable copies of videos that browsers cannot play, with the same times and with sound."""

import logging
from collections.abc import Callable
from fractions import Fraction

from vidannot.errors import InputError
from vidannot.progress import bar, follower
from vidannot.publish.report.media import plays_in_browsers, proxy_of
from vidannot.results import Collection, VideoAnnotations

SIDE = 854
OPTIONS = {"preset": "superfast", "crf": "27", "g": "25", "bf": "0"}
"""Keyframes are close, so that stepping back is quick."""

log = logging.getLogger(__name__)


def make_proxy(
    collection: Collection, video: VideoAnnotations, progress: Callable[[float], None]
) -> None:
    from av.video.reformatter import VideoReformatter

    from vidannot.media.video import Video
    from vidannot.media.writing import writing

    if video.id not in collection.locations:
        raise InputError(f"{video.source}: its file is gone")
    info, (start, end) = video.video, (video.shots[0].start, video.shots[-1].end)
    scale = min(1, SIDE / max(info.width, info.height))
    size, rate = (round(info.width * scale), round(info.height * scale)), Fraction(info.frame_rate)
    with (
        writing(
            proxy_of(collection.folder, video.id), size, rate, OPTIONS, has_sound=info.has_audio
        ) as writer,
        Video(
            collection.locations[video.id],
            2,
            listen=lambda sound, time: writer.play(sound, time, end),
        ) as source,
    ):
        converter = VideoReformatter()
        for number, frame in enumerate(source.frames(start, end, progress)):
            pixels = frame.picture(converter, max(size))
            if not number and frame.time:  # Or a browser would count from its first frame.
                writer.show(pixels, 0)
            writer.show(pixels, frame.time)


def make_proxies(collection: Collection, *, show: bool) -> bool:
    """For each video that needs one and lacks it. Returns whether any was made."""
    lacking = [
        video
        for video in collection.videos
        if (file := collection.locations.get(video.id))
        and not (
            plays_in_browsers(video.video, file) or proxy_of(collection.folder, video.id).exists()
        )
    ]
    for video in lacking:
        with bar("Making a playable copy", 1, show=show) as shown:
            try:
                make_proxy(collection, video, follower(shown))
            except InputError as error:
                log.warning(f"{video.source} has no playable copy: {error}")
    return bool(lacking)
