"""A kernel written as data, for YAML. Reading one imports no NumPy; `build` does."""

from __future__ import annotations

import math
from functools import reduce
from operator import add, attrgetter, mul
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, field_validator, model_validator

from vidannot import kernels
from vidannot.values import Value

if TYPE_CHECKING:
    from .algebra import Floats

VectorField = Literal["embedding", "appearance"]


class _Scales(Value):
    sigma: Annotated[tuple[PositiveFloat, ...], Field(min_length=1)]
    """The width σ of exp(-|d - d'|² / σ²). A list gives the mean of a kernel at each width."""

    @field_validator("sigma", mode="before", json_schema_input_type=float | list[float])
    @classmethod
    def _allow_one(cls, sigma: Any) -> Any:
        return sigma if isinstance(sigma, list | tuple) else [sigma]

    def _at(self, sigma: float) -> kernels.Kernel:
        raise NotImplementedError

    def build(self) -> kernels.Kernel:
        return kernels.multiscale(self.sigma, family=self._at)


class GaussianSpec(_Scales):
    """A Gaussian kernel on a vector."""

    of: VectorField
    """Which of a record's vectors to compare."""

    def _at(self, sigma: float) -> kernels.Kernel:
        return kernels.Gaussian(sigma)


class MeanSpec(_Scales):
    """The normalised sum kernel on pointsets."""

    position_sigma: PositiveFloat | None = None
    """If given, points this far apart match less by a factor e. In the positions' units."""

    def _at(self, sigma: float) -> kernels.Kernel:
        return kernels.MeanKernel(sigma, position_sigma=self.position_sigma)


class NeighbourhoodSpec(MeanSpec):
    """The neighbourhood kernel on pointsets."""

    k: Annotated[int, Field(ge=1)] = 4
    """The points in a neighbourhood, its centre included."""

    def _at(self, sigma: float) -> kernels.Kernel:
        return kernels.NeighbourhoodKernel(sigma, self.k, position_sigma=self.position_sigma)


class SpectralSpec(MeanSpec):
    """The spectral kernel on pointsets."""

    k: Annotated[int, Field(ge=1, le=10)] = 4
    """The points in a neighbourhood, its centre included."""
    alpha: PositiveFloat = 10
    """The distance over which adjacency falls by a factor e. In the positions' units."""
    beta: PositiveFloat = 0.05
    """The tolerance for a difference in the shape of two neighbourhoods."""

    def _at(self, sigma: float) -> kernels.Kernel:
        return kernels.SpectralKernel(
            sigma, self.k, self.alpha, self.beta, position_sigma=self.position_sigma
        )


class Region(Value):
    """A box in the positions' units, y downwards. A side left out is open."""

    left: float | None = None
    top: float | None = None
    right: float | None = None
    bottom: float | None = None

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if any(low >= high for low, high in self._ranges()):
            raise ValueError("the region is empty: left must be below right, and top below bottom")
        return self

    def _ranges(self) -> list[tuple[float, float]]:
        return [
            (-math.inf if low is None else low, math.inf if high is None else high)
            for low, high in ((self.left, self.right), (self.top, self.bottom))
        ]

    def contains(self, positions: Floats) -> Any:
        """Whether each position is inside. The left and top edges are, the others are not."""
        (left, right), (top, bottom) = self._ranges()
        x, y = positions.T[:2]
        return (left <= x) & (x < right) & (top <= y) & (y < bottom)


class ChangepointSpec(Value):
    """One pointset kernel for the points in a region, plus another for the rest."""

    region: Region
    inside: KernelSpec
    outside: KernelSpec

    @model_validator(mode="after")
    def _reads_pointsets(self) -> Self:
        if vectors := (self.inside.fields() | self.outside.fields()) - {"pointset"}:
            raise ValueError(f"a changepoint divides points by position; {min(vectors)} has none")
        return self


_Parts = Annotated[tuple["KernelSpec", ...], Field(min_length=1)]
_MODIFIERS = ("weight", "normalise")


class KernelSpec(Value):
    """A kernel on records with a pointset, an embedding and an appearance. Give one kind."""

    weight: float = 1
    """A factor, applied after normalising."""
    normalise: bool = False
    """Scale so that each record's value with itself is 1, or 0 if it has nothing to compare."""
    sum: _Parts | None = None
    product: _Parts | None = None
    linear: VectorField | None = None
    """The dot product of a vector."""
    gaussian: GaussianSpec | None = None
    mean: MeanSpec | None = None
    neighbourhood: NeighbourhoodSpec | None = None
    spectral: SpectralSpec | None = None
    changepoint: ChangepointSpec | None = None

    @field_validator("weight")
    @classmethod
    def _keeps_definiteness(cls, weight: float) -> float:
        if weight < 0:
            raise ValueError("a negative weight would not give a positive semi-definite kernel")
        return weight

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        kinds = [name for name in type(self).model_fields if name not in _MODIFIERS]
        given = [kind for kind in kinds if getattr(self, kind) is not None]
        if len(given) != 1:
            found = " and ".join(given) or "none"
            raise ValueError(f"a kernel needs exactly one of {', '.join(kinds)}; found {found}")
        return self

    def fields(self) -> set[str]:
        """The attributes of a record that the kernel reads."""
        if parts := self.sum or self.product:
            return set().union(*(part.fields() for part in parts))
        return {self.gaussian.of if self.gaussian else self.linear or "pointset"}

    def build(self) -> kernels.Kernel:
        """The kernel on records."""
        return self._build(on_records=True)

    def _build(self, *, on_records: bool) -> kernels.Kernel:
        if parts := self.sum or self.product:
            built = [part._build(on_records=on_records) for part in parts]
            kernel: kernels.Kernel = reduce(add if self.sum else mul, built)
        elif on_records:
            kernel = kernels.Mapped(self._leaf(), attrgetter(*self.fields()))
        else:
            kernel = self._leaf()
        kernel = kernels.Normalised(kernel) if self.normalise else kernel
        return kernel if self.weight == 1 else kernel * self.weight

    def _leaf(self) -> kernels.Kernel:
        if split := self.changepoint:
            sides = (side._build(on_records=False) for side in (split.inside, split.outside))
            return kernels.pointset_changepoint(split.region.contains, *sides)
        scaled = self.gaussian or self.mean or self.neighbourhood or self.spectral
        return scaled.build() if scaled else kernels.Linear()
