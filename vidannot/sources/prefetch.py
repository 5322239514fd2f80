"""Downloading the next videos while the present ones are scanned."""

import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager

from vidannot.progress import bar
from vidannot.sources.links import fetch
from vidannot.sources.remote import Download, Remote
from vidannot.web.settings import DownloadSettings


@contextmanager
def prefetched(
    remotes: list[Remote], settings: DownloadSettings, *, show: bool
) -> Iterator[Iterator[list[tuple[Remote, Future[Download]]]]]:
    """Waves of finished downloads. At most `settings.ahead` more are fetched during each."""
    downloads = [(remote, Future[Download]()) for remote in remotes]
    permits, stopped = threading.Semaphore(0), threading.Event()

    def download_all() -> None:
        for number, (remote, future) in enumerate(downloads, 1):
            permits.acquire()
            if stopped.is_set():
                return
            with bar(f"Fetching {number} of {len(downloads)}", remote.size, show=show) as shown:

                def progress(held: int, total: int | None) -> None:
                    if stopped.is_set():
                        raise CancelledError
                    shown.total = total
                    shown.update(held - shown.n)

                try:
                    future.set_result(fetch(remote, settings, progress))
                except Exception as error:
                    future.set_exception(error)

    def waves() -> Iterator[list[tuple[Remote, Future[Download]]]]:
        waiting, allowed = deque(downloads), 0
        while waiting:
            allowed = _allow(permits, allowed, 1)
            waiting[0][1].exception()  # Waits for it.
            wave = []
            while waiting and waiting[0][1].done():
                wave.append(waiting.popleft())
            allowed = _allow(permits, allowed - len(wave), settings.ahead)
            yield wave

    # A daemon, so that Ctrl-C need not wait for a silent server.
    threading.Thread(target=download_all, daemon=True).start()
    try:
        yield waves()
    finally:
        stopped.set()
        permits.release()


def _allow(permits: threading.Semaphore, allowed: int, wanted: int) -> int:
    if wanted > allowed:
        permits.release(wanted - allowed)
    return max(allowed, wanted)
