"""Getting every requested file scanned, and only those that are not scanned yet."""

import logging
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from vidannot.config import Config
from vidannot.errors import InputError
from vidannot.intake.pool import Pool
from vidannot.intake.requests import Request
from vidannot.intake.worker import Job
from vidannot.progress import bar
from vidannot.scan.records import Scan
from vidannot.sources.remote import Download, Remote
from vidannot.store.database import Store
from vidannot.store.fingerprints import digest, fingerprint
from vidannot.store.records import Fetched
from vidannot.store.scans import save_scan

COMMIT_SECONDS = 2
"""Photos finish too fast for each to be worth a wait for the disk."""


@dataclass(frozen=True)
class Scanned:
    fingerprint: str
    scan: str


class Batch:
    def __init__(self, store: Store, config: Config, *, show: bool) -> None:
        self.new_scans: set[str] = set()
        self._store, self._config, self._show = store, config, show
        self._pool = Pool(config, show=show)
        self._saved = store.keys(Scan.__name__)
        self._fingerprints: dict[Path | str, str] = {}
        self._causes: dict[Path | str, str] = {}
        """Why there is no scan, by file, link or scan key."""

    def scan(self, requests: list[Request]) -> None:
        links: dict[str, list[Request]] = {}
        for request in requests:
            if remote := request.remote:
                if (fetched := self.fetched(remote)) and _same_version(fetched.remote, remote):
                    self._fingerprints[remote.key] = fetched.fingerprint
                if not isinstance(self.outcome(request), Scanned):
                    links.setdefault(remote.key, []).append(request)
        local = [request for request in requests if not request.remote]
        self._read_fingerprints([file for request in local for file in request.files])
        jobs = [job for request in local for job in self._jobs(request)]
        with self._pool:
            if self._config.scheduler:
                self._run(jobs + [_link_job(each) for same in links.values() for each in same])
            elif links:
                self._pool.start(len(jobs) + len(links))  # Quickest while this is the only thread.
                self._fetch_and_run(jobs, links)
            else:
                self._run(jobs)

    def outcome(self, request: Request, file: Path | None = None) -> Scanned | str:
        """The file's scan, or why there is none. A link's file need not be given."""
        name = request.remote.key if request.remote else file or ""
        if name not in self._fingerprints:
            return self._causes.get(name, "not fetched")
        key = _scan_key(self._fingerprints[name], _job(request, Path(), 0))
        if key not in self._saved:
            return self._causes.get(key, "not scanned")
        return Scanned(self._fingerprints[name], key)

    def fetched(self, remote: Remote) -> Fetched | None:
        return self._store.get_record(Fetched, remote.key)

    def _fetch_and_run(self, local: list[Job], links: dict[str, list[Request]]) -> None:
        from vidannot.sources.links import discard
        from vidannot.sources.prefetch import prefetched

        remotes = [same[0].remote for same in links.values() if same[0].remote]
        with prefetched(remotes, self._config.downloads, show=self._show) as waves:
            for wave in waves:
                jobs, downloads = [], []
                for remote, future in wave:
                    try:
                        downloads.append(download := future.result())
                        self._note_download(remote, download)
                    except InputError as error:
                        self._fingerprints.pop(remote.key, None)
                        self._causes[remote.key] = str(error)
                        continue
                    for request in links[remote.key]:
                        jobs += self._jobs(replace(request, location=download.path))
                self._run(local + jobs)
                local = []
                if not self._config.downloads.keep:
                    for download in downloads:
                        discard(download)

    def _note_download(self, remote: Remote, download: Download) -> None:
        content = fingerprint(download.path)
        self._fingerprints[remote.key] = self._fingerprints[download.path] = content
        location = self._store.remember_path(download.path)
        record = Fetched(
            remote=remote, origin=download.origin, fingerprint=content, location=location
        )
        self._store.put_record(record, remote.key)

    def _read_fingerprints(self, files: Iterable[Path]) -> None:
        """A file whose size and dates are unchanged is not read again."""
        unread = {}
        for file in dict.fromkeys(files):
            try:
                status = file.stat()
            except OSError as error:
                self._causes[file] = f"cannot be read: {error.strerror}"
                continue
            stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
            seen = self._store.get("file", self._store.remember_path(file))
            if seen and seen["stamp"] == stamp:
                self._fingerprints[file] = seen["fingerprint"]
            else:
                unread[file] = stamp
        readers = ThreadPoolExecutor(min(4, self._config.cores))
        try:
            futures = {file: readers.submit(fingerprint, file) for file in unread}
            with bar("Reading", len(unread), show=self._show and len(unread) > 1) as shown:
                for file, future in futures.items():
                    try:
                        self._fingerprints[file] = future.result()
                        seen = {"stamp": unread[file], "fingerprint": future.result()}
                        self._store.put("file", self._store.remember_path(file), seen)
                    except InputError as error:
                        self._causes[file] = str(error)
                    shown.update()
        finally:
            readers.shutdown(cancel_futures=True)
        self._store.commit()

    def _jobs(self, request: Request) -> list[Job]:
        files = [file for file in request.files if file in self._fingerprints]
        return [
            replace(_job(request, file, file.stat().st_size), fingerprint=self._fingerprints[file])
            for file in files
        ]

    def _run(self, jobs: list[Job]) -> None:
        by_key = {_scan_key(job.fingerprint or _link_of(job), job): job for job in jobs}
        committed = time.monotonic()
        unsaved = [job for key, job in by_key.items() if key not in self._saved]
        for outcome in self._pool.run(unsaved):
            job, link = outcome.job, _link_of(outcome.job)
            key = _scan_key(job.fingerprint, job)
            if isinstance(job.source, Remote) and outcome.origin:
                self._fingerprints[link] = job.fingerprint
                record = Fetched(
                    remote=job.source,
                    origin=outcome.origin,
                    fingerprint=job.fingerprint,
                    location=None,
                )
                self._store.put_record(record, link)
            if isinstance(outcome.result, str):
                logging.getLogger(__name__).debug(outcome.trace)
                self._causes[key] = self._causes[link] = outcome.result
                continue
            save_scan(self._store, key, outcome.result)
            self._saved.add(key)
            self.new_scans.add(key)
            if not job.is_photo or time.monotonic() > committed + COMMIT_SECONDS:
                self._store.commit()
                committed = time.monotonic()
        self._store.commit()


def _job(request: Request, source: Path | Remote, size: int) -> Job:
    return Job(source, bool(request.photos), request.scan, request.span, max(1, size))


def _link_job(request: Request) -> Job:
    assert request.remote
    return _job(request, request.remote, request.remote.size or 10**8)


def _link_of(job: Job) -> str:
    return job.source.key if isinstance(job.source, Remote) else ""


def _same_version(before: Remote, now: Remote) -> bool:
    return (before.md5, before.stamp) == (now.md5, now.stamp)


def _scan_key(content: str, job: Job) -> str:
    """Stored scans are found by this, so what goes into it is part of the folder's format."""
    settings, (start, end) = job.settings, job.span
    sampling = (
        float(settings.sample_rate),
        settings.faces_per_track,
        float(start),
        end and float(end),
    )
    return digest(content, settings.detector, settings.features, *() if job.is_photo else sampling)
