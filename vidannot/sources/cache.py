"""The download cache. A file gets its final name only when it is whole and verified.

    NAME-HASH.mp4    the media
    HASH.json        its name, size, origin and version
    HASH.partial/    a download under way

A server's words reach a path only as a hash, or as ASCII letters and digits.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from vidannot.errors import UsageError
from vidannot.files import write_file
from vidannot.results import Origin
from vidannot.sources.remote import Download, Remote
from vidannot.sources.renditions import video_suffix
from vidannot.values import Value
from vidannot.web.faults import Damaged, writing
from vidannot.web.settings import DownloadSettings


class _Record(Value):
    name: str
    size: int
    origin: Origin
    version: str | None = None


def digest(*parts: object) -> str:
    """Not `keys.digest`: downloads and links are stored under these names."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


class Slot:
    """One video's place in the cache."""

    def __init__(self, remote: Remote, settings: DownloadSettings) -> None:
        if settings.folder is None:
            raise UsageError("downloads.folder is not set")
        self._folder = settings.folder.absolute()
        self._hash, self._version = digest(remote.key), remote.version
        self._record = self._folder / f"{self._hash}.json"
        self._staging = self._folder / f"{self._hash}.partial"

    def find(self) -> Download | None:
        try:
            record = _Record.model_validate_json(self._record.read_bytes())
            path = self._folder / Path(record.name).name
            whole = path.stat().st_size == record.size and record.version in (None, self._version)
        except (OSError, ValidationError):
            return None
        return Download(path=path, origin=record.origin) if whole else None

    @contextmanager
    def locked(self, pause: Callable[[float], None]) -> Iterator[None]:
        """Keep other threads and processes out of this slot, or wait for them to finish."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._folder / ".locks" / self._hash)
        while not lock.is_locked:
            try:
                with writing():
                    lock.acquire(blocking=False)
            except Timeout:
                pause(0.2)
        try:
            yield
        finally:
            lock.release()

    def staged(self, *version: object) -> Path:
        """Where to download. A partial file is only resumed by the same `version` of the video."""
        with writing():
            self._staging.mkdir(exist_ok=True)
        return self._staging / digest(*version)

    def clear(self) -> None:
        """Forget what was partly downloaded."""
        shutil.rmtree(self._staging, ignore_errors=True)

    def keep(self, staged: Path, remote: Remote) -> Download:
        """Verify a finished download and give it its final name."""
        stem = "-".join(re.findall(r"[a-z0-9]+", remote.name.lower()))[:60] or "video"
        path = self._folder / f"{stem}-{self._hash}{video_suffix(remote.file) or '.video'}"
        with writing():
            if fault := _fault(staged, remote):
                self.clear()
                raise Damaged(fault)
            with staged.open("rb+") as file:
                os.fsync(file.fileno())
            record = _Record(
                name=path.name,
                size=staged.stat().st_size,
                origin=remote.origin,
                version=self._version,
            )
            write_file(self._record, record.model_dump_json())
            staged.replace(path)
        self.clear()
        return Download(path=path, origin=remote.origin)


def discard(path: Path) -> None:
    """Delete a download from the cache."""
    path.unlink(missing_ok=True)
    path.with_name(f"{path.stem.rpartition('-')[2]}.json").unlink(missing_ok=True)


def _fault(path: Path, remote: Remote) -> str | None:
    size = path.stat().st_size
    if remote.size not in (None, size):
        return f"it has {size} bytes instead of {remote.size}"
    if remote.md5:
        with path.open("rb") as file:
            md5 = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        if md5.hexdigest() != remote.md5.lower():
            return "its checksum is not the published one"
    return None
