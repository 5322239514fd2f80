"""The point matches that the sum and neighbourhood kernels find between two faces.

    python examples/correspondences.py docs/images/correspondences.jpg

Needs matplotlib and scikit-image, whose portrait of Eileen Collins (NASA) is in the public domain.
The second face is the first one turned, relit and made noisy, so the right matches are known.
"""

import sys

import cv2
import matplotlib.pyplot as plt
import numpy as np
from skimage import data

from vidannot.faces.pointsets import describe_points
from vidannot.kernels import MeanKernel, NeighbourhoodKernel

GAP = 6  # Between the two faces, in pixels.
TOLERANCE = 5  # How far a right match may be from the true place.

portrait = cv2.cvtColor(data.astronaut(), cv2.COLOR_RGB2GRAY)
face = cv2.resize(portrait[50:190, 155:295], (100, 100), interpolation=cv2.INTER_AREA)
motion = cv2.getRotationMatrix2D((50, 50), 14, 1.08)
turned = cv2.warpAffine(face, motion, (100, 100), borderMode=cv2.BORDER_REPLICATE)
noise = np.random.default_rng(0).normal(0, 8, face.shape)
other = (turned * np.linspace(0.55, 1.1, 100) + noise).clip(0, 255).astype(np.uint8)

first, second = (describe_points(each, "gabor") for each in (face, other))
truth = first.positions @ motion[:, :2].T + motion[:, 2]
errors = np.linalg.norm(truth[:, None] - second.positions, axis=2)
matchable = (errors.min(axis=1) < TOLERANCE).sum()

kernels = {"Sum": MeanKernel(sigma=0.6), "Neighbourhood": NeighbourhoodKernel(sigma=0.6, k=8)}
matches = [each.point_similarities(first, second).argmax(axis=1) for each in kernels.values()]
rights = errors[np.arange(len(first)), matches] < TOLERANCE
# Drawn: the points that one kernel gets right and the other sends far astray.
apart = np.linalg.norm(np.subtract(*second.positions[matches]), axis=1)
disputed = np.flatnonzero(rights.any(axis=0) & (apart > 2 * TOLERANCE))

figure, panels = plt.subplots(1, 2, figsize=(11, 3), layout="constrained")
for panel, name, match, right in zip(panels, kernels, matches, rights, strict=True):
    panel.imshow(np.hstack([face, np.full((100, GAP), 255), other]), cmap="gray")
    for point in disputed:
        line = [first.positions[point], second.positions[match[point]] + (100 + GAP, 0)]
        colour, dashes = ("deepskyblue", "-") if right[point] else ("orangered", "--")
        panel.plot(*np.transpose(line), dashes, color=colour, marker=".", linewidth=1)
    panel.set_title(f"{name} kernel: {right.sum()} of {matchable} matches are right")
    panel.set_axis_off()
    print(panel.get_title())
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "correspondences.jpg")
