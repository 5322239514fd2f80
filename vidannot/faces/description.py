"""What the kernels see of one face."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidannot.kernels import Pointset

Vector = NDArray[np.float32]

SIFT_LENGTH = 128


@dataclass(frozen=True, eq=False)
class Description:
    pointset: Pointset
    embedding: Vector
    """Unit length; empty when the method has no embedding."""
    appearance: Vector
    """The colours of hair, skin and clothes. Unit length."""
    quality: float
    """From 0, useless, to 1."""

    def pack(self) -> "PackedFace":
        attributes = self.pointset.attributes
        lowest = int(_byte_values(attributes.shape[1])[0])
        return PackedFace(
            self.quality,
            self.embedding.astype("<f2").tobytes(),
            self.appearance.astype("<f2").tobytes(),
            self.pointset.positions.astype("<f4").tobytes(),
            np.round((attributes - lowest) * (255 / (1 - lowest))).astype(np.uint8).tobytes(),
        )


class PackedFace(NamedTuple):
    """A description at a quarter of the size, as a scan holds it and the folder stores it."""

    quality: float
    embedding: bytes
    appearance: bytes
    positions: bytes
    attributes: bytes

    def unpack(self) -> Description:
        places = np.frombuffer(self.positions, "<f4").reshape(-1, 2)
        codes = np.frombuffer(self.attributes, np.uint8).reshape(len(places), -1)
        return Description(
            Pointset(places, _byte_values(codes.shape[1]).take(codes)),
            np.frombuffer(self.embedding, "<f2").astype(np.float32),
            np.frombuffer(self.appearance, "<f2").astype(np.float32),
            self.quality,
        )


@cache
def _byte_values(length: int) -> NDArray[np.float16]:
    """What each byte of an attribute stands for. Only SIFT's values are never negative."""
    return np.linspace(0 if length == SIFT_LENGTH else -1, 1, 256).astype(np.float16)


def unit(vectors: NDArray[np.floating]) -> Vector:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
