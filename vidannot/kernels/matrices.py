"""Gram and distance matrices, built a block at a time in memory that does not grow."""

import math
from collections.abc import Callable, Generator, Sequence
from functools import cache, partial
from itertools import chain, pairwise
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .algebra import Floats, Kernel
from .threads import in_threads, one_blas_thread

_BATCH = 64
"""Items prepared, and compared, together."""
_PANEL = 256
"""Rows held prepared while the columns stream past."""

Items = Sequence[Any] | NDArray[Any]
_Tasks = Generator[Callable[[], Any], None, None]


def gram(
    kernel: Kernel, items: Items, others: Items | None = None, n_jobs: int = 1
) -> NDArray[np.float64]:
    """The kernel between each of n `items` and each of m `others` (by default, `items` again).

    The shape is (n, m), or (n·d, m·d) in d×d blocks if the kernel is matrix-valued.
    `n_jobs` is the number of cores to use, and -1 means all.

    >>> from vidannot.kernels import Linear
    >>> gram(Linear(), [[1, 0], [1, 2]]).tolist()
    [[1.0, 1.0], [1.0, 5.0]]
    """
    rows = list(items)
    columns = rows if others is None else list(others)
    result = np.empty((len(rows), kernel.size, len(columns), kernel.size))
    with one_blas_thread():
        if n_jobs == 1:
            for task in _tasks(result, kernel, rows, columns, _BATCH):
                task()
        else:
            # Short lists are cut finer, so that every core has work.
            batch = min(max(math.ceil(max(len(rows), len(columns)) / 8), 1), _BATCH // 2)
            _share_out(_tasks(result, kernel, rows, columns, batch), n_jobs)
    return result.reshape(len(rows) * kernel.size, len(columns) * kernel.size)


class _Batch:
    """Consecutive items, prepared by the first thread that needs them."""

    def __init__(self, kernel: Kernel, items: list[Any], span: slice) -> None:
        self.span = span
        self._prepare = cache(partial(kernel.prepare, items[span]))
        self._lock = Lock()

    def prepared(self) -> Any:
        with self._lock:
            return self._prepare()


def _tasks(
    result: NDArray[np.float64], kernel: Kernel, rows: list[Any], columns: list[Any], step: int
) -> _Tasks:
    """The work, in order. A batch is freed when the last task that holds it is done."""
    symmetric = columns is rows

    def fill(own: _Batch, theirs: _Batch) -> None:
        block = kernel.compare(own.prepared(), theirs.prepared()).swapaxes(1, 2)
        mirrored = block.transpose(2, 3, 0, 1)
        if own is theirs:
            block = (block + mirrored) / 2  # Symmetric to the last bit.
        elif symmetric:
            result[theirs.span, :, own.span] = mirrored
        result[own.span, :, theirs.span] = block

    for top in range(0, len(rows), _PANEL):
        bottom = min(top + _PANEL, len(rows))
        panel = [_Batch(kernel, rows, span) for span in _spans(top, bottom, step)]
        beyond = _spans(bottom if symmetric else 0, len(columns), step)
        stream = chain(panel if symmetric else (), (_Batch(kernel, columns, s) for s in beyond))
        for theirs, upcoming in pairwise(chain(stream, [None])):
            assert theirs is not None
            if upcoming:  # One thread prepares ahead, so that the others need not wait.
                yield upcoming.prepared
            for own in panel:
                yield partial(fill, own, theirs)
                if own is theirs:
                    break


def _spans(start: int, stop: int, step: int) -> list[slice]:
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


def _share_out(tasks: _Tasks, n_jobs: int) -> None:
    """Each thread takes the next task when it is free. That costs far less than a dispatch."""
    from joblib import cpu_count

    lock, workers = Lock(), n_jobs if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs)

    def take() -> Callable[[], Any] | None:
        with lock:
            return next(tasks, None)

    def work() -> None:
        while task := take():
            task()

    try:
        in_threads([work] * workers, workers)
    finally:
        with lock:
            tasks.close()  # After an error or an interrupt, the other threads stop too.


def distances(
    kernel: Kernel, items: Items, others: Items | None = None, n_jobs: int = 1
) -> NDArray[np.float64]:
    """The induced distance √(k(x, x) + k(y, y) - 2 k(x, y)) of a scalar kernel, as for `gram`.

    >>> from vidannot.kernels import Linear
    >>> distances(Linear(), [[0, 0]], [[3, 4]]).tolist()
    [[5.0]]
    """
    if kernel.size != 1:
        raise ValueError("only a scalar kernel induces a distance")
    if others is None:
        squares = gram(kernel, items, None, n_jobs)
        owns = squares.diagonal().copy()
        squares *= -2
        for row, own in zip(squares, owns, strict=True):
            row += own + owns
    else:
        squares = gram(_SquaredDistance(kernel), items, others, n_jobs)
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


class _SquaredDistance(Kernel):
    """Not a true kernel, but `gram` then prepares each item once for all three terms."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel

    def prepare(self, items: Sequence[Any]) -> tuple[Any, Floats]:
        batch = self._kernel.prepare(items)
        return batch, self._kernel.diagonal(batch)

    def compare(self, rows: tuple[Any, Floats], columns: tuple[Any, Floats]) -> Floats:
        return rows[1][:, None] + columns[1] - 2 * self._kernel.compare(rows[0], columns[0])
