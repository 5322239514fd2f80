"""Where the model files are: in a folder that the user named, or else in the cache."""

import os
from pathlib import Path

from vidannot.errors import ModelError
from vidannot.faces.model_files import MODELS
from vidannot.paths import cache_folder


def named_folder(configured: Path | None) -> Path | None:
    """The folder that the user named for the models, in the config or the environment."""
    named = configured or os.environ.get("VIDANNOT_MODELS")
    return Path(named).expanduser().absolute() if named else None


def find_models(configured: Path | None, *, progress: bool = False) -> Path:
    """A folder that holds both files, checked. One that the user named is only read."""
    named = named_folder(configured)
    if named is None:
        return fetch_models(cache_folder() / "models", progress=progress)
    for model in MODELS:
        if not model.is_at(path := named / model.name):
            fault = "fails its SHA-256 check" if path.exists() else "is missing"
            raise ModelError(f"{path} {fault}; `vidannot models FOLDER` fetches the models")
    return named


def fetch_models(folder: str | Path | None = None, *, progress: bool = False) -> Path:
    """Make sure of the face models, and return their folder.

    What `folder` lacks is downloaded into it. By default it is the one that a run would use.

    >>> len(list(vidannot.fetch_models().glob("*.onnx")))
    2
    """
    if folder is None:
        return find_models(None, progress=progress)
    folder = Path(folder).absolute()
    if lacking := [model for model in MODELS if not model.is_at(folder / model.name)]:
        from vidannot.faces.hub import download

        download(lacking, folder, show=progress)
    return folder
