"""Writing video that any player takes: H.264 and AAC in MP4."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from numpy.typing import NDArray

from vidannot.errors import StoreError
from vidannot.files import whole_file
from vidannot.media.colour import BT709
from vidannot.media.pixels import Pixels, shrink
from vidannot.media.pyav import ONE_THREAD

TICKS, SAMPLES = 90_000, 48_000
"""A second."""
DRIFT = 0.02
"""Seconds by which sound may stray from its stated time, before it is padded or cut."""


class Writer:
    def __init__(
        self,
        container: av.container.OutputContainer,
        size: tuple[int, int],
        rate: Fraction,
        options: dict[str, str],
        has_sound: bool,
    ) -> None:
        self._container, self._last_tick, self._samples = container, -1, 0
        self._video = container.add_stream("libx264", rate, options)
        coder = self._video.codec_context
        coder.width, coder.height = (max(2, side // 2 * 2) for side in size)
        coder.pix_fmt, coder.time_base, coder.thread_type = "yuv420p", Fraction(1, TICKS), "AUTO"
        coder.colorspace = coder.color_primaries = coder.color_trc = BT709
        self._audio = container.add_stream("aac", SAMPLES, layout="stereo") if has_sound else None
        self._converter = VideoReformatter()
        self._resamplers: dict[object, av.AudioResampler] = {}

    def show(self, pixels: Pixels, time: float) -> None:
        """A picture of another shape gets black bars."""
        size = np.array([self._video.codec_context.width, self._video.codec_context.height])
        own = np.array(pixels.shape[1::-1])
        inner = (own * (size / own).min()).round().clip(1).astype(int)
        width, height = (size if (size - inner).max() <= 2 else inner).tolist()
        pixels = (
            pixels if (width, height) == pixels.shape[1::-1] else shrink(pixels, (width, height))
        )
        across, down = (size - (width, height)).tolist()
        if across or down:
            bars = (down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)
            pixels = np.pad(pixels, bars)
        frame = self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), "bgr24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            **ONE_THREAD,
        )
        frame.pts = self._last_tick = max(self._last_tick + 1, round(time * TICKS))
        frame.time_base = Fraction(1, TICKS)
        self._container.mux(self._video.encode(frame))

    def play(self, sound: av.AudioFrame, time: float | None, until: float) -> None:
        """Sound that begins at `time`, or else follows on. What is too early or too late is cut."""
        kind = sound.format.name, sound.layout.name, sound.sample_rate
        if kind not in self._resamplers:
            self._resamplers = {kind: av.AudioResampler("fltp", "stereo", SAMPLES)}
        sound.pts = None
        if parts := [part.to_ndarray() for part in self._resamplers[kind].resample(sound)]:
            samples, late = np.hstack(parts), 0
            if time is not None and abs(time - self._samples / SAMPLES) > DRIFT:
                self.be_silent(min(time, until))
                late = max(0, self._samples - round(time * SAMPLES))
            room = max(0, min(until * SAMPLES - self._samples, samples.shape[1]))
            self._add(np.asarray(samples[:, late : late + round(room)], np.float32))

    def be_silent(self, until: float) -> None:
        while self._audio and (lack := round(until * SAMPLES) - self._samples) > 0:
            self._add(np.zeros((2, min(lack, SAMPLES)), np.float32))

    def finish(self) -> None:
        self._container.mux(self._video.encode())
        if self._audio:
            self._container.mux(self._audio.encode())

    def _add(self, samples: NDArray[np.float32]) -> None:
        if self._audio and samples.size:
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
            frame.sample_rate = SAMPLES
            frame.pts = self._samples
            frame.time_base = Fraction(1, SAMPLES)
            self._samples += frame.samples
            self._container.mux(self._audio.encode(frame))


@contextmanager
def writing(
    path: Path, size: tuple[int, int], rate: Fraction, options: dict[str, str], *, has_sound: bool
) -> Iterator[Writer]:
    """The file appears only once it is whole. `options` are those of x264."""
    try:
        with (
            whole_file(path) as partial,
            av.open(str(partial), "w", "mp4", options={"movflags": "+faststart"}) as container,
        ):
            yield (writer := Writer(container, size, rate, options, has_sound))
            writer.finish()
    except av.FFmpegError as error:
        raise StoreError(f"{path}: {error.strerror}") from error
