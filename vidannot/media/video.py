"""Decoding a video once, as a stream of frames, and noticing what is missing from it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Self

import av

from vidannot.errors import InputError
from vidannot.limits import MAX_FRAME_PIXELS
from vidannot.media.frame import Display, Frame
from vidannot.media.timing import Clock
from vidannot.results import VideoInfo

# No playlist format is listed, so a file can never make FFmpeg open another.
CONTAINERS = "mov,matroska,avi,mpeg,mpegts,ogg,asf,flv,mxf,dv,rm,h264,hevc,mpegvideo,yuv4mpegpipe"
MAX_SHORTFALL = 0.5
"""Seconds by which a whole file's data may end before its header says."""
MAX_MATROSKA_OVERHEAD = 2048
"""Bytes between two packets. More, with a gap in time, is damage that the demuxer skipped."""


class Video:
    """An open video file. `info` and `damage` describe what `frames` has yielded."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        self._container = _open(path)
        still = av.stream.Disposition.attached_pic
        streams = [s for s in self._container.streams.video if not s.disposition & still]
        try:
            self._stream = _main_stream(streams, has_audio=bool(self._container.streams.audio))
        except InputError:
            self._container.close()
            raise
        self._stream.thread_type = "AUTO"
        self._stream.codec_context.thread_count = threads
        # No other frame is predicted from these, so skipping their deblocking spoils nothing.
        self._stream.codec_context.options = {
            "skip_loop_filter": "noref",
            "max_pixels": str(MAX_FRAME_PIXELS),
        }
        self.frame_rate = Fraction(self._stream.guessed_rate or self._stream.average_rate or 25)
        self.duration = (self._container.duration or 0) / av.time_base
        """Seconds, as the header claims; 0 if it is silent."""
        self._format = self._container.format.name.split(",")[0]
        self._broadcast = self._format in ("mpeg", "mpegts")
        self._origin = (self._container.start_time or 0) / av.time_base
        self._clock = Clock(self._origin, float(1 / self.frame_rate), broadcast=self._broadcast)
        self._first: Frame | None = None
        self._picture_start = self._end = self._data_end = 0.0
        self._faults: list[float] = []
        self._reached_the_end = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def frames(self, start: float = 0, end: float = math.inf) -> Iterator[Frame]:
        """The frames shown from `start` until `end`, in order."""
        number, display = None, None
        for stored, pixel_aspect in self._decode(start):
            # AVI stores no presentation times; FFmpeg's guesses at them are out of order.
            stamp = stored.dts if self._format == "avi" else stored.pts
            time = self._clock.tick(None if stamp is None else self._seconds(stamp))
            if number is None or display is None:
                self._picture_start = self._stream_start() if self._seeks(start) else time
                number = round((time - self._picture_start) * self.frame_rate)
                display = Display.of(stored, pixel_aspect)
            if time >= end:
                break
            if pixel_aspect != display.pixel_aspect:
                display = replace(display, pixel_aspect=pixel_aspect)
            if stored.is_corrupt:
                self._faults.append(time)
            self._end = max(
                self._end, time + (self._seconds(stored.duration) or self._clock.period)
            )
            if time >= start - 1e-6:
                frame = Frame(number, time, stored, display)
                self._first = self._first or frame
                yield frame
            number += 1
        if self._first is None:
            cause = (
                f"no frame lies in the time range from {start:g} s" if start or display else None
            )
            raise InputError(cause or "none of its frames can be decoded")

    @property
    def info(self) -> VideoInfo:
        assert self._first is not None
        tagged = (self._stream, self._container, *self._container.streams.data)
        return VideoInfo(
            width=self._first.size[0],
            height=self._first.size[1],
            duration=round(self._end, 6),
            frame_rate=str(self.frame_rate),
            variable_rate=self._clock.uneven,
            picture_start=round(self._picture_start, 6),
            timecode=next(filter(None, (_tag(s.metadata, "timecode") for s in tagged)), None),
            codec=self._stream.codec_context.codec.canonical_name,
            has_audio=bool(self._container.streams.audio),
        )

    @property
    def damage(self) -> list[str]:
        """Why the frames are not the whole video, if they are not."""
        assert self._first is not None
        notes = []
        promised, found = self._promised_and_found_ends()
        if self._reached_the_end and promised - found > MAX_SHORTFALL:
            notes.append(
                f"The file is cut short: it ends at {self._end:.1f} s of {promised:.1f} s."
            )
        # A capture of a broadcast begins and ends in the middle of a picture.
        margin = 0.5 if self._broadcast else 0
        faults = [t for t in self._faults if self._first.time + margin <= t <= self._end - margin]
        if faults:
            notes.append(f"Some frames are damaged or missing, the first at {faults[0]:.1f} s.")
        return notes

    def _decode(self, start: float) -> Iterator[tuple[av.VideoFrame, float]]:
        """Each decodable frame with its pixel aspect, which broadcasts change as they go."""
        decoder = self._stream.codec_context
        coded_aspect, aspect = decoder.sample_aspect_ratio, self._stream.sample_aspect_ratio
        for packet in self._packets(start):
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                self._faults.append(self._end)
                continue
            if frames and decoder.sample_aspect_ratio != coded_aspect:
                coded_aspect = aspect = decoder.sample_aspect_ratio
            for frame in frames:
                yield frame, float(aspect) if aspect and 0.2 < aspect < 5 else 1.0
        self._reached_the_end = True

    def _packets(self, start: float) -> Iterator["av.Packet[av.VideoStream] | None"]:
        """The picture's packets, then None to flush the decoder."""
        position = None
        try:
            if self._seeks(start):
                self._container.seek(int((start + self._origin) * av.time_base))
            for packet in self._container.demux():
                is_picture = packet.stream_index == self._stream.index
                if packet.pts is not None and packet.time_base:
                    begins = float(packet.pts * packet.time_base) - self._origin
                    ends = begins + float((packet.duration or 0) * packet.time_base)
                    if self._format == "matroska" and packet.pos is not None:
                        skipped = packet.pos - (position or packet.pos) > MAX_MATROSKA_OVERHEAD
                        if skipped and begins > self._data_end + self._clock.period:
                            self._faults.append(min(self._data_end, self._end))
                        position = max(position or 0, packet.pos) + packet.size
                    self._data_end = max(self._data_end, ends)
                    if is_picture and not packet.size:  # Theora's way to repeat a frame.
                        self._end = max(self._end, ends)
                if is_picture and packet.size:
                    if packet.is_corrupt:
                        self._faults.append(self._end)
                    yield packet  # type: ignore[misc]
        except av.FFmpegError:
            self._faults.append(self._end)
        except IndexError:  # PyAV trips over streams that appeared midway, once the file has ended.
            pass
        yield None

    def _promised_and_found_ends(self) -> tuple[float, float]:
        if self._broadcast:  # No header: the duration is FFmpeg's estimate.
            return 0, 0
        if self._format == "avi":
            return self._seconds(self._stream.frames), max(self._end, self._data_end)
        if self._format in ("matroska", "flv", "asf"):  # These count from timestamp zero.
            return self.duration - self._origin, max(self._end, self._data_end)
        if self._format == "mov":
            return self._stream_start() + self._seconds(self._stream.duration), self._end
        return self.duration, max(self._end, self._data_end)

    def _seeks(self, start: float) -> bool:
        """Only these containers have an index that lands on the keyframe before a time."""
        return start > 0 and self._format in ("mov", "matroska")

    def _stream_start(self) -> float:
        return max(0.0, self._seconds(self._stream.start_time) - self._origin)

    def _seconds(self, ticks: int | None) -> float:
        unit = self._stream.time_base
        return ticks * unit.numerator / unit.denominator if ticks and unit else 0.0


