"""Kernels on attributed pointsets, and an algebra to combine them. See docs/kernels.md.

Names load on first use, so that reading a config does not import NumPy.
"""

from typing import TYPE_CHECKING

from vidannot.lazy import load_on_use

if TYPE_CHECKING:
    from .algebra import Kernel as Kernel
    from .algebra import Mapped as Mapped
    from .algebra import Normalised as Normalised
    from .algebra import Outer as Outer
    from .algebra import Transformed as Transformed
    from .constructions import anisotropic as anisotropic
    from .constructions import changepoint as changepoint
    from .constructions import multiscale as multiscale
    from .constructions import pointset_changepoint as pointset_changepoint
    from .constructions import sample_covariance as sample_covariance
    from .matrices import distances as distances
    from .matrices import gram as gram
    from .pointset import Pointset as Pointset
    from .pointset_kernels import MeanKernel as MeanKernel
    from .pointset_kernels import NeighbourhoodKernel as NeighbourhoodKernel
    from .pointset_kernels import SpectralKernel as SpectralKernel
    from .shapes import matching_score as matching_score
    from .shapes import shape_similarity as shape_similarity
    from .shapes import spectral_projections as spectral_projections
    from .vectors import Gaussian as Gaussian
    from .vectors import Linear as Linear

_NAMES = {
    "algebra": "Kernel Mapped Normalised Outer Transformed",
    "constructions": "anisotropic changepoint multiscale pointset_changepoint sample_covariance",
    "matrices": "distances gram",
    "pointset": "Pointset",
    "pointset_kernels": "MeanKernel NeighbourhoodKernel SpectralKernel",
    "shapes": "matching_score shape_similarity spectral_projections",
    "vectors": "Gaussian Linear",
}
load_on_use(__name__, _NAMES)
