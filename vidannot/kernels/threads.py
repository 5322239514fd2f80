"""Sharing work among threads. The time goes to matrix products, which release the interpreter."""

import multiprocessing
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


def in_threads(tasks: Iterable[Callable[[], Result]], n_jobs: int) -> list[Result]:
    from joblib import Parallel, delayed

    chosen = multiprocessing.get_start_method(allow_none=True)
    try:
        return list(Parallel(n_jobs, backend="threading")(delayed(task)() for task in tasks))
    finally:  # joblib fixes the program's way of starting processes, which is not ours to choose.
        multiprocessing.set_start_method(chosen, force=True)


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS's own threads only slow small blocks, and would use cores that nobody granted."""
    limit: AbstractContextManager[Any] = _blas().limit(limits=1)
    return limit


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
