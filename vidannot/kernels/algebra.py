"""What a kernel is, and the six rules that make new positive semi-definite kernels from old."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]


def require_positive(**parameters: float | None) -> None:
    """Refuse any given parameter that is not a finite number above zero."""
    for name, value in parameters.items():
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"{name} must be a positive number, not {value}")


class Kernel(ABC):
    """A positive semi-definite function of two items, whose values are d×d matrices.

    A scalar kernel has d = 1. Kernels work on batches, so a composition is as fast as its parts.
    """

    __array_ufunc__ = None  # Makes `numpy_scalar * kernel` come to __rmul__.

    @property
    def size(self) -> int:
        """d."""
        return 1

    @abstractmethod
    def prepare(self, items: Sequence[Any]) -> Any:
        """Do the work that concerns one item at a time, for a batch of at least one."""

    @abstractmethod
    def compare(self, rows: Any, columns: Any) -> Floats:
        """The values between two prepared batches, shape (n, m, d, d)."""

    def diagonal(self, batch: Any) -> Floats:
        """The value of each prepared item with itself, shape (n, d, d)."""
        return np.moveaxis(np.diagonal(self.compare(batch, batch)), -1, 0)

    def __call__(self, item: Any, other: Any) -> float | Floats:
        """One value: a float from a scalar kernel, otherwise a d×d array."""
        value: Floats = self.compare(self.prepare([item]), self.prepare([other]))[0, 0]
        return float(value[0, 0]) if self.size == 1 else value

    def __add__(self, other: Kernel) -> Kernel:
        if not isinstance(other, Kernel):
            return NotImplemented
        if self.size != other.size:
            raise ValueError(f"cannot add kernels of sizes {self.size} and {other.size}")
        return Combined(np.add, (*_terms(self, np.add), other))

    def __mul__(self, other: Kernel | float) -> Kernel:
        if isinstance(other, Real):
            if not 0 <= float(other) < math.inf:
                raise ValueError(f"a kernel times {other} is not positive semi-definite")
            return Transformed(self, math.sqrt(other) * np.eye(self.size))
        if not isinstance(other, Kernel):
            return NotImplemented
        if self.size != other.size and 1 not in (self.size, other.size):
            raise ValueError(f"cannot multiply kernels of sizes {self.size} and {other.size}")
        return Combined(np.multiply, (*_terms(self, np.multiply), other))

    __rmul__ = __mul__


def _terms(kernel: Kernel, operation: np.ufunc) -> tuple[Kernel, ...]:
    """Keeps a long sum or product flat, and so clear of the recursion limit."""
    if isinstance(kernel, Combined) and kernel.operation is operation:
        return kernel.parts
    return (kernel,)


@dataclass(frozen=True)
class Combined(Kernel):
    """Rules 1 and 3: the sum or the element-wise product. Made by `+` and `*`."""

    operation: np.ufunc
    parts: tuple[Kernel, ...]

    @property
    def size(self) -> int:
        return max(part.size for part in self.parts)

    def prepare(self, items: Sequence[Any]) -> list[Any]:
        return [part.prepare(items) for part in self.parts]

    def compare(self, rows: list[Any], columns: list[Any]) -> Floats:
        batches = zip(self.parts, rows, columns, strict=True)
        return reduce(self.operation, (part.compare(a, b) for part, a, b in batches))

    def diagonal(self, batch: list[Any]) -> Floats:
        batches = zip(self.parts, batch, strict=True)
        return reduce(self.operation, (part.diagonal(a) for part, a in batches))


class Outer(Kernel):
    """Rule 4: f(x) f(x')ᵀ, where f gives a vector of `size` values or a matrix of `size` rows."""

    def __init__(self, function: Callable[[Any], ArrayLike], size: int = 1) -> None:
        self.function = function
        self._size = size

    @property
    def size(self) -> int:
        return self._size

    def prepare(self, items: Sequence[Any]) -> Floats:
        values = np.array([np.atleast_1d(self.function(item)) for item in items], dtype=float)
        if values.shape[1] != self.size:
            raise ValueError(f"the function gave {values.shape[1]} values, but size is {self.size}")
        return values.reshape(len(items), self.size, -1)

    def compare(self, rows: Floats, columns: Floats) -> Floats:
        return np.tensordot(rows, columns, (2, 2)).swapaxes(1, 2)


class Transformed(Kernel):
    """Rule 5: Bᵀ k B, for a d×r matrix B. With B = √s I it is rule 2, the scaling `s * k`."""

    def __init__(self, kernel: Kernel, matrix: ArrayLike) -> None:
        self.kernel = kernel
        self.matrix = np.array(matrix, dtype=float, ndmin=2)
        if self.matrix.shape[:-1] != (kernel.size,) or not np.isfinite(self.matrix).all():
            raise ValueError(f"B must be a finite matrix of {kernel.size} rows")

    @property
    def size(self) -> int:
        return int(self.matrix.shape[1])

    def prepare(self, items: Sequence[Any]) -> Any:
        return self.kernel.prepare(items)

    def compare(self, rows: Any, columns: Any) -> Floats:
        return self._apply(self.kernel.compare(rows, columns))

    def diagonal(self, batch: Any) -> Floats:
        return self._apply(self.kernel.diagonal(batch))

    def _apply(self, values: Floats) -> Floats:
        matrix: Floats = self.matrix
        if self.kernel.size == 1:  # Far quicker than a stack of 1×1 matrix products.
            return values * (matrix.T @ matrix)
        return matrix.T @ values @ matrix


@dataclass(frozen=True)
class Mapped(Kernel):
    """Rule 6: k(φ(x), φ(x'))."""

    kernel: Kernel
    function: Callable[[Any], Any]

    @property
    def size(self) -> int:
        return self.kernel.size

    def prepare(self, items: Sequence[Any]) -> Any:
        return self.kernel.prepare([self.function(item) for item in items])

    def compare(self, rows: Any, columns: Any) -> Floats:
        return self.kernel.compare(rows, columns)

    def diagonal(self, batch: Any) -> Floats:
        return self.kernel.diagonal(batch)


@dataclass(frozen=True)
class Normalised(Kernel):
    """k(x, x') / √(k(x, x) k(x', x')), by rules 3 and 4; 0 where either divisor is 0.

    A matrix-valued kernel is normalised a component at a time.
    """

    kernel: Kernel

    @property
    def size(self) -> int:
        return self.kernel.size

    def prepare(self, items: Sequence[Any]) -> tuple[Any, Floats]:
        batch = self.kernel.prepare(items)
        squares = np.diagonal(self.kernel.diagonal(batch), axis1=1, axis2=2)
        return batch, np.where(squares > 0, squares, np.inf) ** -0.5

    def compare(self, rows: tuple[Any, Floats], columns: tuple[Any, Floats]) -> Floats:
        values = self.kernel.compare(rows[0], columns[0])
        return values * rows[1][:, None, :, None] * columns[1][None, :, None, :]

    def diagonal(self, batch: tuple[Any, Floats]) -> Floats:
        return self.kernel.diagonal(batch[0]) * batch[1][:, :, None] * batch[1][:, None, :]
