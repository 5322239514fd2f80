"""YuNet and SFace: from pixels to their inputs, and from their outputs to faces."""

from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.faces.model_files import SFACE, STRIDES, YUNET
from vidannot.faces.runtimes import Runtime
from vidannot.media.pixels import Pixels

SIDES, LARGE_STEP = (128, 224, 256, 288, 384, 512), 128
"""Pictures are padded to these sides, or multiples, since each new size costs time and memory."""
USUAL_SIZES = {(128, 128), (256, 256), (224, 384), (288, 384), (288, 512), (384, 512)}
"""Either way up. A network for one size is a quarter faster, but loads for as long as 30 runs."""


class Networks:
    """Both networks on one thread. Not to be shared between threads."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._network = cache(partial(runtime, folder))

    def detect(self, pixels: Pixels, min_score: float) -> NDArray[np.float32]:
        """A row for each candidate: x, y, width, height, five landmarks' x and y, and a score."""
        height, width = pixels.shape[:2]
        if max(height, width) <= SIDES[-1]:
            size = tuple(next(side for side in SIDES if side >= n) for n in (height, width))
        else:
            size = tuple(n + -n % LARGE_STEP for n in (height, width))
        padded = cv2.copyMakeBorder(
            pixels, 0, size[0] - height, 0, size[1] - width, cv2.BORDER_CONSTANT
        )
        outputs = self._network(YUNET, size if tuple(sorted(size)) in USUAL_SIZES else None)(
            np.asarray(padded)
        )
        rows = [np.empty((0, 15))]
        for level, stride in enumerate(STRIDES):
            is_face, is_object, boxes, landmarks = outputs[level :: len(STRIDES)]
            scores = np.sqrt(is_face * is_object)
            found = np.flatnonzero(scores >= min_score)
            if not len(found):
                continue
            cells = np.stack(np.divmod(found, padded.shape[1] // stride)[::-1], axis=1)
            sizes = np.exp(boxes[found, 2:]) * stride
            corners = (cells + boxes[found, :2]) * stride - sizes / 2
            points = (np.tile(cells, 5) + landmarks[found]) * stride
            rows.append(np.hstack([corners, sizes, points, scores[found]]))
        return np.vstack(rows).astype(np.float32)

    def embed(self, aligned: Pixels) -> NDArray[np.float32]:
        """The embedding of a 112x112 aligned face, not normalised."""
        network = self._network(SFACE, aligned.shape[:2])
        return network(np.asarray(cv2.cvtColor(aligned, cv2.COLOR_BGR2RGB)))[0].copy()
