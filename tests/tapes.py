"""Footage whose every frame and sound can be told again after any encoding."""

from fractions import Fraction

import av
import numpy as np

from examples.make_demo import view

SIZE, SAMPLES = (320, 180), 48_000


def numbered(pixels, number):
    for bit in range(10):
        pixels[-16:, 32 * bit : 32 * bit + 32] = 255 * (number >> bit & 1)
    return pixels


def tape(path, names, *, rate=25, codec="mpeg2video", sound="ac3", seconds=2):
    """A shot for each name, with a beep at its sixth frame. Each frame shows its number."""
    with av.open(str(path), "w") as container:
        video = container.add_stream(
            codec, rate, {"g": "12", "b": "2M"}, width=SIZE[0], height=SIZE[1]
        )
        audio = container.add_stream(sound, SAMPLES, layout="stereo") if sound else None
        each = SAMPLES // rate
        for number, name in enumerate(name for name in names for _ in range(seconds * rate)):
            pixels = numbered(view(name, SIZE), number)
            container.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
            if audio:
                wave = np.sin(np.arange(each, dtype=np.float32) / 8) * (
                    number % (seconds * rate) == 5
                )
                frame = av.AudioFrame.from_ndarray(np.array([wave, wave]), "fltp", "stereo")
                frame.sample_rate, frame.pts, frame.time_base = (
                    SAMPLES,
                    number * each,
                    Fraction(1, SAMPLES),
                )
                container.mux(audio.encode(frame))
        for stream in filter(None, (video, audio)):
            container.mux(stream.encode())
    return path


def numbers(path):
    """The time of each frame, and the number that it shows."""
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            row = frame.reformat(*SIZE, "gray").to_ndarray()[-8, 16::32]
            yield frame.time, int((row > 128) @ (1 << np.arange(10)))


def beeps(path):
    """When each begins."""
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=0))
    loud = np.flatnonzero(np.abs(np.hstack([frame.to_ndarray()[0] for frame in frames])) > 0.4)
    return (frames[0].time + loud[np.diff(loud, prepend=-SAMPLES) > SAMPLES / 4] / SAMPLES).tolist()
