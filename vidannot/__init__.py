"""Who is in each shot? Shots, people and keyframes from videos and photo albums.

Names load on first use, so that `vidannot --help` need not wait for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from vidannot.config import Config as Config
    from vidannot.errors import VidannotError as VidannotError
    from vidannot.faces.models import fetch_models as fetch_models
    from vidannot.finding import find as find
    from vidannot.folder import correct as correct
    from vidannot.folder import export as export
    from vidannot.folder import load as load
    from vidannot.folder import repair as repair
    from vidannot.pipeline import annotate as annotate
    from vidannot.removal import forget as forget
    from vidannot.removal import remove as remove
    from vidannot.rendering import render as render
    from vidannot.results import Collection as Collection
else:
    _MODULE_OF = {
        "Collection": "results",
        "Config": "config",
        "VidannotError": "errors",
        "annotate": "pipeline",
        "find": "finding",
        "render": "rendering",
        "fetch_models": "faces.models",
        **dict.fromkeys(["correct", "export", "load", "repair"], "folder"),
        **dict.fromkeys(["forget", "remove"], "removal"),
    }
    __all__ = list(_MODULE_OF)

    def __dir__():
        return __all__

    def __getattr__(name):
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
