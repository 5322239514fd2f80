"""Local worker processes as a joblib backend.

joblib's own would run a lone task in this process, where a decoder's crash ends the run, and would
start each worker as a new interpreter, which takes longer than scanning a short clip.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from joblib import ParallelBackendBase
from joblib.externals import loky


class Processes(ParallelBackendBase):  # type: ignore[misc]
    """Workers last until `close`, or until one of them dies."""

    supports_retrieve_callback = True

    def __init__(self, count: int) -> None:
        super().__init__(nesting_level=0)
        self._count = count
        self._executor: Any = None

    def start(self) -> None:
        if self._executor:
            return
        options: dict[str, Any] = {"initializer": _start_worker, "initargs": (os.getpid(),)}
        if _can_fork():
            self._executor = ProcessPoolExecutor(
                self._count, multiprocessing.get_context("fork"), **options
            )
        else:
            one_thread = {"OPENBLAS_NUM_THREADS": "1"}
            self._executor = loky.ProcessPoolExecutor(self._count, env=one_thread, **options)
        with _interrupts_held():
            self._executor.submit(int)  # The first task starts the workers.

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            for process in list(executor._processes.values()):
                process.terminate()  # They hold nothing that is not already lost or saved.
            # Or a result that was cut off halfway would be waited for without end.
            executor._result_queue._writer.close()
            executor.shutdown(wait=True)

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, self._count)

    def submit(
        self, task: Callable[[], Any], callback: Callable[[Future[Any]], None]
    ) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(task)
        except RuntimeError as broken:
            future = Future()
            future.set_exception(broken)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self.close()


def _can_fork() -> bool:
    """A fork is safe only while no other thread, ours or a library's, can be holding a lock."""
    return sys.platform == "linux" and psutil.Process().num_threads() == 1


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the held signal, so Ctrl-C cannot break into their start with a traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    """The parent alone answers Ctrl-C, and a worker does not outlive it."""
    gc.freeze()  # Or the collector would copy every page that a fork inherits.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Decoders chatter; our errors travel as results.
    gc.set_threshold(700)  # Cycles can hold whole frames.
    sys.setswitchinterval(0.0002)  # The decoding thread needs the interpreter briefly but often.

    def follow_parent() -> None:
        # Not `os.getppid`, which on Windows goes on naming a parent that has died.
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