def _open(path: Path) -> av.container.InputContainer:
    try:
        if not path.stat().st_size:
            raise InputError("the file is empty")
        return av.open(
            str(path.absolute()),
            container_options={"format_whitelist": CONTAINERS, "protocol_whitelist": "file"},
            options={"max_pixels": str(MAX_FRAME_PIXELS)},
            metadata_errors="replace",
        )
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    except av.FFmpegError as error:
        raise InputError("not a video, or too damaged to open") from error


def _main_stream(streams: list[av.VideoStream], *, has_audio: bool) -> av.VideoStream:
    if not streams:
        raise InputError("it has sound but no picture" if has_audio else "it holds no video")
    decodable = [stream for stream in streams if stream.codec_context]
    if not decodable:
        raise InputError("its video codec is unknown")
    # A cover that is not flagged as one is a stream of a single frame.
    stream = max(decodable, key=lambda s: (s.frames != 1, s.width * s.height))
    if stream.width * stream.height > MAX_FRAME_PIXELS:
        raise InputError(
            f"its {stream.width}x{stream.height} picture is over the limit of "
            f"{MAX_FRAME_PIXELS // 10**6} megapixels"
        )
    return stream


def _tag(metadata: dict[str, str], name: str) -> str | None:
    return metadata.get(name) or metadata.get(name.upper())
