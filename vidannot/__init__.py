"""Who is in each shot? Shots, people and keyframes from videos and photo albums.

Names load on first use, so that `vidannot --help` need not wait for NumPy.
"""

from typing import TYPE_CHECKING

from vidannot.lazy import load_on_use

__version__ = "0.3.1"

if TYPE_CHECKING:
    from vidannot.annotating import annotate as annotate
    from vidannot.config import Config as Config
    from vidannot.errors import VidannotError as VidannotError
    from vidannot.faces.models import fetch_models as fetch_models
    from vidannot.finding import find as find
    from vidannot.folder import correct as correct
    from vidannot.folder import export as export
    from vidannot.folder import load as load
    from vidannot.folder import repair as repair
    from vidannot.removal import forget as forget
    from vidannot.removal import remove as remove
    from vidannot.rendering import render as render
    from vidannot.results import Collection as Collection

load_on_use(
    __name__,
    {
        "annotating": "annotate",
        "config": "Config",
        "errors": "VidannotError",
        "faces.models": "fetch_models",
        "finding": "find",
        "folder": "correct export load repair",
        "removal": "forget remove",
        "rendering": "render",
        "results": "Collection",
    },
)
