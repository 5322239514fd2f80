"""Kernels built from the six rules alone, and so positive semi-definite by construction."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .algebra import Floats, Kernel, Mapped, Outer, Transformed
from .vectors import Gaussian


def multiscale(
    sigmas: Sequence[float],
    scales: Sequence[float] | None = None,
    family: Callable[[float], Kernel] = Gaussian,
) -> Kernel:
    """Σ sᵢ k_σᵢ, where `family` makes the kernel of each σ. By default the sᵢ average them.

    >>> multiscale([1, 4], scales=[2, 3])([0.0], [0.0])
    5.0
    """
    if len(sigmas) == 0 or (scales is not None and len(scales) != len(sigmas)):
        raise ValueError("a multiscale kernel needs at least one sigma, and a scale for each")
    scales = [1 / len(sigmas)] * len(sigmas) if scales is None else scales
    return reduce(add, (family(sigma) * s for sigma, s in zip(sigmas, scales, strict=True)))


def anisotropic(
    kernel: Kernel, scales: Sequence[float], rotation: ArrayLike | None = None
) -> Kernel:
    """Rᵀ diag(s) k R: a scalar kernel made matrix-valued, with variance sᵢ along row i of R.

    >>> anisotropic(Gaussian(1), [2, 3])([0.0], [0.0]).round(3).tolist()
    [[2.0, 0.0], [0.0, 3.0]]
    """
    axes = np.eye(len(scales))
    directions = axes if rotation is None else np.asarray(rotation)
    if kernel.size != 1 or len(scales) == 0 or directions.shape != axes.shape:
        raise ValueError("anisotropic needs a scalar kernel, d scales and a d×d rotation")
    parts = (Transformed(kernel * s, row) for s, row in zip(scales, directions, strict=True))
    return reduce(add, parts)


def changepoint(mask: Callable[[Any], ArrayLike], inside: Kernel, outside: Kernel) -> Kernel:
    """χχ'ᵀ ⊙ k₁ + (1 - χ)(1 - χ')ᵀ ⊙ k₂. The mask χ gives one number, or one a component.

    >>> changepoint(lambda x: x[0] > 0, Gaussian(1), Gaussian(1))([-0.1], [0.1])
    0.0
    """
    size = inside.size

    def within(item: Any) -> Floats:
        return np.broadcast_to(np.asarray(mask(item), dtype=float), size)

    return Outer(within, size) * inside + Outer(lambda item: 1 - within(item), size) * outside


def pointset_changepoint(
    mask: Callable[[Floats], ArrayLike], inside: Kernel, outside: Kernel
) -> Kernel:
    """The changepoint kernel between points, averaged over two pointsets.

    `mask` takes (n, axes) positions to n values from 0 to 1. `inside` sees the points weighted
    by those values, and `outside` by the rest.

    >>> from vidannot.kernels import MeanKernel, Pointset
    >>> halves = pointset_changepoint(lambda at: at[:, 0] < 50, MeanKernel(1), MeanKernel(1))
    >>> halves(Pointset([[10, 0]], [[1.0]]), Pointset([[90, 0]], [[1.0]]))
    0.0
    """

    def within(pointset: Any) -> Floats:
        return np.asarray(mask(pointset.positions) if len(pointset) else [], dtype=float)

    masked_in = Mapped(inside, lambda pointset: pointset.weighted(within(pointset)))
    return masked_in + Mapped(outside, lambda pointset: pointset.weighted(1 - within(pointset)))


def sample_covariance(fields: Sequence[Callable[[Any], ArrayLike]], size: int) -> Kernel:
    """(1/n) Σ (uᵢ(x) - ū(x)) (uᵢ(x') - ū(x'))ᵀ, for example fields that each give `size` values.

    >>> round(sample_covariance([lambda x: [x], lambda x: [-x]], 1)(2, 3), 3)
    6.0
    """
    if len(fields) == 0:
        raise ValueError("a sample covariance needs at least one field")

    def deviations(item: Any) -> Floats:
        values = np.column_stack([np.asarray(field(item), dtype=float) for field in fields])
        centred: Floats = values - values.mean(axis=1, keepdims=True)
        return centred / math.sqrt(len(fields))

    return Outer(deviations, size)
