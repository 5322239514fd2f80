"""The packets of a video file, or of one part of it, and a decoder for its main picture."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any

import av

from vidannot.limits import MAX_FRAME_PIXELS
from vidannot.media.container import longest, measured_lengths, open_container, picture_streams
from vidannot.media.parts import Part, PartFile

MAX_THREADS = 16
FIRST_FRAMES, MAX_FIRST_BYTES = 48, 2**24
"""How far to read ahead to learn the spacing of frames."""
SEEK_MARGIN = 3
"""Seconds."""
MAX_TRAILER_BYTES = 2**16
"""What may follow the last packet of a file that has no index, or a tenth of it if that is more."""


class Reader:
    def __init__(self, path: Path, part: Part | None, cores: int) -> None:
        with ExitStack() as opened:
            self.container = _open(path, part, opened)
            streams = picture_streams(self.container)
            lengths = {streams[0].index: 0.0}
            if len(streams) > 1:  # Headers often omit a stream's length, or give the file's.
                with ExitStack() as survey:
                    lengths = measured_lengths(_open(path, part, survey))
            self.stream = longest(streams, lengths)
            self.close = opened.pop_all().close
        self.unread = max((lengths[s.index] for s in streams if s is not self.stream), default=0)
        """Seconds of the longest other video stream."""
        self.format = self.container.format.name.split(",")[0]
        self.origin = (self.container.start_time or 0) / av.time_base
        self.holes = [hole.start - part.start for hole in part.holes] if part else []
        self.stopped_early = False
        self.packets = self._demux()
        decoder = self.stream.codec_context
        # AVI stores no presentation times, so it must be read in order if frames are not.
        self.can_enter = len(streams) == 1 and not (self.format == "avi" and decoder.has_b_frames)
        decoder.thread_type = "AUTO"
        # Frame threads spend half their time waiting for one another.
        decoder.thread_count = 1 if cores == 1 else min(2 * cores, MAX_THREADS)
        # Few frames are predicted from B-frames, so skipping their deblocking spoils little.
        decoder.options = {"skip_loop_filter": "bidir", "max_pixels": str(MAX_FRAME_PIXELS)}

    def first_stamps(self) -> list[float]:
        """Those of the first frames, in seconds. Their packets stay in `packets`."""
        stamps: list[float] = []
        ahead, size = [], 0
        for packet in self.packets:
            ahead.append(packet)
            size += packet.size + 1024
            if packet.stream_index == self.stream.index and packet.pts is not None:
                stamps.append(float(packet.pts * (packet.time_base or 0)))
            if len(stamps) >= FIRST_FRAMES or size > MAX_FIRST_BYTES:
                break
        self.packets = chain(ahead, self.packets)
        return stamps

    def seek(self, stamp: float) -> None:
        try:
            self.container.seek(int(stamp * av.time_base))
        except av.FFmpegError:
            return  # Reading from the start gets there too.
        self.stopped_early, self.packets = False, self._demux()

    def enter(self, stamp: float) -> None:
        """Go on from the keyframe with this stamp. Without an index, a seek lands only nearby."""

        def is_before(packet: "av.Packet[Any]") -> bool:
            own = packet.dts if packet.pts is None else packet.pts
            is_key = packet.stream_index == self.stream.index and packet.is_keyframe
            return not is_key or own is None or own * (packet.time_base or 0) < stamp - 1e-5

        self.seek(max(stamp - SEEK_MARGIN, self.origin))
        self.packets = dropwhile(is_before, self.packets)

    def _demux(self) -> Iterator["av.Packet[Any]"]:
        streams, reached = self.container.streams, 0
        # FFmpeg may take a picture that starts late for sound without a rate.
        sounds = [s for s in streams.audio if not s.codec_context or s.codec_context.sample_rate]
        known = {stream.index for stream in (*streams.video, *sounds)}
        try:
            # PyAV trips over streams that appeared midway, once the file has ended.
            with suppress(IndexError):
                for packet in self.container.demux():
                    if packet.stream_index in known:
                        reached = max(reached, (packet.pos or 0) + packet.size)
                    yield packet
        except av.FFmpegError:
            self.stopped_early = True
        if self.format in ("mpeg", "ogg"):  # They have no header that would tell.
            size = self.container.size or 0
            self.stopped_early |= size - reached > max(MAX_TRAILER_BYTES, size / 10)


def _open(path: Path, part: Part | None, stack: ExitStack) -> av.container.InputContainer:
    file = stack.enter_context(PartFile(path, part)) if part else None
    return stack.enter_context(open_container(path, file))
