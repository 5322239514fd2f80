"""Downloading the next videos, one at a time, while the present ones are scanned."""

from collections.abc import Iterable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from queue import SimpleQueue
from threading import Thread

from vidannot.progress import bar
from vidannot.sources.cache import discard
from vidannot.sources.remote import Download, Remote
from vidannot.web.settings import DownloadSettings


class Prefetcher(ExitStack):
    def __init__(self, settings: DownloadSettings, *, show: bool) -> None:
        super().__init__()
        self._settings, self._show = settings, show
        self._downloads: dict[str, Future[Download]] = {}
        self._queue: SimpleQueue[tuple[Remote, Future[Download]] | None] = SimpleQueue()
        self._thread: Thread | None = None

    def request(self, remote: Remote) -> Future[Download]:
        if not self._thread:  # A daemon, so that Ctrl-C need not wait for a silent server.
            self._thread = Thread(target=self._download_all, daemon=True)
            self._thread.start()
            self.callback(self._stop)
        if remote.key not in self._downloads:
            self._queue.put((remote, self._downloads.setdefault(remote.key, Future())))
        return self._downloads[remote.key]

    def release(self, needed: Iterable[Remote | None]) -> None:
        """Let go of the other downloads, and delete them unless the user keeps downloads."""
        if self._downloads:
            for key in self._downloads.keys() - {remote.key for remote in needed if remote}:
                download = self._downloads.pop(key)
                if not (download.exception() or self._settings.keep):
                    discard(download.result().path)

    def _stop(self) -> None:
        self._thread = None
        self._queue.put(None)

    def _download_all(self) -> None:
        while self._thread and (request := self._queue.get()):
            try:
                request[1].set_result(self._download(request[0]))
            except Exception as error:
                request[1].set_exception(error)

    def _download(self, remote: Remote) -> Download:
        from vidannot.sources.links import fetch

        with bar("Fetching", remote.size, show=self._show) as shown:

            def progress(held: int, total: int | None) -> None:
                if not self._thread:
                    raise CancelledError
                shown.total = total
                shown.update(held - shown.n)

            return fetch(remote, self._settings, progress)
