"""One face in one picture. What is costly to know about it is worked out only when asked."""

from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np

from vidannot.faces import Features, crops
from vidannot.faces.appearance import BUST_FACES, BUST_SIDE, describe_appearance
from vidannot.faces.description import Description, Vector, unit
from vidannot.faces.detection import Detection
from vidannot.faces.framing import box_between
from vidannot.faces.pointsets import describe_points
from vidannot.media.pixels import Pixels, grey, jpeg, sharpness, shrink
from vidannot.results import Box

Embedder = Callable[[Pixels], Vector]

# Each cue's value where it makes a face useless, and where it stops mattering.
SIZE_PIXELS = (12, 36)
SHARPNESS = (0.1, 0.3)
PROFILE_PENALTY = 0.3
HOPELESS = 0.1
"""A face with a lower prior quality is not worth an embedding."""
EMBEDDING_LENGTH = (5, 11)
"""SFace gives a short vector for a face that is blurred, covered or turned away."""


class Observation:
    def __init__(self, pixels: Pixels, face: Detection, embed: Embedder | None) -> None:
        self.face = face
        self._embed = embed
        self._picture_size = np.array(pixels.shape[1::-1])
        self._aligned = crops.aligned(pixels, face)
        self._portrait = crops.portrait(pixels, face)
        chest = face.centre + np.array([0, face.size], np.float32)
        self._bust = crops.square(pixels, chest, BUST_FACES * face.size, BUST_SIDE)
        self._inner = grey(shrink(self._aligned, (56, 56)))[10:50, 10:46]
        self._sharpness = sharpness(self._inner)

    @cached_property
    def box(self) -> Box:
        """The part of the face that lies inside the picture."""
        box = self.face.box.astype(float)
        return box_between(box[:2], box[:2] + box[2:], self._picture_size)

    @cached_property
    def prior_quality(self) -> float:
        """The quality that can be told without the embedding, from 0 to 1."""
        cues = _ramp(self.face.size, SIZE_PIXELS), _ramp(self._sharpness, SHARPNESS)
        prior = self.face.confidence * min(cues) * (1 - PROFILE_PENALTY * self.face.turn)
        return prior if prior >= HOPELESS else 0

    @cached_property
    def quality(self) -> float:
        if not self.embedding.size:
            return self.prior_quality
        return self.prior_quality * _ramp(
            float(np.linalg.norm(self._raw_embedding)), EMBEDDING_LENGTH
        )

    @cached_property
    def embedding(self) -> Vector:
        return unit(self._raw_embedding)

    @cached_property
    def appearance(self) -> Vector:
        return describe_appearance(self._bust)

    @cached_property
    def pattern(self) -> Vector:
        """The face's features without its lighting. The dot product of two is their correlation."""
        values = self._inner.astype(np.float32)
        fine, broad = (cv2.GaussianBlur(values, (0, 0), sigma) for sigma in (0.8, 3))
        return unit(np.asarray(fine - broad, np.float32).ravel())

    def describe(self, features: Features) -> Description:
        pointset = describe_points(grey(self._aligned), features)
        quality = self.quality if len(pointset) else 0
        return Description(pointset, self.embedding, self.appearance, quality)

    def thumbnail(self) -> bytes:
        return jpeg(self._portrait)

    @cached_property
    def _raw_embedding(self) -> Vector:
        if self._embed is None or not self.prior_quality:
            return np.empty(0, np.float32)
        return self._embed(self._aligned)


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return min(1, max(0, (value - ends[0]) / (ends[1] - ends[0])))
