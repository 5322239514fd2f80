"""Fetching the model files: patient with a poor link, and quick to notice that there is none."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from threading import Thread

from filelock import FileLock

from vidannot.errors import InputError, ModelError
from vidannot.faces.model_files import ModelFile
from vidannot.progress import bar
from vidannot.web.faults import Damaged, Refused, Unwritable, writing
from vidannot.web.session import Session
from vidannot.web.settings import DownloadSettings

PATIENCE = DownloadSettings(retries=8, retry_wait=0.25, timeout=30)
OFFLINE_TRIES, OFFLINE_SECONDS = 3, 8
"""A machine that makes no connection within either is taken to be offline."""
FIRST_BYTE_SECONDS = 60
"""Some firewalls take a connection and never answer."""


def download(models: list[ModelFile], folder: Path, *, show: bool) -> None:
    """Put the files into `folder`, checked. What a failed call fetched, the next one resumes."""
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    try:
        with writing():
            folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder / ".lock").acquire()
        with lock, bar("Fetching the face models", sum(m.size for m in models), show=show) as shown:
            for held in _Download(hub, models, folder).follow():
                shown.update(held - shown.n)
    except InputError as error:
        cause = str(error).removesuffix(". Try again later")
        if isinstance(error, Refused):
            cause = f"HTTP {error.args[0]}"
        elif isinstance(error, Unwritable):
            cause = f"{folder}: {error.args[0]}"
        raise ModelError(f"the face models cannot be fetched from {hub} ({cause})") from error


class _Download:
    """Runs in a thread, because no socket timeout covers a name look-up that hangs."""

    def __init__(self, hub: str, models: list[ModelFile], folder: Path) -> None:
        self._hub, self._models, self._folder = hub, models, folder
        self._session = Session(PATIENCE, self._note)
        self._finished = self._held = 0
        self._is_abandoned = False
        self._error: Exception | None = None

    def follow(self) -> Iterator[int]:
        """The bytes held so far, until the download ends."""
        client, started = self._session.client, time.monotonic()
        thread = Thread(target=self._run, daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                waited = time.monotonic() - started
                if not client.has_connected and (
                    waited > OFFLINE_SECONDS or self._session.failures >= OFFLINE_TRIES
                ):
                    raise InputError("no connection")
                if not self._held and waited > FIRST_BYTE_SECONDS:
                    raise InputError("no answer")
                yield self._held
                thread.join(0.05)
        finally:
            self._is_abandoned = True
            thread.join(0.3)
        if self._error:
            raise self._error

    def _note(self, held: int, total: int | None) -> None:
        if self._is_abandoned:
            raise CancelledError
        self._held = self._finished + held

    def _run(self) -> None:
        try:
            with self._session:
                for model in self._models:
                    self._fetch(model, self._folder / model.name)
                    self._finished += model.size
        except Exception as error:
            self._error = error

    def _fetch(self, model: ModelFile, path: Path) -> None:
        if model.is_at(path):  # Another run fetched it while we waited for the lock.
            return
        link = f"{self._hub}/{model.repository}/resolve/main/{model.name}"
        partial = path.with_suffix(".partial")
        for _ in range(2):
            with suppress(Damaged):
                self._session.save(link, partial, model.size)
            with writing():
                if model.is_at(partial):
                    partial.replace(path)
                    return
                partial.unlink(missing_ok=True)
        raise InputError("the download fails its SHA-256 check")
