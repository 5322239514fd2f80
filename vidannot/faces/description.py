"""What the kernels see of one face."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vidannot.kernels import Pointset

Vector = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Description:
    pointset: Pointset
    embedding: Vector
    """Unit length; empty when the method has no embedding."""
    appearance: Vector
    """The colours of hair, skin and clothes. Unit length."""
    quality: float
    """From 0, useless, to 1."""


def unit(vectors: NDArray[np.floating]) -> Vector:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
