"""The pointset kernels as a step of a scikit-learn pipeline."""

from collections.abc import Iterable
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from vidannot.errors import needs_extra
from vidannot.kernels.algebra import Kernel, Normalised
from vidannot.kernels.matrices import gram
from vidannot.kernels.pointset import Pointset
from vidannot.kernels.pointset_kernels import MeanKernel, NeighbourhoodKernel, SpectralKernel

with needs_extra("evaluate", "GramTransformer"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted


class GramTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns pointsets into their kernel with those of `fit`, for `SVC(kernel="precomputed")`."""

    def __init__(
        self,
        kind: Literal["spectral", "neighbourhood", "mean"] = "spectral",
        *,
        sigma: float = 0.5,
        k: int = SpectralKernel.k,
        alpha: float = SpectralKernel.alpha,
        beta: float = SpectralKernel.beta,
        position_sigma: float | None = None,
        normalise: bool = True,
        n_jobs: int = 1,
    ) -> None:
        self.kind, self.sigma, self.k, self.alpha, self.beta = kind, sigma, k, alpha, beta
        self.position_sigma, self.normalise, self.n_jobs = position_sigma, normalise, n_jobs

    def fit(self, X: Iterable[Pointset], y: object = None) -> Self:
        kinds: dict[str, tuple[type, tuple[float, ...]]] = {
            "spectral": (SpectralKernel, (self.k, self.alpha, self.beta)),
            "neighbourhood": (NeighbourhoodKernel, (self.k,)),
            "mean": (MeanKernel, ()),
        }
        if self.kind not in kinds:
            raise ValueError(f"kind must be one of {', '.join(kinds)}, not {self.kind!r}")
        kind, values = kinds[self.kind]
        kernel = kind(self.sigma, *values, position_sigma=self.position_sigma)
        self.kernel_: Kernel = Normalised(kernel) if self.normalise else kernel
        self.pointsets_ = list(X)
        return self

    def transform(self, X: Iterable[Pointset]) -> NDArray[np.float64]:
        check_is_fitted(self)
        return gram(self.kernel_, list(X), self.pointsets_, self.n_jobs)

    def fit_transform(self, X: Iterable[Pointset], y: object = None) -> NDArray[np.float64]:
        """The matrix is symmetric, so it takes half the time."""
        self.fit(X)
        return gram(self.kernel_, self.pointsets_, n_jobs=self.n_jobs)
