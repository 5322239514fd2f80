"""Choosing the picture that stands for a shot."""

import cv2

from vidannot.media.pixels import Pixels, fit, grey, jpeg

KEYFRAME_SIDE = 480


class KeyframeChooser:
    """The best of the frames offered: the one that shows most good faces, then the sharpest."""

    def __init__(self) -> None:
        self._time = 0.0
        self._merit = -float("inf")
        self._pixels: Pixels

    def offer(self, time: float, pixels: Pixels, faces: float) -> None:
        """`faces` is the sum of their qualities, each from 0 to 1."""
        if faces + 0.5 > self._merit:  # Or else no sharpness could make up for it.
            small = fit(pixels, KEYFRAME_SIDE)
            detail = cv2.meanStdDev(cv2.Laplacian(grey(small), cv2.CV_16S))[1].item()
            self._consider(time, small, faces + 0.5 * detail / (detail + 20))

    def offer_last_resort(self, time: float, pixels: Pixels) -> None:
        """A frame from a transition, for a shot that may have no other."""
        self._consider(time, fit(pixels, KEYFRAME_SIDE), -1)

    def take(self) -> tuple[float, float, bytes]:
        """The best frame's time, merit and JPEG. The next offer begins another shot."""
        merit, self._merit = self._merit, -float("inf")
        return self._time, merit, jpeg(self._pixels)

    def _consider(self, time: float, pixels: Pixels, merit: float) -> None:
        if merit > self._merit:
            self._time, self._pixels, self._merit = time, pixels, merit
