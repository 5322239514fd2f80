"""Talking to servers patiently: back-off, `Retry-After`, resuming and progress."""

import json
import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from vidannot.errors import InputError
from vidannot.web.client import Client
from vidannot.web.faults import Damaged, Temporary, writing
from vidannot.web.settings import DownloadSettings

T = TypeVar("T")
Progress = Callable[[int, int | None], None]
"""Receives the bytes held so far, and the total if it is known. What it raises ends the work."""

LONGEST_BACKOFF = 60
LONGEST_WAIT = 600
"""Seconds. When a server asks for more, its links fail and the rest of the batch goes on."""
LONGEST_OPEN_ENDED = 3600
"""Seconds after which a download of unstated length is taken for a live stream."""

_quiet_until: dict[str, float] = {}
"""When each host may be asked again. A `Retry-After` binds every link to that host."""
UNREACHABLE = 60
"""Seconds for which a host that did not answer is spared further checks."""
_unreachable_until: dict[str, float] = {}

log = logging.getLogger(__name__)


class _Interruption(BaseException):
    """Carries an exception out through a downloader, which would catch or reword it."""


class Session(ExitStack):
    """The requests for one link or one download."""

    def __init__(self, settings: DownloadSettings, progress: Progress | None = None) -> None:
        super().__init__()
        self.settings, self._retries = settings, settings.retries
        self.failures = 0
        """Failed tries since the last that made progress."""
        self._progress = progress or (lambda done, total: None)
        self._done = 0
        self._total: int | None = None
        self._started = time.monotonic()

    @cached_property
    def client(self) -> Client:
        client = Client(self.settings)
        self.callback(client.close)
        return client

    def read_json(self, url: str) -> Any:
        def read() -> Any:
            with self.client.get(url) as reply:
                body = reply.read()
            try:
                return json.loads(body)
            except ValueError as error:
                raise Temporary("the server's reply is not JSON") from error

        return self.retrying(url, read)

    def save(self, url: str, path: Path, size: int | None) -> None:
        """Download to `path`, going on from what an earlier try left there."""

        def resume() -> None:
            held = path.stat().st_size if path.exists() else 0
            self._done, self._total = held, size
            if held and held == size:
                return
            wanted = {"Range": f"bytes={held}-"} if held else {}
            with self.client.get(url, {"Accept-Encoding": "identity", **wanted}) as reply:
                length = reply.headers.get("Content-Length", "")
                if length == "0":
                    raise Temporary("the download broke off: the server sent nothing")
                if not reply.headers.get("Content-Range", "").startswith(f"bytes {held}-"):
                    held = 0
                total = held + int(length) if length.isdecimal() else size
                with writing(), path.open("ab" if held else "wb") as file:
                    for chunk in reply.iter_raw():
                        held += file.write(chunk)
                        file.flush()
                        self.advance(held, total)

        self.retrying(url, resume)

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        """Run `attempt` until it raises no `Temporary`, or has done so too often."""
        host = urlsplit(url).netloc.rpartition("@")[2]
        self.failures = furthest = 0
        while True:
            self._await_turn(host)
            try:
                return attempt()
            except _Interruption as interruption:
                raise interruption.args[0] from None
            except Temporary as fault:
                if fault.wait:
                    _quiet_until[host] = time.monotonic() + fault.wait
                # A long download may break any number of times, as long as it advances.
                self.failures = 1 if self._done > furthest else self.failures + 1
                furthest = max(furthest, self._done)
                if self.failures > self._retries:
                    raise InputError(f"{fault}. Try again later") from fault
                backoff = self.settings.retry_wait * 2 ** min(self.failures - 1, 20)
                if fault.wait <= LONGEST_WAIT:
                    self.pause(min(backoff, LONGEST_BACKOFF))

    def recheck(self, link: str, ask: Callable[[], T]) -> T | None:
        """Ask once about what is already known. None, with a warning, if there is no answer."""
        host = urlsplit(link).netloc
        if time.monotonic() < _unreachable_until.get(host, 0):
            return None
        self._retries = 0
        try:
            return ask()
        except InputError as error:
            if isinstance(error.__cause__, Temporary):
                _unreachable_until[host] = time.monotonic() + UNREACHABLE
                log.warning(f"{host} does not answer, so its videos are taken to be unchanged.")
            else:
                log.warning(f"{link} keeps its results, but cannot be checked: {error}")
            return None
        finally:
            self._retries = self.settings.retries

    def advance(self, done: int, total: int | None, *, ends: bool = False) -> None:
        """Note that `done` bytes are held. `ends` vouches for a download of unknown size."""
        self._done, self._total = done, total or self._total
        if self._total and done > self._total:
            raise Damaged(f"it has more than the announced {self._total} bytes")
        if not (self._total or ends) and time.monotonic() - self._started > LONGEST_OPEN_ENDED:
            raise InputError("live: the download does not end. Link to a recording instead")
        try:
            self._progress(done, self._total)
        except BaseException as error:
            raise _Interruption(error) from error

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
