"""The colours of a person's hair, skin and clothes, which stay the same within one video."""

import cv2
import numpy as np

from vidannot.faces.description import Vector, unit
from vidannot.media.pixels import Pixels

BUST_SIDE, BUST_FACES = 48, 4
"""A bust is 48 pixels square and four faces wide, with the face's centre at (24, 12)."""
REGIONS = {"hair": np.s_[2:8, 19:29], "skin": np.s_[9:17, 20:28], "clothes": np.s_[24:40, 14:34]}
LUMA_BINS, CHROMA_BINS = np.linspace(16, 240, 5), np.linspace(96, 160, 5)


def describe_appearance(bust: Pixels) -> Vector:
    """A soft histogram for each region. Square roots make the dot product Bhattacharyya's."""
    colours = np.asarray(cv2.cvtColor(bust, cv2.COLOR_BGR2YCrCb), np.uint8)
    histograms = []
    for region in REGIONS.values():
        luma, red, blue = colours[region].reshape(-1, 3).T
        chroma = np.einsum("pr,pb->prb", _CHROMA_VOTES[red], _CHROMA_VOTES[blue])
        histograms.append(_LUMA_VOTES[luma].T @ chroma.reshape(len(luma), -1) / len(luma))
    return unit(np.sqrt(histograms).ravel())


def _votes(bins: np.ndarray) -> Vector:
    """For each 8-bit value, its share in each of the two nearest bins."""
    shares = [np.interp(np.arange(256), bins, own) for own in np.eye(len(bins))]
    return np.array(shares, np.float32).T


_LUMA_VOTES, _CHROMA_VOTES = _votes(LUMA_BINS), _votes(CHROMA_BINS)
