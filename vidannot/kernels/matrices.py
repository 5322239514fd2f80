"""Gram and distance matrices, built a block at a time in memory that does not grow."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from .algebra import Kernel

_BATCH = 64
"""Items prepared, and compared, together."""
_PANEL = 256
"""Rows held prepared while the columns stream past."""

Items = Sequence[Any] | NDArray[Any]
_Map = Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]


def gram(
    kernel: Kernel, items: Items, others: Items | None = None, n_jobs: int = 1
) -> NDArray[np.float64]:
    """The kernel between each of n `items` and each of m `others` (by default, `items` again).

    The shape is (n, m), or (n·d, m·d) in d×d blocks if the kernel is matrix-valued.
    `n_jobs` is the number of cores to use, and -1 means all.
    """
    rows = list(items)
    columns = rows if others is None else list(others)
    result = np.empty((len(rows), kernel.size, len(columns), kernel.size))
    with _workers(n_jobs) as (run, count):
        share = math.ceil(max(len(rows), len(columns), 1) / (1 if count == 1 else 4 * count))
        batch = min(_BATCH, max(_PANEL // (4 * count), 8), share)
        for top in range(0, len(rows), _PANEL):
            _fill_panel(result, kernel, rows, columns, top, batch, run)
    return result.reshape(len(rows) * kernel.size, len(columns) * kernel.size)


def _fill_panel(
    result: NDArray[np.float64],
    kernel: Kernel,
    rows: list[Any],
    columns: list[Any],
    top: int,
    batch: int,
    run: _Map,
) -> None:
    """Fill the rows from `top`. If the matrix is symmetric, fill one triangle and mirror it."""
    bottom = min(top + _PANEL, len(rows))
    spans = _spans(top, bottom, batch)
    prepared = run(kernel.prepare, [rows[start:stop] for start, stop in spans])
    panel = dict(zip(spans, prepared, strict=True))
    symmetric = columns is rows

    def fill(span: tuple[int, int]) -> None:
        across = slice(*span)
        theirs = panel[span] if symmetric and span in panel else kernel.prepare(columns[across])
        for own_span, own in panel.items():
            if symmetric and own_span > span:
                break
            block = kernel.compare(own, theirs).swapaxes(1, 2)
            mirrored = block.transpose(2, 3, 0, 1)
            if symmetric and own_span == span:
                block = (block + mirrored) / 2  # Symmetric to the last bit.
            elif symmetric:
                result[across, :, slice(*own_span)] = mirrored
            result[slice(*own_span), :, across] = block

    # The longest tasks go first, so that the workers finish together.
    beyond = _spans(bottom if symmetric else 0, len(columns), batch)
    run(fill, beyond + spans[::-1] if symmetric else beyond)


def _spans(start: int, stop: int, step: int) -> list[tuple[int, int]]:
    return [(first, min(first + step, stop)) for first in range(start, stop, step)]


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _workers(n_jobs: int) -> Iterator[tuple[_Map, int]]:
    """A map function and its number of threads. BLAS's own threads only slow blocks this small."""
    with _blas().limit(limits=1):
        if n_jobs == 1:
            yield lambda function, tasks: list(map(function, tasks)), 1
            return
        from joblib import Parallel, delayed, effective_n_jobs, parallel_config

        with parallel_config(backend="threading"), Parallel(n_jobs) as pool:
            count = effective_n_jobs(n_jobs)
            yield lambda function, tasks: pool(map(delayed(function), tasks)), count


def distances(
    kernel: Kernel, items: Items, others: Items | None = None, n_jobs: int = 1
) -> NDArray[np.float64]:
    """The induced distance √(k(x, x) + k(y, y) - 2 k(x, y)) of a scalar kernel, as for `gram`."""
    if kernel.size != 1:
        raise ValueError("only a scalar kernel induces a distance")
    squares = gram(kernel, items, others, n_jobs)
    if others is None:
        of_rows = of_columns = squares.diagonal().copy()
    else:
        of_rows, of_columns = _diagonal(kernel, items), _diagonal(kernel, others)
    squares *= -2
    for row, own in zip(squares, of_rows, strict=True):
        row += own + of_columns
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def _diagonal(kernel: Kernel, items: Items) -> NDArray[np.float64]:
    values = np.empty(len(items))
    for start, stop in _spans(0, len(items), _BATCH):
        values[start:stop] = kernel.diagonal(kernel.prepare(list(items[start:stop]))).ravel()
    return values
