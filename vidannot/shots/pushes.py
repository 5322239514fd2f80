"""Pushes and slides: two pictures lie side by side, and one or both move across the frame.

The helpers look for a move to the left. Other ways are the same span turned, or played backwards.
"""

import cv2
import numpy as np

from vidannot.shots.similarity import NOISE, Array

SEAM = 0.4
"""The least share of a line that is a sharp edge, where two pictures meet."""
SIDE_BY_SIDE = 0.4
"""How well each part of a middle frame correlates with the end that it comes from."""
OVERLAP = 0.7
"""Ends whose margins correlate better than this show one scene."""


def is_push(lumas: Array) -> bool:
    """The seam shows where a push is sharp, and the likeness to its ends where they keep still."""
    span = lumas.astype(np.float32)
    upright = span.transpose(0, 2, 1)
    return any(
        not _is_one_scene(view[0], view[-1])
        and (_seam_crosses(view) or _side_by_side(view) > SIDE_BY_SIDE)
        for view in (span, span[::-1], upright, upright[::-1])
    )


def _is_one_scene(left: Array, right: Array) -> bool:
    """Whether one picture overlaps the other or carries it on, as the two ends of a pan do."""
    overlap = _fits(*_edges(np.array([right, left])))[0, left.shape[1] // 4 :]
    inner, last, first = left[:, -2], left[:, -1], right[:, 0]
    seam, step = np.abs(first - last).mean(), np.abs(last - inner).mean()
    carries_on = step > NOISE / 2 and seam < min(1.5 * step, last.std() / 2)
    return bool(carries_on or overlap.max() > OVERLAP)


def _seam_crosses(span: Array) -> bool:
    """Whether a sharp, straight edge crosses half the picture. A whip pan blurs its edges."""
    across = np.abs(span[..., 2:] - span[..., :-2])
    beside = np.pad(across, [(0, 0), (0, 0), (2, 2)], constant_values=255)
    shares = (across > 2 * np.maximum(beside[..., :-4], beside[..., 4:]) + 2 * NOISE).mean(axis=1)
    shares -= np.median(shares, axis=0)  # Edges that stay are no seam.
    places = shares.argmax(axis=1)[shares.max(axis=1) > SEAM]
    moves = -np.diff(places)
    onward = moves[moves > 1]
    return len(onward) > 2 and span.shape[2] / 2 < onward.sum() < 1.3 * np.ptp(places)


def _side_by_side(span: Array) -> float:
    """How well middle frames are the first on the left and the last on the right."""
    edges, width = _edges(span), span.shape[2]
    seams = np.arange(width // 6, width - width // 6 - 1)
    fits = []
    for middle in edges[1 : -1 : 1 + len(edges) // 16]:
        leaving, staying = _fits(middle, edges[0])[:, seams]
        coming, waiting = _fits(middle[:, ::-1], edges[-1, :, ::-1])[:, width - seams - 2]
        fits.append(np.min([(leaving, coming), (leaving, waiting), (staying, coming)], axis=1))
    # A pan can fit for one place of the seam, but not both late and early.
    best, part = np.max(fits, axis=0), max(1, len(seams) * 2 // 5)
    return float(np.minimum(best[:, :part].max(axis=1), best[:, -part:].max(axis=1)).max())


def _edges(span: Array) -> Array:
    """Those that blur along the way leaves sharp, less stripes that would fit at any offset."""
    edges: Array = span[:, 2:] - span[:, :-2]
    edges -= edges.mean(axis=2, keepdims=True)
    return edges


def _fits(middle: Array, end: Array) -> Array:
    """For n from 1: how the first n columns correlate with the last n of `end`, and its first n."""
    products, width = middle.T @ end, end.shape[1]
    offsets = np.subtract.outer(np.arange(width), np.arange(width)) + width - 1
    moved = np.bincount(offsets.ravel(), products.ravel())[:width]
    shared = np.array([moved, np.cumsum(products.diagonal())])
    own, theirs = (middle**2).sum(axis=0), (end**2).sum(axis=0)
    fits = shared / np.sqrt(np.cumsum(own) * np.cumsum([theirs[::-1], theirs], axis=1) + 1)
    return cv2.dilate(fits, np.ones((1, 2), np.uint8))  # The seam may fall inside a pixel.
