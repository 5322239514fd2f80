"""Decoding a video once, as a stream of frames, and noticing what is missing from it."""

import math
import zlib
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import av

from vidannot.errors import InputError
from vidannot.media.container import nominal_rate, recorded_day, source_timecode
from vidannot.media.damage import DamageLog
from vidannot.media.frame import Display, Frame
from vidannot.media.parts import parts_of
from vidannot.media.reader import Reader
from vidannot.media.segments import WHOLE, Segment
from vidannot.media.timing import Clock, is_gap
from vidannot.results import VideoInfo

Listener = Callable[[av.AudioFrame, float | None], None]
"""Takes sound with its time, or with None where that is unsure."""
SOUND_APART = 8
"""Seconds. Sound that seems further from the picture is past a splice that the picture is not."""


class Video:
    """An open video file. `info`, `end_frame` and `damage` follow what `frames` has yielded."""

    def __init__(
        self, path: Path, cores: int = 1, segment: Segment = WHOLE, listen: Listener | None = None
    ) -> None:
        self._listen = listen
        self._path, self._cores, self._segment = path, cores, segment
        self._parts = parts_of(path) if segment == WHOLE else []
        self._reader = reader = Reader(path, self._parts[0] if self._parts else None, cores)
        self._format = reader.format
        broadcast = self._format in ("mpeg", "mpegts")
        self.frame_rate = nominal_rate(reader.stream, reader.first_stamps(), broadcast)
        self._codec = reader.stream.codec_context.codec.canonical_name
        self._timecode = source_timecode(reader.container, reader.stream)
        self._recorded = recorded_day(reader.container)
        self._has_audio = bool(reader.container.streams.audio)
        sounds = (each.codec_context for each in reader.container.streams.audio)
        self._audio_codec = next((each.codec.canonical_name for each in sounds if each), None)
        self._duration = (reader.container.duration or 0) / av.time_base
        """Seconds, as the header claims; 0 if it is silent."""
        if self._parts:
            self._duration *= self._parts[-1].end / self._parts[0].end
        self._origin = reader.origin
        self._clock = Clock(self._origin, float(1 / self.frame_rate), broadcast=broadcast)
        self._first: Frame | None = None
        self._times = array("d")
        self._picture_start = self._part_start = self._end = self._data_end = 0.0
        self._log = DamageLog(self._clock.period, broadcast)
        self._reached_the_end = False
        self.end_frame = 0
        self.joints = ["", ""]
        """Checksums of the first frames at the segment's start and at its end."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._reader.close()

    def frames(
        self,
        start: float = 0,
        end: float = math.inf,
        progress: Callable[[float], None] = lambda fraction: None,
    ) -> Iterator[Frame]:
        """The frames shown from `start` until `end`, as far as the segment reads them.

        `progress` also hears of those before.
        """
        start, end = self._segment.entry or start, min(end, self._segment.read_until)
        length = max(1, min(end, self._duration or math.inf) - start)
        number, display = None, None
        for stored, pixel_aspect, transfer in self._decode(start):
            # AVI stores no presentation times; FFmpeg's guesses at them are out of order.
            stamp = stored.dts if self._format == "avi" else stored.pts
            if self._format == "avi" and number is None and not self._segment.entry:
                # The decoder's delay is in its stamps.
                self._clock.restart(self._seconds(stamp) - self._stream_start())
            time = self._clock.tick(
                None if stamp is None else self._seconds(stamp),
                after_damage=self._log.suspects(self._end),
            )
            if number is None or display is None:
                self._picture_start = self._stream_start() if self._seeks(start) else time
                number = round((time - self._picture_start) * self.frame_rate)
                display = Display.of(stored, pixel_aspect, transfer)
            number += self._clock.lost
            if time >= end:
                break
            if (pixel_aspect, transfer) != (display.pixel_aspect, display.transfer):
                display = replace(display, pixel_aspect=pixel_aspect, transfer=transfer)
            if self._first:
                self._log.frame(time, self._end)
            if stored.is_corrupt:
                self._log.fault(time)
            self._end = max(
                self._end, time + (self._seconds(stored.duration) or self._clock.period)
            )
            progress(max(0, time - start) / length)
            if time >= start - 1e-6:
                yield self._noted(Frame(number, time, stored, display))
            else:
                self._log.forget()
            number += 1
        if self._first is None:
            cause = (
                f"no frame lies in the time range from {start:g} s" if start or display else None
            )
            raise InputError(cause or "none of its frames can be decoded")

    @property
    def info(self) -> VideoInfo:
        assert self._first is not None
        # A last frame may be stated to last through a gap.
        ends_in_gap = is_gap([*self._times, self._end], len(self._times) - 1)
        return VideoInfo(
            width=self._first.size[0],
            height=self._first.size[1],
            duration=round(self._times[-1] + self._clock.period if ends_in_gap else self._end, 6),
            frame_rate=str(self.frame_rate),
            variable_rate=self._clock.uneven,
            picture_start=round(self._picture_start, 6),
            timecode=self._timecode,
            codec=self._codec,
            has_audio=self._has_audio,
            audio_codec=self._audio_codec,
            recorded=self._recorded,
        )

    @property
    def damage(self) -> list[str]:
        """Why the frames are not the whole video, if they are not."""
        assert self._first is not None
        shortfall = self._shortfall() if self._reached_the_end else 0
        return self._log.notes(self._times, self._end, shortfall)

    def _noted(self, frame: Frame) -> Frame:
        self._first = self._first or frame
        self.end_frame = frame.number + 1
        for side, edge in enumerate((self._segment.start, self._segment.end)):
            if self._times and self._times[-1] < edge <= frame.time:
                self.joints[side] = f"{frame.time:.4f} {zlib.crc32(frame.miniature((64, 36)).data)}"
        self._times.append(frame.time)
        return frame

    def _decode(self, start: float) -> Iterator[tuple[av.VideoFrame, float, int]]:
        """Each decodable frame with its pixel aspect and transfer, which broadcasts change."""
        yield from self._decode_part(start)
        for part in self._parts[1:]:
            if self._log.broke_off:
                self._log.fault(self._end)
            try:
                following = Reader(self._path, part, self._cores)
            except InputError:
                self._log.skipped_part(self._end)
                continue
            self._reader.close()
            self._reader = following
            self._has_audio |= bool(following.container.streams.audio)
            self._origin, self._part_start = following.origin, self._end
            self._clock.splice(self._end)
            yield from self._decode_part(start)
        self._reached_the_end = True

    def _decode_part(self, start: float) -> Iterator[tuple[av.VideoFrame, float, int]]:
        self._log.unread = max(self._log.unread, self._reader.unread)
        stream, decoder = self._reader.stream, self._reader.stream.codec_context
        coded_aspect, aspect = decoder.sample_aspect_ratio, stream.sample_aspect_ratio
        for packet in self._packets(start):
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                self._log.fault(self._end)
                continue
            if frames and decoder.sample_aspect_ratio != coded_aspect:
                coded_aspect = aspect = decoder.sample_aspect_ratio
            ratio = float(aspect or 1)
            for frame in frames:
                yield frame, ratio if 0.2 < ratio < 5 else 1.0, decoder.color_trc

    def _packets(self, start: float) -> Iterator["av.Packet[Any] | None"]:
        """The picture's packets, then None to flush the decoder."""
        holes = self._reader.holes
        if self._segment.entry:
            self._reader.enter(start + self._origin)
        elif self._seeks(start):
            self._reader.seek(start + self._origin)
        for packet in self._reader.packets:
            self._account_for(packet)
            if self._listen and packet.stream.type == "audio":
                self._hear(packet, self._listen)
            if packet.size and packet.stream_index == self._stream.index:
                while holes and holes[0] < (packet.pos or 0):
                    holes.pop(0)
                    self._log.fault(self._end)
                yield packet
        self._log.broke_off = bool(holes) or self._reader.stopped_early
        yield None

    def _hear(self, packet: "av.Packet[Any]", listen: Listener) -> None:
        """Only the first sound track is decoded."""
        stream = self._reader.container.streams.audio[0]
        if packet.stream_index == stream.index and stream.codec_context:
            with suppress(av.FFmpegError):
                for sound in stream.codec_context.decode(packet):
                    offset = -self._origin if self._format == "avi" else self._clock.offset
                    time = None if sound.time is None else sound.time + offset
                    is_stray = self._first and time and abs(time - self._end) > SOUND_APART
                    listen(sound, None if is_stray and self._log.broadcast else time)

    def _account_for(self, packet: "av.Packet[Any]") -> None:
        is_picture = packet.stream_index == self._stream.index
        if self._format == "matroska" and packet.pos is not None:
            self._log.matroska_packet(self._end, packet.pos, packet.size)
        if is_picture and packet.is_corrupt:
            self._log.suspect(self._end)
        if packet.pts is not None and (unit := packet.time_base):
            end = (packet.pts + (packet.duration or 0)) * float(unit) - self._origin
            self._data_end = max(self._data_end, end)
            if self._log.broadcast and packet.stream.type == "audio":
                self._clock.hear(end + self._origin)
            if is_picture and not packet.size:  # Theora's way to repeat a frame.
                self._end = max(self._end, end)

    def _shortfall(self) -> float:
        """Seconds that the header promises and the file lacks."""
        found = max(self._end, self._data_end)  # Sound may outlast the picture.
        match self._format:
            case "mpeg" | "mpegts" | "dv":  # No header: the duration is FFmpeg's estimate.
                return 0
            case "avi":
                return self._seconds(self._stream.frames) - found
            case "mov":
                # A movie that is all fragments states no frames, and counts from timestamp zero.
                begins = self._stream_start() if self._stream.frames else -self._origin
                return self._part_start + begins + self._seconds(self._stream.duration) - self._end
            case "matroska" | "flv" | "asf":  # These count from timestamp zero.
                return self._duration - self._origin - found
        return self._duration - found

    @property
    def _stream(self) -> av.VideoStream:
        return self._reader.stream

    @property
    def has_index(self) -> bool:
        """Only these containers have one that lands on the keyframe before a time."""
        return self._format in ("mov", "matroska") and len(self._parts) < 2

    def _seeks(self, start: float) -> bool:
        return start > 0 and self.has_index

    def _stream_start(self) -> float:
        return max(0.0, self._seconds(self._stream.start_time) - self._origin)

    def _seconds(self, ticks: int | None) -> float:
        unit = self._stream.time_base
        return ticks * unit.numerator / unit.denominator if ticks and unit else 0.0
