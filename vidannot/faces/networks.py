"""Running YuNet and SFace with OpenVINO, which is three times as fast as OpenCV at them."""

import hashlib
import sys
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from vidannot.faces.models import SFACE, YUNET, cache_folder
from vidannot.media.pixels import Pixels
from vidannot.store.files import write_file

# OpenVINO's model converter reports each import to its makers, and is the only part that does.
# With this entry, importing it fails, and `import openvino` goes on without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
import openvino  # noqa: E402

STRIDES = (8, 16, 32)
ANY_SIZE = -1


class Networks:
    """Both networks on one thread. Not to be shared between threads."""

    def __init__(self, folder: Path) -> None:
        self._yunet = _load(folder / YUNET.name, ANY_SIZE, ANY_SIZE).create_infer_request()
        self._folder = folder

    def detect(self, pixels: Pixels, min_score: float) -> NDArray[np.float32]:
        """A row for each candidate: x, y, width, height, five landmarks' x and y, and a score."""
        height, width = pixels.shape[:2]
        padded = cv2.copyMakeBorder(pixels, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT)
        outputs = _run(self._yunet, padded)
        rows = []
        for level, stride in enumerate(STRIDES):
            is_face, is_object, boxes, landmarks = outputs[level :: len(STRIDES)]
            scores = np.sqrt(is_face * is_object)
            found = np.flatnonzero(scores >= min_score)
            cells = np.stack(np.divmod(found, padded.shape[1] // stride)[::-1], axis=1)
            sizes = np.exp(boxes[found, 2:]) * stride
            corners = (cells + boxes[found, :2]) * stride - sizes / 2
            points = (np.tile(cells, 5) + landmarks[found]) * stride
            rows.append(np.hstack([corners, sizes, points, scores[found]]))
        return np.vstack(rows).astype(np.float32)

    def embed(self, aligned: Pixels) -> NDArray[np.float32]:
        """The embedding of a 112x112 aligned face, not normalised."""
        return _run(self._sface, cv2.cvtColor(aligned, cv2.COLOR_BGR2RGB))[0].copy()

    @cached_property
    def _sface(self) -> Any:
        return _load(self._folder / SFACE.name, 112, 112).create_infer_request()


def _run(request: Any, pixels: Any) -> list[NDArray[np.float32]]:
    request.set_input_tensor(0, openvino.Tensor(pixels[None], shared_memory=True))
    request.infer(share_outputs=True)
    return [tensor.data[0] for tensor in request.output_tensors]


@cache
def _load(path: Path, height: int, width: int) -> Any:
    """A network that takes rows of 8-bit pixels. Compiling is slow, so the result is kept."""
    core = openvino.Core()
    options = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    processor = [
        core.get_property("CPU", key) for key in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
    ]
    build = hashlib.sha256(f"{openvino.__version__} {processor}".encode()).hexdigest()[:16]
    kept = cache_folder() / "compiled" / f"{path.stem}.{build}"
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
