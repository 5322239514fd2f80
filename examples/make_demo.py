"""Make `examples/demo.mp4`. The tests build their clips from the same parts.

    pip install scikit-image matplotlib && python examples/make_demo.py

The portraits are in the public domain: Eileen Collins by NASA, as shipped in scikit-image, and
Grace Hopper by James S. Davis for the US Navy, as shipped in matplotlib. The launch pad is by
SpaceX, also public domain and shipped in scikit-image.
"""

from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

SIZE, RATE = (640, 360), 25
FACE_CENTRES = {"collins": (0.44, 0.25), "hopper": (0.51, 0.38), "rocket": (0.5, 0.5)}
PORTRAIT_WIDTHS = {"collins": 0.8, "hopper": 1.0, "rocket": 1.0}


@cache
def photo(name):
    """As BGR."""
    if name == "hopper":
        from matplotlib.cbook import get_sample_data

        return cv2.imread(get_sample_data("grace_hopper.jpg", asfileobj=False))
    from skimage import data

    return (data.astronaut() if name == "collins" else data.rocket())[..., ::-1].copy()


def view(name, size=SIZE, zoom=1.0):
    """A picture that fills `size`, as nearly centred on the face as it can be."""
    source, target = photo(name), np.array(size)
    extent = np.array(source.shape[1::-1])
    scale = zoom * max(target / extent / (PORTRAIT_WIDTHS[name], 1))
    corner = (extent * FACE_CENTRES[name] * scale - target / 2).clip(0, extent * scale - target)
    matrix = np.array([[scale, 0, -corner[0]], [0, scale, -corner[1]]])
    return cv2.warpAffine(source, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def shot(names, seconds, size=SIZE, rate=RATE, zoom=1.0):
    """Frames of a slow zoom on pictures side by side."""
    panel = (size[0] // len(names), size[1])
    return [
        np.hstack([view(name, panel, zoom + 0.02 * index / rate) for name in names])
        for index in range(round(seconds * rate))
    ]


def dissolve(first, second, frames):
    weights = np.linspace(0, 1, frames + 2)[1:-1]
    blend = zip(first[-frames:], second[:frames], weights, strict=True)
    mixed = [cv2.addWeighted(old, 1 - weight, new, weight, 0) for old, new, weight in blend]
    return first[:-frames] + mixed + second[frames:]


def encode(path, frames, rate=RATE, codec="libx264", pixel_format="yuv420p", options=None):
    with av.open(str(Path(path).absolute()), "w") as container:
        stream = container.add_stream(codec, Fraction(rate), options or {})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        stream.codec_context.pix_fmt = pixel_format
        for pixels in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="bgr24")))
        container.mux(stream.encode())
    return Path(path)


def demo_frames():
    """Six shots: nobody, Collins, Hopper, both, Collins, Hopper."""
    opening = dissolve(shot(["rocket"], 2.4), shot(["collins"], 3.4), 20)
    return [
        *opening,
        *shot(["hopper"], 3),
        *shot(["collins", "hopper"], 3),
        *shot(["collins"], 2, zoom=1.25),
        *shot(["hopper"], 3, zoom=1.1),
    ]


if __name__ == "__main__":
    encode(Path(__file__).with_name("demo.mp4"), demo_frames(), options={"crf": "26"})
