"""The part of a picture that a face's thumbnail shows."""

import numpy as np
from numpy.typing import ArrayLike


def portrait_square(centre: ArrayLike, size: float, picture: ArrayLike) -> tuple[int, int, int]:
    """Its left, top and side in pixels: the head, shifted so as to stay inside the picture."""
    sides = np.asarray(picture, np.float32)
    extent = min(1.6 * size, sides.min())
    left, top = (np.asarray(centre) - extent / 2).clip(0, sides - extent).astype(int).tolist()
    return left, top, int(extent)
