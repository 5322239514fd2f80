"""Opening a video file safely, and picking out its picture."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import BinaryIO
from warnings import catch_warnings

import av

from vidannot.errors import NO_PICTURE, InputError
from vidannot.limits import MAX_FRAME_PIXELS
from vidannot.media.dates import first_day
from vidannot.media.pyav import ANY_METADATA, TAKES_PROBE_OPTIONS
from vidannot.media.timing import MAX_SLIDE, MOVING_STEP

# No playlist format is listed, so a file can never make FFmpeg open another.
CONTAINERS = (
    "mov,matroska,avi,mpeg,mpegts,ogg,asf,flv,mxf,dv,rm,h264,hevc,m4v,mpegvideo,yuv4mpegpipe"
)
MAX_USUAL_RATE, MAX_FRAME_RATE = 240, 2000
SAME_LENGTH = 0.9
"""Streams at least this share as long as the longest compete by the size of their picture."""
MAX_SKIPPED_BYTES = 2**30
"""How far to look for the rest of a broadcast capture after a damaged stretch."""


def open_container(path: Path, part: BinaryIO | None = None) -> av.container.InputContainer:
    try:
        if not path.stat().st_size:
            raise InputError("the file is empty")
        # Only MPEG-TS takes `resync_size`, and the format is not known before the file is open.
        with catch_warnings(action="ignore"):
            container: av.container.InputContainer = av.open(
                part or str(path.absolute()),
                "r",
                container_options={
                    "format_whitelist": CONTAINERS,
                    "protocol_whitelist": "file",
                    "resync_size": str(MAX_SKIPPED_BYTES),
                },
                options={"max_pixels": str(MAX_FRAME_PIXELS)} if TAKES_PROBE_OPTIONS else {},
                **ANY_METADATA,
            )
        return container
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    except av.FFmpegError as error:
        raise InputError("not a video, or too damaged to open") from error


def picture_streams(container: av.container.InputContainer) -> list[av.VideoStream]:
    cover = av.stream.Disposition.attached_pic
    streams = [stream for stream in container.streams.video if not stream.disposition & cover]
    if not streams and container.streams.audio:
        raise InputError(NO_PICTURE)
    if not streams:
        raise InputError("it holds no video")
    if not any(stream.codec_context for stream in streams):
        raise InputError("its video codec is unknown")
    # A cover that is not flagged as one is a single frame.
    return [stream for stream in streams if stream.frames != 1 and stream.codec_context] or [
        stream for stream in streams if stream.codec_context
    ]


def measured_lengths(container: av.container.InputContainer) -> dict[int, float]:
    """Seconds for each video stream's index. Reads the file to its end, without decoding."""
    lengths = {stream.index: 0.0 for stream in container.streams.video}
    latest: dict[int, float] = {}
    with suppress(av.FFmpegError, IndexError):
        for packet in container.demux(container.streams.video):
            stamp, index = packet.pts if packet.dts is None else packet.dts, packet.stream_index
            if stamp is not None and packet.time_base:
                time = stamp * float(packet.time_base)
                step = time - latest.get(index, time)
                lengths[index] += step if 0 < step <= MAX_SLIDE else 0
                latest[index] = time
    return lengths


def longest(streams: list[av.VideoStream], lengths: Mapping[int, float]) -> av.VideoStream:
    enough = SAME_LENGTH * max(lengths[stream.index] for stream in streams)
    stream = max(
        streams,
        key=lambda s: (
            lengths[s.index] >= enough,
            s.codec_context.name not in ("mjpeg", "png", "bmp"),  # Likely to be previews.
            _pixels(s),
        ),
    )
    if _pixels(stream) > MAX_FRAME_PIXELS:
        decoder = stream.codec_context
        raise InputError(
            f"its {decoder.width}x{decoder.height} picture is over the limit of "
            f"{MAX_FRAME_PIXELS // 10**6} megapixels"
        )
    return stream


def _pixels(stream: av.VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def nominal_rate(
    stream: av.VideoStream, first_stamps: Sequence[float], broadcast: bool
) -> Fraction:
    """The stated rate, unless the stamps of the first frames, in seconds, belie it."""
    steps = [b - a for a, b in pairwise(sorted(set(first_stamps)))]
    step = median_low(steps) if steps else 0
    if broadcast and len(steps) > 1 and step > MOVING_STEP:  # FFmpeg guesses poorly at slides.
        return 1 / Fraction(step).limit_denominator(1000)
    for stated in filter(None, (stream.guessed_rate, stream.average_rate)):
        rate = Fraction(stated.numerator, stated.denominator)
        # Recordings from browsers state their clock's rate, such as 1000, or none at all.
        if rate <= MAX_USUAL_RATE or (rate <= MAX_FRAME_RATE and 0.75 < rate * step < 1.25):
            return rate
    measured = round(len(steps) / sum(steps)) if steps else 0
    return Fraction(min(measured, MAX_FRAME_RATE) if measured > MAX_USUAL_RATE else 30)


def source_timecode(container: av.container.InputContainer, stream: av.VideoStream) -> str | None:
    sources = [stream.metadata, container.metadata, *(s.metadata for s in container.streams.data)]
    tags = (tag for metadata in sources for tag in metadata.items())
    return next(
        (text for name, text in tags if name.lower() == "timecode" and text.isascii()), None
    )


def recorded_day(container: av.container.InputContainer) -> str | None:
    """Apple's tag is in local time, and outlasts trimming."""
    tags = {name.lower(): text for name, text in container.metadata.items()}
    names = "com.apple.quicktime.creationdate", "date_recorded", "date", "creation_time"
    return first_day(*map(tags.get, names))
