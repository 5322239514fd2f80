"""RapidOCR on one core, with no download."""

import logging
import os
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidannot.errors import ModelError
from vidannot.faces.runtimes import fastest, openvino
from vidannot.media.pixels import Pixels, shrink
from vidannot.text.models import OcrModels, find_ocr_models
from vidannot.threads import per_thread

Corners = NDArray[np.float32]
"""The x and y of a line's four corners, clockwise from its top left."""

LINE_HEIGHT = 48
LINE_WIDTHS = (128, 192, 288, 432, 640, 960, 1440, 2880)
"""A network is slow the first time that it meets a size, so lines are padded to these."""


class Ocr:
    """Only for a worker process, and not to be shared between threads."""

    def __init__(self, models: OcrModels) -> None:
        has_openvino = fastest() is openvino  # First, as that keeps its telemetry out.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        from omegaconf import OmegaConf
        from rapidocr import EngineType
        from rapidocr.ch_ppocr_det import TextDetector
        from rapidocr.ch_ppocr_rec import TextRecognizer

        logging.getLogger("RapidOCR").disabled = True

        def load(kind: Any, path: Path, **options: object) -> Any:
            engine = EngineType.OPENVINO if has_openvino else EngineType.ONNXRUNTIME
            given = {"engine_type": engine, "engine_cfg": _ONE_CORE, "model_path": path} | options
            try:
                return kind(OmegaConf.create(given, flags={"struct": False}))
            except Exception as error:
                raise ModelError(f"{path} is not an OCR model that RapidOCR can run") from error

        self._detector = load(TextDetector, models.detector, limit_side_len=4096, limit_type="max")
        self._recogniser = load(
            TextRecognizer,
            models.recogniser,
            lang_type="ch",
            font_path=None,
            rec_batch_num=1,
            rec_img_shape=[3, LINE_HEIGHT, LINE_WIDTHS[0]],
            # With no list, it would fetch one.
            rec_keys_path=models.characters or Path(os.devnull),
        )
        if len(self._recogniser.postprocess_op.character) <= 2:
            raise ModelError(f"{models.recogniser} needs its list of characters, as a .txt file")

    def find(self, pixels: Pixels) -> list[Corners]:
        """The lines of text in a picture, at its own scale."""
        height, width = pixels.shape[:2]
        padded = cv2.copyMakeBorder(pixels, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT)
        boxes = self._detector(padded).boxes
        return [] if boxes is None else list(np.minimum(boxes, (width, height), dtype=np.float32))

    def read(self, pixels: Pixels, corners: Corners) -> tuple[str, float]:
        """A line's text, and a confidence from 0 to 1."""
        from rapidocr.ch_ppocr_rec import TextRecInput
        from rapidocr.utils.process_img import get_rotate_crop_image

        line = get_rotate_crop_image(pixels, corners)
        width = min(max(1, LINE_HEIGHT * line.shape[1] // line.shape[0]), LINE_WIDTHS[-1])
        padded = np.full(
            (LINE_HEIGHT, next(w for w in LINE_WIDTHS if w >= width), 3), 127, np.uint8
        )
        padded[:, :width] = shrink(np.ascontiguousarray(line), (width, LINE_HEIGHT))
        found = self._recogniser(TextRecInput(padded))
        return " ".join(found.txts[0].split()), float(found.scores[0])


_ONE_CORE = {
    "inference_num_threads": 1,
    "enable_cpu_pinning": False,
    "intra_op_num_threads": 1,
    "inter_op_num_threads": 1,
    "enable_cpu_mem_arena": False,
    "cpu_ep_cfg": {"arena_extend_strategy": "kSameAsRequested"},
}


@per_thread
def thread_ocr(folder: Path | None) -> Ocr:
    """Loading takes over a second, so it is kept for the thread's next file."""
    return Ocr(find_ocr_models(folder))
