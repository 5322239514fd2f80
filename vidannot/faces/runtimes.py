"""Two ways to run a network. OpenVINO is about three times as fast; OpenCV runs anywhere."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from vidannot import __version__
from vidannot.faces.model_files import ModelFile
from vidannot.files import write_file
from vidannot.media.pixels import Pixels
from vidannot.paths import cache_folder
from vidannot.results import Scanner

Network = Callable[[Pixels], list[NDArray[np.float32]]]
"""Gives a model's outputs for one picture. They are valid until the next call."""
Runtime = Callable[[Path, ModelFile, tuple[int, int] | None], Network]
"""Loads a model from a folder, for pictures of one height and width, or of any."""

COMPILER_VERSION = 1
"""Raise it when `_compiled` makes a different network of the same model."""


def opencv(folder: Path, model: ModelFile, shape: tuple[int, int] | None) -> Network:
    # From memory, because OpenCV cannot open every path on Windows.
    network = cv2.dnn.readNetFromONNX(np.fromfile(folder / model.name, np.uint8))

    def run(pixels: Pixels) -> list[NDArray[np.float32]]:
        network.setInput(cv2.dnn.blobFromImage(pixels), model.input)
        return [np.asarray(output[0]) for output in network.forward(model.outputs)]

    return run


def openvino(folder: Path, model: ModelFile, shape: tuple[int, int] | None) -> Network:
    request = _compiled(folder, model, shape or (-1, -1)).create_infer_request()

    def run(pixels: Pixels) -> list[NDArray[np.float32]]:
        request.set_input_tensor(0, _openvino().Tensor(pixels[None], shared_memory=True))
        request.infer(share_outputs=True)
        return [request.get_tensor(name).data[0] for name in model.outputs]

    return run


def fastest() -> Runtime:
    """Only for a worker process: OpenVINO loses its model converter there."""
    try:
        _openvino()
    except ImportError:
        return opencv
    return openvino


def scanner(runtime: Runtime, models: list[ModelFile]) -> Scanner:
    version, precision = cv2.__version__, "f32"
    if runtime is openvino:
        version = _openvino().__version__.partition("-")[0]
        hint = _openvino().Core().get_property("CPU", "INFERENCE_PRECISION_HINT")
        precision = hint.get_type_name()
    return Scanner(
        vidannot_version=__version__,
        models={model.name: model.sha256 for model in models},
        runtime=f"{runtime.__name__} {version}",
        precision=precision,
    )


@cache
def _openvino() -> Any:
    # The converter reports each import to its makers, and is the only part that does.
    # With this entry, importing it fails, and `import openvino` goes on without it.
    sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
    import openvino as library

    return library


def _compiled(folder: Path, model: ModelFile, shape: tuple[int, int]) -> Any:
    """A network that takes rows of 8-bit pixels. Compiling is slow, so the result is kept."""
    library = _openvino()
    core = library.Core()
    options = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    processor = [
        core.get_property("CPU", key) for key in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
    ]
    basis = model.sha256, shape, COMPILER_VERSION, library.__version__, processor
    kept = cache_folder() / "compiled" / f"{hashlib.sha256(repr(basis).encode()).hexdigest()}.blob"
    with suppress(OSError, RuntimeError):
        return core.import_model(library.tensor_from_file(kept), "CPU", options)
    graph = core.read_model(folder / model.name)
    graph.reshape({0: [1, 3, *shape]})
    steps = library.preprocess.PrePostProcessor(graph)
    steps.input(0).tensor().set_element_type(library.Type.u8).set_layout(library.Layout("NHWC"))
    steps.input(0).model().set_layout(library.Layout("NCHW"))
    compiled = core.compile_model(steps.build(), "CPU", options)
    # Not OpenVINO's own cache: that one is not written atomically.
    with suppress(OSError), FileLock(kept.with_suffix(".lock")):
        write_file(kept, compiled.export_model().getvalue(), durable=True)
    return compiled
