"""Finding faces in a picture, and the network that does it best."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.errors import InputError
from vidannot.faces.networks import Networks
from vidannot.limits import MAX_FACES
from vidannot.media.pixels import Pixels, fit


@dataclass(frozen=True, eq=False)
class Detection:
    box: NDArray[np.float32]
    """x, y, width and height, in pixels."""
    confidence: float
    """From 0, barely a face, to 1."""
    landmarks: NDArray[np.float32] | None = None
    """Five points: the eyes, the tip of the nose and the corners of the mouth, left first."""

    @cached_property
    def size(self) -> float:
        return float(np.sqrt(self.box[2] * self.box[3]))

    @cached_property
    def centre(self) -> NDArray[np.float32]:
        return np.asarray(self.box[:2] + self.box[2:] / 2, np.float32)

    @property
    def turn(self) -> float:
        """From 0 for a frontal face to 1 for a profile, by how far the nose is off centre."""
        if self.landmarks is None:
            return 0
        left, right, nose, mouth_left, mouth_right = (complex(*point) for point in self.landmarks)
        eyes, mouth = (left + right) / 2, (mouth_left + mouth_right) / 2
        return min(1, 2.5 * abs(((nose - eyes) / (mouth - eyes or 1)).imag))

    def distance(self, other: "Detection") -> float:
        """How far a face moved and grew, in face widths."""
        moved = math.dist(self.centre, other.centre) / max(self.size, other.size)
        return moved + 2 * abs(math.log(self.size / other.size))

    def moved(self, scale: float, x: float = 0, y: float = 0) -> "Detection":
        offset = np.array([x, y, 0, 0], np.float32)
        box = self.box * scale + offset
        landmarks = None if self.landmarks is None else self.landmarks * scale + offset[:2]
        return Detection(box, self.confidence, landmarks)


class Detector(Protocol):
    def __call__(self, pixels: Pixels) -> list[Detection]:
        """Candidates at the picture's own scale. They may overlap."""


class YuNet:
    MIN_SCORE, SURE_SCORE = 0.6, 0.92

    def __init__(self, networks: Networks) -> None:
        self._networks = networks

    def __call__(self, pixels: Pixels) -> list[Detection]:
        rows = self._networks.detect(pixels, self.MIN_SCORE)
        rows = rows[list(cv2.dnn.NMSBoxes(rows[:, :4].tolist(), rows[:, -1].tolist(), 0, 0.3))]
        confidences = (rows[:, -1] - self.MIN_SCORE) / (self.SURE_SCORE - self.MIN_SCORE)
        return [
            Detection(row[:4], min(1, float(confidence)), row[4:14].reshape(5, 2))
            for row, confidence in zip(rows, confidences, strict=True)
        ]


def detect(detector: Detector, pixels: Pixels, side: int, margin: int = 0) -> list[Detection]:
    """Search at a long side of at most `side`, with a grey margin for faces that fill the frame."""
    small = fit(pixels, side)
    scale = max(pixels.shape[:2]) / max(small.shape[:2])
    if margin:
        small = np.pad(small, ((margin, margin), (margin, margin), (0, 0)), constant_values=128)
    found = detector(small)
    if len(found) > MAX_FACES:
        raise InputError(f"a picture holds more faces than the limit of {MAX_FACES:,}")
    return distinct([face.moved(scale, -margin * scale, -margin * scale) for face in found])


def distinct(faces: list[Detection]) -> list[Detection]:
    """Of faces that mostly cover one another, the surest; from left to right."""
    faces = sorted(faces, key=lambda face: -face.confidence)
    boxes = np.array([face.box for face in faces]).reshape(-1, 4)
    lows, highs, areas = boxes[:, :2], boxes[:, :2] + boxes[:, 2:], boxes[:, 2] * boxes[:, 3]
    shared = (np.minimum(highs, highs[:, None]) - np.maximum(lows, lows[:, None])).clip(0).prod(2)
    covered = np.tril(shared > 0.5 * np.minimum(areas, areas[:, None]), -1).any(axis=1)
    kept = [face for face, hidden in zip(faces, covered, strict=True) if not hidden]
    return sorted(kept, key=lambda face: face.box[0])
