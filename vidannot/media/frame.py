"""One decoded frame, and its views: cheap small ones, and the picture that a player shows."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from vidannot.media.colour import to_bgr
from vidannot.media.hdr import HDR_TRANSFERS, tone_map
from vidannot.media.pixels import Pixels, shrink, turn
from vidannot.media.pyav import ONE_THREAD

MAX_PICTURE_SIDE = 1920
"""Larger frames are scaled down as they are converted; faces gain nothing from more."""


@dataclass(frozen=True)
class Display:
    """How stored pixels become upright, square ones."""

    pixel_aspect: float
    transfer: int
    """FFmpeg's number for the transfer function."""
    transpose: bool
    flip_x: bool
    flip_y: bool

    @classmethod
    def of(cls, frame: av.VideoFrame, pixel_aspect: float, transfer: int) -> "Display":
        # The matrix, unlike `frame.rotation`, tells a mirror image from a half turn.
        matrix = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(bytes(matrix), "i")[:5]
        if abs(b) > abs(a):
            return cls(pixel_aspect, transfer, True, bool(c < 0), bool(b < 0))
        return cls(pixel_aspect, transfer, False, bool(a < 0), bool(d < 0))


@dataclass(frozen=True, eq=False)
class Frame:
    number: int
    time: float
    """Seconds, as a player shows them."""
    stored: av.VideoFrame
    display: Display

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the upright picture, in square pixels."""
        width, height = round(self.stored.width * self.display.pixel_aspect), self.stored.height
        return (height, width) if self.display.transpose else (width, height)

    def miniature(self, size: tuple[int, int]) -> Pixels:
        """The Y, U and V planes as stored, squeezed to `size`: shape (3, height, width)."""
        width, height = size
        stored, bits = self._planes((4 * width, 4 * height))
        planes = np.empty((3, height, width), stored[0].dtype)
        for index, (target, values) in enumerate(zip(planes, stored, strict=True)):
            # The mean of 16 spaced pixels, or 4 for colour, costs a tenth of the mean of all.
            if index == 0:
                values = cv2.resize(values, (4 * width, 4 * height), None, 0, 0, cv2.INTER_NEAREST)
                values = cv2.resize(values, (2 * width, 2 * height))
            cv2.resize(values, size, target)
        return np.asarray(planes if bits == 8 else planes >> (bits - 8), np.uint8)

    def luma(self, side: int) -> Pixels:
        """Upright grey with square pixels, scaled to a long side of `side`. It is cheap."""
        display, scale = self.display, side / max(self.size)
        width, height = (max(1, round(length * scale)) for length in self.size)
        size = (height, width) if display.transpose else (width, height)
        [values, *_], bits = self._planes(size)
        values = shrink(values[::2] if self.stored.interlaced_frame else values, size)
        values = np.asarray(values if bits == 8 else values >> (bits - 8), np.uint8)
        return turn(values, display.transpose, display.flip_x, display.flip_y)

    def _planes(self, size: tuple[int, int]) -> tuple[list[Any], int]:
        """Y, U and V, and their bit depth. A frame that needs converting is scaled to `size`."""
        frame, bits = self.stored, _planar_yuv_bits(self.stored.format.name)
        if bits is None:
            frame, bits = frame.reformat(*size, "yuv420p", **ONE_THREAD), 8
        kind, planes = np.dtype(np.uint8 if bits == 8 else np.uint16), []
        for plane in frame.planes[:3]:
            length = plane.height * plane.line_size // kind.itemsize
            rows = np.frombuffer(plane, kind, length)  # type: ignore[call-overload]
            planes.append(rows.reshape(plane.height, -1)[:, : plane.width])
        return planes, bits

    def picture(self, converter: VideoReformatter, side: int = MAX_PICTURE_SIDE) -> Pixels:
        """Upright BGR with square pixels. Reusing one converter saves its set-up."""
        frame, display = self.stored, self.display
        scale = min(1, side / max(frame.width, frame.height))
        width, height = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
        pixels = to_bgr(
            frame, (width, frame.height if frame.interlaced_frame else height), converter
        )
        if frame.interlaced_frame:
            pixels = pixels[::2]  # One field shows one instant, so it has no combing.
        size = (max(1, round(width * display.pixel_aspect)), height)
        if pixels.shape[1::-1] != size:
            pixels = shrink(pixels, size)
        if display.transfer in HDR_TRANSFERS:
            pixels = tone_map(pixels, display.transfer)
        return turn(pixels, display.transpose, display.flip_x, display.flip_y)


@cache
def _planar_yuv_bits(name: str) -> int | None:
    """The bit depth of a format whose planes can be read as they are."""
    layout = av.VideoFormat(name)
    readable = name.startswith("yuv") and layout.is_planar and not layout.is_big_endian
    return layout.components[0].bits if readable else None
