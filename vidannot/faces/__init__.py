"""Faces: detection, alignment, descriptions and tracks."""

from typing import Literal

DetectorName = Literal["yunet", "cascades", "frontal-cascade"]
Features = Literal["sift", "root-sift", "dense-sift", "folded-sift", "fine-sift", "gabor"]
