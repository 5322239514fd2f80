"""Where tasks run: in local worker processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import ssl
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress

import psutil

from vidannot.config import Certificates
from vidannot.errors import UsageError, needs_extra
from vidannot.limits import WORKER_ENVIRONMENT
from vidannot.wording import one_line


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    import loky

    # A fork spares a worker its imports, but is safe only while no other thread can hold a lock.
    is_prepared = sys.platform == "linux" and WORKER_ENVIRONMENT.items() <= os.environ.items()
    can_fork = is_prepared and psutil.Process().num_threads() == 1
    executor = loky.ProcessPoolExecutor(
        count,
        context=multiprocessing.get_context("fork") if can_fork else None,
        initializer=_start_worker,
        initargs=(os.getpid(),),
        env=WORKER_ENVIRONMENT,
    )
    try:
        with _interrupts_held():
            executor.submit(int)  # The first task starts the workers.
        yield executor
    finally:
        executor.shutdown(kill_workers=True)  # They hold nothing that is not lost or saved.


@contextmanager
def cluster_workers(address: str, tls: Certificates | None) -> Iterator[Executor]:
    with needs_extra("dask", "`scheduler`"):
        from distributed import Client, Security
    files = (
        {"tls_ca_file": tls.ca, "tls_client_cert": tls.cert, "tls_client_key": tls.key}
        if tls
        else {}
    )
    for path in filter(None, files.values()):
        if not path.is_file():
            raise UsageError(f"tls: {path}: no such file")
    try:
        # With certificates, Dask then refuses a plain `tcp://` rather than send faces in the clear.
        security = Security(bool(tls) or None, **{k: str(p) for k, p in files.items() if p})  # type: ignore[no-untyped-call]
        client = Client(address, timeout=10, security=security, set_as_default=False)  # type: ignore[no-untyped-call]
        client.wait_for_workers(1, timeout=30)
    except (TypeError, RuntimeError, ssl.SSLError) as error:
        advice = "a `tls://` address needs `tls`, with certificates that the scheduler trusts"
        raise UsageError(f"{address}: {advice} ({one_line(error)})") from error
    except OSError as error:
        raise UsageError(f"{address}: no Dask scheduler with workers answers") from error
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]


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
    gc.set_threshold(700)  # Cycles can hold whole frames.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Decoders chatter; our errors travel as results.
    sys.setswitchinterval(0.0002)  # The decoding thread needs the interpreter briefly but often.

    def follow_parent() -> None:
        # Not `os.getppid`, which on Windows goes on naming a parent that has died.
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
