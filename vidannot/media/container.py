"""Opening a video file safely, and picking out its picture."""

from fractions import Fraction
from pathlib import Path
from warnings import catch_warnings

import av

from vidannot.errors import InputError
from vidannot.limits import MAX_FRAME_PIXELS
from vidannot.media.pyav import ANY_METADATA

# No playlist format is listed, so a file can never make FFmpeg open another.
CONTAINERS = "mov,matroska,avi,mpeg,mpegts,ogg,asf,flv,mxf,dv,rm,h264,hevc,mpegvideo,yuv4mpegpipe"
MAX_FRAME_RATE = 240
MAX_SKIPPED_BYTES = 2**30
"""How far to look for the rest of a broadcast capture after a damaged stretch."""


def open_container(path: Path) -> av.container.InputContainer:
    try:
        if not path.stat().st_size:
            raise InputError("the file is empty")
        # Only MPEG-TS takes `resync_size`, and the format is not known before the file is open.
        with catch_warnings(action="ignore"):
            container: av.container.InputContainer = av.open(
                str(path.absolute()),
                "r",
                container_options={
                    "format_whitelist": CONTAINERS,
                    "protocol_whitelist": "file",
                    "resync_size": str(MAX_SKIPPED_BYTES),
                },
                options={"max_pixels": str(MAX_FRAME_PIXELS)},
                **ANY_METADATA,
            )
        return container
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    except av.FFmpegError as error:
        raise InputError("not a video, or too damaged to open") from error


def main_stream(container: av.container.InputContainer) -> av.VideoStream:
    cover = av.stream.Disposition.attached_pic
    streams = [stream for stream in container.streams.video if not stream.disposition & cover]
    has_audio = container.streams.audio
    if not streams:
        raise InputError("it has sound but no picture" if has_audio else "it holds no video")
    decodable = [stream for stream in streams if stream.codec_context]
    if not decodable:
        raise InputError("its video codec is unknown")
    # A cover that is not flagged as one is a single frame, or at least in a photo's codec.
    stream = max(
        decodable,
        key=lambda s: (
            s.frames != 1,
            s.codec_context.name not in ("mjpeg", "png", "bmp"),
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


def nominal_rate(stream: av.VideoStream) -> Fraction:
    """Recordings from browsers state their clock's rate, such as 1000, or none at all."""
    rates = (stream.guessed_rate, stream.average_rate)
    stated = (Fraction(rate.numerator, rate.denominator) for rate in rates if rate)
    return next((rate for rate in stated if rate <= MAX_FRAME_RATE), Fraction(30))


def source_timecode(container: av.container.InputContainer, stream: av.VideoStream) -> str | None:
    sources = [stream.metadata, container.metadata, *(s.metadata for s in container.streams.data)]
    tags = (tag for metadata in sources for tag in metadata.items())
    return next(
        (text for name, text in tags if name.lower() == "timecode" and text.isascii()), None
    )
