"""Finding faces with OpenCV's cascades, which need no download."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vidannot.faces.detection import Detection
from vidannot.faces.opencv_build import check_opencv
from vidannot.media.pixels import Pixels, grey, turn

WINDOW = 20
"""The side, in pixels, of the faces that both cascades were trained on."""
STEP = 1.15
"""Between the sizes that are tried."""
SURE_VOTES = 12


class Cascades:
    """Confidence comes from the number of overlapping windows that saw the face.

    The paper's way is frontal faces, with votes counted everywhere. Ours adds profiles, and is
    twice as fast for counting votes only around what a coarse search finds.
    """

    def __init__(self, *, as_published: bool) -> None:
        check_opencv(cascades=True)
        self._as_published = as_published
        self._searches = [(_cascade("frontalface_alt2"), 24, False)]
        if not as_published:
            profile = _cascade("profileface")
            self._searches += [(profile, 44, mirrored) for mirrored in (False, True)]

    def __call__(self, pixels: Pixels) -> list[Detection]:
        plain, found = grey(pixels), []
        for cascade, smallest, mirrored in self._searches:
            view = turn(plain, False, mirrored, False)
            whole = [Region(0, 0, max(view.shape), smallest)]
            for left, top, reach, least in (
                whole if self._as_published else _regions(cascade, view, smallest)
            ):
                around = view[top : top + reach, left : left + reach]
                boxes, votes = cascade.detectMultiScale2(around, STEP, 2, minSize=(least, least))
                for (x, y, side, _), count in zip(boxes, votes, strict=True):
                    x = view.shape[1] - left - x - side if mirrored else left + x
                    box = np.array([x, top + y, side, side], np.float32)
                    found.append(Detection(box, min(1, count / SURE_VOTES)))
        return found


class Region(NamedTuple):
    """A square in which to count votes."""

    left: int
    top: int
    side: int
    smallest_face: int


def _regions(cascade: "cv2.CascadeClassifier", plain: Pixels, smallest: int) -> Iterator[Region]:
    covered: list[tuple[float, float, float]] = []
    for x, y, side in _hits(cascade, plain, smallest):
        if not any(max(abs(x - a), abs(y - b)) < c / 4 and side < 1.35 * c for a, b, c in covered):
            covered.append((x, y, side))
            left, top = (max(0, int(middle - side)) for middle in (x, y))
            yield Region(left, top, int(2 * side), max(smallest, int(side / 1.6)))


def _hits(
    cascade: "cv2.CascadeClassifier", plain: Pixels, smallest: int
) -> Iterator[tuple[float, float, float]]:
    """The centre and side of windows that pass. OpenCV's own pyramid tries four times as many."""
    side = smallest * 1.1
    while side <= min(plain.shape):
        scale = side / WINDOW
        small = cv2.resize(plain, None, None, 1 / scale, 1 / scale)
        boxes = cascade.detectMultiScale(small, 2, 0, maxSize=(WINDOW, WINDOW))
        for x, y, *_ in sorted(map(tuple, boxes)):  # OpenCV's threads give them in any order.
            yield x * scale + side / 2, y * scale + side / 2, side
        side *= STEP


def _cascade(name: str) -> "cv2.CascadeClassifier":
    # From memory, because OpenCV cannot open every path on Windows.
    text = (
        Path(cv2.__file__).with_name("data").joinpath(f"haarcascade_{name}.xml").read_text("utf-8")
    )
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(storage.getFirstTopLevelNode())
    return cascade
