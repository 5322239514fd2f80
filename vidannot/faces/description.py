"""What the kernels see of one face."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidannot.kernels import Pointset

Vector = NDArray[np.float32]

# SIFT's values lie between 0 and 1, and a byte each changes a kernel value by under 0.1%.
# Gabor's 60 are signed, so they are kept as half floats.
_SIFT_LENGTH = 128
_SIFT_VALUES = (np.arange(256) / 255).astype(np.float16)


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
        is_sift = attributes.shape[1] == _SIFT_LENGTH
        stored = (
            np.round(attributes * 255).astype(np.uint8) if is_sift else attributes.astype("<f2")
        )
        return PackedFace(
            self.quality,
            self.embedding.astype("<f2").tobytes(),
            self.appearance.astype("<f2").tobytes(),
            self.pointset.positions.astype("<f4").tobytes(),
            stored.tobytes(),
        )


class PackedFace(NamedTuple):
    """A description at a fraction of the size, as a scan holds it and the folder stores it."""

    quality: float
    embedding: bytes
    appearance: bytes
    positions: bytes
    attributes: bytes

    def unpack(self) -> Description:
        places = np.frombuffer(self.positions, "<f4").reshape(-1, 2)
        codes = np.frombuffer(self.attributes, np.uint8).reshape(len(places), -1)
        attributes = (
            _SIFT_VALUES.take(codes) if codes.shape[1] == _SIFT_LENGTH else codes.view("<f2")
        )
        return Description(
            Pointset(places, attributes),
            np.frombuffer(self.embedding, "<f2").astype(np.float32),
            np.frombuffer(self.appearance, "<f2").astype(np.float32),
            self.quality,
        )


def unit(vectors: NDArray[np.floating]) -> Vector:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
