"""Running YuNet and SFace with OpenVINO, which is three times as fast as OpenCV at them."""

import hashlib
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from vidannot.faces.models import SFACE, YUNET, cache_folder
from vidannot.files import write_file
from vidannot.media.pixels import Pixels

# OpenVINO's model converter reports each import to its makers, and is the only part that does.
# With this entry, importing it fails, and `import openvino` goes on without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
import openvino  # noqa: E402

STRIDES = (8, 16, 32)
SIDES = (128, 224, 256, 288, 384, 512)
"""A network compiled for one size is a third faster, so small pictures are padded to these."""
ANY_SIZE = -1


class Networks:
    """Both networks on one thread. Not to be shared between threads."""

    def __init__(self, folder: Path) -> None:
        self._request = lru_cache(8)(
            lambda name, height, width: _load(folder / name, height, width).create_infer_request()
        )

    def detect(self, pixels: Pixels, min_score: float) -> NDArray[np.float32]:
        """A row for each candidate: x, y, width, height, five landmarks' x and y, and a score."""
        height, width = pixels.shape[:2]
        if max(height, width) <= SIDES[-1]:
            size = shape = [next(side for side in SIDES if side >= n) for n in (height, width)]
        else:
            size, shape = [n + -n % 32 for n in (height, width)], [ANY_SIZE, ANY_SIZE]
        padded = cv2.copyMakeBorder(
            pixels, 0, size[0] - height, 0, size[1] - width, cv2.BORDER_CONSTANT
        )
        outputs = _run(self._request(YUNET.name, *shape), padded)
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
        request = self._request(SFACE.name, *aligned.shape[:2])
        return _run(request, cv2.cvtColor(aligned, cv2.COLOR_BGR2RGB))[0].copy()


def _run(request: Any, pixels: Any) -> list[NDArray[np.float32]]:
    request.set_input_tensor(0, openvino.Tensor(pixels[None], shared_memory=True))
    request.infer(share_outputs=True)
    return [tensor.data[0] for tensor in request.output_tensors]


def _load(path: Path, height: int, width: int) -> Any:
    """A network that takes rows of 8-bit pixels. Compiling is slow, so the result is kept."""
    core = openvino.Core()
    options = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    processor = [
        core.get_property("CPU", key) for key in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
    ]
    build = hashlib.sha256(f"{openvino.__version__} {processor}".encode()).hexdigest()[:16]
    kept = cache_folder() / "compiled" / f"{path.stem}-{height}x{width}-{build}.blob"
    with suppress(OSError, RuntimeError):
        return core.import_model(openvino.Tensor(np.fromfile(kept, np.uint8)), "CPU", options)
    model = core.read_model(path)
    model.reshape({0: [1, 3, height, width]})
    steps = openvino.preprocess.PrePostProcessor(model)
    steps.input(0).tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
    steps.input(0).model().set_layout(openvino.Layout("NCHW"))
    compiled = core.compile_model(steps.build(), "CPU", options)
    # Not OpenVINO's own cache: that one is not written atomically.
    with suppress(OSError), FileLock(kept.with_suffix(".lock")):
        write_file(kept, compiled.export_model().getvalue(), durable=True)
    return compiled
