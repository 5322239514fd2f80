"""The two model files: where they are, and fetching them on first use."""

import hashlib
import os
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from vidannot.errors import ModelError
from vidannot.files import write_file

PATIENCE = 4
"""Seconds to wait for the hub's first answer, name look-up included."""


@dataclass(frozen=True)
class ModelFile:
    repository: str
    name: str
    size: int
    sha256: str

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


YUNET = ModelFile(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    122_489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)


def cache_folder() -> Path:
    return user_cache_path("vidannot")


def named_folder(configured: Path | None) -> Path | None:
    """The folder that the user named for the models, in the config or the environment."""
    named = configured or os.environ.get("VIDANNOT_MODELS")
    return Path(named).expanduser().absolute() if named else None


def find_models(configured: Path | None) -> Path:
    """A folder that holds both files, checked. One that the user named is only read."""
    named = named_folder(configured)
    folder = named or cache_folder() / "models"
    for model in (YUNET, SFACE):
        path = folder / model.name
        with suppress(OSError):
            if model.matches(path.read_bytes()):
                continue
        if named:
            raise ModelError(
                f"{path} {'fails its SHA-256 check' if path.exists() else 'is missing'}"
            )
        _download(model, path)
    return folder


def _download(model: ModelFile, path: Path) -> None:
    from http.client import HTTPException, HTTPResponse
    from urllib.request import urlopen

    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    answer: Future[HTTPResponse] = Future()

    def ask() -> None:
        try:
            link = f"{hub}/{model.repository}/resolve/main/{model.name}"
            answer.set_result(urlopen(link, timeout=30))
        except Exception as error:
            answer.set_exception(error)

    # A thread, because no socket timeout covers a name look-up that hangs.
    threading.Thread(target=ask, daemon=True).start()
    try:
        with answer.result(PATIENCE) as response:
            data = response.read(model.size + 1)
        if not model.matches(data):
            raise ValueError("the download fails its SHA-256 check")
        write_file(path, data)
    except (OSError, HTTPException, ValueError) as error:
        cause = str(error) or "no answer"
        raise ModelError(f"the face models cannot be fetched from {hub} ({cause})") from error
