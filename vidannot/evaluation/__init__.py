"""How well a kernel tells people apart, on a folder with one subfolder a person."""

from .measures import AlbumScore, Recognition
from .presets import PRESETS, Preset
from .run import Evaluation, evaluate

__all__ = ["PRESETS", "AlbumScore", "Evaluation", "Preset", "Recognition", "evaluate"]
