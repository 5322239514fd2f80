"""Talking to servers patiently: back-off, `Retry-After` and progress."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from vidannot.errors import InputError
from vidannot.sources.cache import Damaged
from vidannot.sources.remote import DownloadSettings, Progress, without_login

if TYPE_CHECKING:
    from vidannot.sources.client import Client

T = TypeVar("T")

LONGEST_BACKOFF = 60
LONGEST_WAIT = 600
"""Seconds. When a server asks for more, its links fail and the rest of the batch goes on."""
LONGEST_OPEN_ENDED = 3600
"""Seconds after which a download of unstated length is taken for a live stream."""

_quiet_until: dict[str, float] = {}
"""When each host may be asked again. A `Retry-After` binds every link to that host."""


class Temporary(InputError):
    """A fault that may pass. `wait` is the pause that the server asked for, in seconds."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class _Interruption(BaseException):
    """Carries an exception out through yt-dlp, which would catch or reword it."""


class Session:
    """The requests for one link or one download. Until the first, yt-dlp is not imported."""

    def __init__(self, settings: DownloadSettings, progress: Progress | None = None) -> None:
        self.settings = settings
        self._progress = progress or (lambda done, total: None)
        self._done = 0
        self._total: int | None = None
        self._started = time.monotonic()

    @cached_property
    def client(self) -> Client:
        from vidannot.sources.client import Client

        return Client(self.settings, self._on_progress)

    def close(self) -> None:
        if "client" in vars(self):
            self.client.close()

    def read_json(self, url: str) -> Any:
        def read() -> Any:
            with self.client.get(url) as response:
                body = response.read()
            try:
                return json.loads(body)
            except ValueError as error:
                raise Temporary("the server's reply is not JSON") from error

        return self.retrying(url, read)

    def save(self, url: str, path: Path, size: int | None) -> None:
        """Download one plain file, resuming what an earlier try left."""
        self._total = size
        partial = path.with_suffix(".part")
        if partial.exists() and partial.stat().st_size == size:
            partial.replace(path)  # Stopped after the last byte: there is nothing to resume.
        self.retrying(url, lambda: self.client.save(url, path))

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        """Run `attempt`, which uses the client. Every fault comes out as an InputError."""
        host = urlsplit(without_login(url)).netloc
        failures, furthest = 0, 0
        while True:
            self._await_turn(host)
            try:
                with self.client.explaining():
                    return attempt()
            except _Interruption as interruption:
                raise interruption.args[0] from None
            except Temporary as fault:
                if fault.wait:
                    _quiet_until[host] = time.monotonic() + fault.wait
                # A long download may break any number of times, as long as it advances.
                failures = 1 if self._done > furthest else failures + 1
                furthest = max(furthest, self._done)
                if failures > self.settings.retries:
                    raise InputError(f"{fault}. Try again later") from fault
                backoff = self.settings.retry_wait * 2 ** min(failures - 1, 20)
                if fault.wait <= LONGEST_WAIT:
                    self.pause(min(backoff, LONGEST_BACKOFF))

    def pause(self, seconds: float) -> None:
        """Sleep, while giving `progress` the chance to abort."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._progress(self._done, self._total)
            time.sleep(min(left, 0.2))

    def _await_turn(self, host: str) -> None:
        wait = _quiet_until.get(host, 0) - time.monotonic()
        if wait > LONGEST_WAIT:
            raise InputError(
                f"rate-limited: {host} wants no requests for {wait / 60:.0f} minutes. "
                "Run again after that"
            )
        self.pause(wait)

    def _on_progress(self, status: Mapping[str, Any]) -> None:
        self._total = status.get("total_bytes") or self._total
        self._done = status.get("downloaded_bytes") or self._total or 0
        if self._total and self._done > self._total:
            raise Damaged(f"it has more than the announced {self._total} bytes")
        bounded = self._total or status.get("fragment_count")
        if not bounded and time.monotonic() - self._started > LONGEST_OPEN_ENDED:
            raise InputError("live: the download does not end. Link to a recording instead")
        try:
            self._progress(self._done, self._total)
        except BaseException as error:
            raise _Interruption(error) from error
