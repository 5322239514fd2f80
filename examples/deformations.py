"""Random deformations of a hand under a changepoint kernel. Needs matplotlib.

    python examples/deformations.py docs/images/deformations.png

The whole hand bends a little and smoothly. The thumb also swings, mostly along one diagonal.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from scipy.interpolate import CubicSpline

from vidannot.kernels import Gaussian, anisotropic, changepoint, gram, multiscale

corners = [(-20, 0), (-25, 18), (-42, 36), (-58, 58), (-50, 63), (-36, 50), (-25, 46), (-25, 72)]
for x, height in ((-20, 114), (-5, 124), (10, 117), (25, 100)):
    corners += [(x - 4.5, height - 10), (x, height), (x + 4.5, height - 10), (x + 7, 72)]
corners += [(31, 35), (22, 0)]
outline = CubicSpline(np.linspace(0, 1, len(corners)), corners)(np.linspace(0, 1, 260))


def in_thumb(point):
    """Rises from 0 to 1 along the thumb, so that the outline stays in one piece."""
    return np.clip((-27 - point[0]) / 25, 0, 1) * (point[1] < 68)


diagonal = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
swing = anisotropic(Gaussian(sigma=80), scales=(170, 4), rotation=diagonal)
ripple = anisotropic(Gaussian(sigma=30), scales=(1, 1))
bend = anisotropic(multiscale(sigmas=(120, 50), scales=(8, 2)), scales=(1, 1))
kernel = bend + changepoint(in_thumb, inside=swing, outside=ripple)

covariance = gram(kernel, outline)
random = np.random.default_rng(4)
fields = random.multivariate_normal(np.zeros(outline.size), covariance, size=5, method="eigh")

thumb = np.array([in_thumb(point) > 0 for point in outline])
figure, panels = plt.subplots(
    1, 5, figsize=(11, 2.7), layout="constrained", sharex=True, sharey=True
)
for panel, field in zip(panels, fields, strict=True):
    deformed = outline + field.reshape(outline.shape)
    panel.fill(*outline.T, color="0.88")
    panel.plot(*deformed.T, color="0.2")
    panel.plot(*deformed[thumb].T, color="tab:blue", linewidth=2.5)
    panel.set_aspect("equal")
    panel.set_axis_off()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "deformations.png")
