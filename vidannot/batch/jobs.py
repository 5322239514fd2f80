"""Which files of a run need work, and what came of it. Nothing here reads a file's content."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from vidannot.batch.tasks import Job, Outcome
from vidannot.media.fingerprints import FINGERPRINTER, Fingerprint
from vidannot.paths import stored_path
from vidannot.scan.analysers import keys_of, with_needs
from vidannot.settings import ScanSettings, Settings
from vidannot.sources.remote import Remote
from vidannot.sources.requests import Request
from vidannot.store.records import Fetched, File

UNKNOWN_SIZE = 10**8
SEGMENT_BYTES = 10**6
"""Few segments are smaller."""


def most_tasks(requests: Iterable[Request]) -> int:
    """About how many workers they could keep busy, judged before any file is read."""
    count = 0
    for request in requests:
        with suppress(OSError):
            size = request.location.stat().st_size if request.location else UNKNOWN_SIZE
            count += len(request.photos) or size // SEGMENT_BYTES + 1
    return max(1, count)


def size_and_dates(status: os.stat_result) -> tuple[int, int, int]:
    """They tell whether a file may have changed, without reading it."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass
class Batch:
    """What is known of the files: at first what the folder has kept, then also each outcome."""

    folder: Path
    settings: Settings
    fingerprints: dict[str, Fingerprint]
    """By a key of the file's path, size and dates, so that an unchanged file is not read again."""
    links: dict[str, Fetched]
    analyses: set[str]
    """The keys of those that are stored."""
    wants_former: bool
    """Whether the folder knows some file only by its fingerprint of format 1."""
    new_analyses: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)
    """The keys of those that were tried in vain."""
    causes: dict[Path | str, str] = field(default_factory=dict)
    """Why there is no result, by file, link or content."""
    _stamps: dict[Path, tuple[str, int]] = field(default_factory=dict)
    """Each file's key in `fingerprints`, and its size."""

    def scan_settings(self, request: Request) -> ScanSettings:
        if not request.sampling:
            return self.settings.scan
        return ScanSettings.model_validate(self.settings.scan.model_dump() | request.sampling)

    def to_fingerprint(self, requests: Iterable[Request]) -> list[Job]:
        jobs = {}
        for request in requests:
            for path in (file for file in request.files if isinstance(file, Path)):
                try:
                    status = path.stat()
                except OSError as error:
                    self.causes[path] = f"cannot be read: {error.strerror}"
                    continue
                key = FINGERPRINTER.key(stored_path(path, self.folder), size_and_dates(status))
                self._stamps[path] = key, (size := max(1, status.st_size))
                known = self.fingerprints.get(key)
                if not known or (self.wants_former and not known.former):
                    jobs[path] = Job(path, request.times, size, wants_former=self.wants_former)
        return list(jobs.values())

    def to_analyse(self, requests: Iterable[Request]) -> list[Job]:
        """A job for each content that lacks a current analysis, with only the analysers due."""
        jobs: dict[object, Job] = {}
        for request in requests:
            scan, times = self.scan_settings(request), request.times
            for source in request.files:
                known = self.fingerprint(source)
                keys = keys_of(known.as_shown if known else str(source), scan, times)
                due = with_needs({name for name, key in keys.items() if key not in self.analyses})
                if due and isinstance(source, Remote):
                    size = source.size or UNKNOWN_SIZE
                    job = Job(source, times, size, scan, due, wants_former=self.wants_former)
                elif due and known and isinstance(source, Path):
                    job = Job(source, times, self._stamps[source][1], scan, due, known)
                else:
                    continue
                jobs.setdefault(tuple(keys.values()), job)
        return [segment for job in jobs.values() for segment in self.segments_due(job)]

    def segments_due(self, job: Job) -> list[Job]:
        """At least one, since it is an outcome that sets off their joining."""
        return [each for each in job.segments if not self.has(each)] or job.segments[-1:]

    def has(self, job: Job) -> bool:
        return bool(job.fingerprint) and not self.lacking(job)

    def note(self, outcome: Outcome) -> dict[str, str]:
        """Take in an outcome. Returns the keys of its analyses that are new, by analyser."""
        job, source, found = outcome.job, outcome.job.source, outcome.fingerprint
        if found is None:
            self.failed.update(job.keys.values() if job.fingerprint else ())
            self.causes[source.key if isinstance(source, Remote) else source] = outcome.error
            if job.fingerprint:
                self.causes[job.fingerprint.content] = outcome.error
            return {}
        if isinstance(source, Path):
            self.fingerprints[self.stamp(source)] = found
        elif outcome.origin:
            location = stored_path(outcome.path, self.folder) if outcome.path else None
            self.links[source.key] = Fetched(
                remote=source, origin=outcome.origin, fingerprint=found, location=location
            )
        return self.add(job) if outcome.analyses else {}

    def lacking(self, job: Job) -> dict[str, str]:
        return {name: key for name, key in job.keys.items() if key not in self.analyses}

    def add(self, job: Job) -> dict[str, str]:
        """Count its analyses as stored. Returns the keys of those that are new."""
        new = self.lacking(job)
        self.analyses.update(new.values())
        self.new_analyses.update(new.values())
        return new

    def fingerprint(self, source: Path | Remote) -> Fingerprint | None:
        if isinstance(source, Path):
            return self.fingerprints.get(self.stamp(source))
        if not (fetched := self.links.get(source.key)):
            return None
        return fetched.fingerprint if fetched.remote.version == source.version else None

    def holds(self, place: Path, file: File) -> bool:
        """Whether the file is at that place, as far as this run has looked."""
        if place not in self._stamps:
            return not file.missing and place.exists()
        found = self.fingerprint(place)
        return found is not None and file.fingerprint in found.names

    def know_as(self, place: Path, former: str) -> None:
        key = self.stamp(place)
        self.fingerprints[key] = self.fingerprints[key].replace(former=former)

    def stamp(self, place: Path) -> str:
        return self._stamps.get(place, ("", 0))[0]

    def only(self, request: Request, wanted: Callable[[set[str]], bool]) -> list[Request]:
        """The request with only those files whose fingerprints are wanted; or none."""
        if request.remote:
            return [request]
        found = {file: self.fingerprint(file) for file in request.files}
        files = [file for file, known in found.items() if wanted(known.names if known else set())]
        photos = tuple(file for file in files if isinstance(file, Path) and request.photos)
        return [replace(request, photos=photos)] if files else []

    def has_read(self, place: Path) -> bool:
        return place in self._stamps

    def result(self, request: Request, source: Path | Remote) -> File | str:
        """The file with its analyses, or why it has none."""
        name, found = source.key if isinstance(source, Remote) else source, self.fingerprint(source)
        if not found:
            return self.causes.get(name, "not scanned")
        keys = keys_of(found.as_shown, self.scan_settings(request), request.times)
        if not self.analyses.issuperset(keys.values()):
            return self.causes.get(name) or self.causes.get(found.content, "not scanned")
        place = (
            self.links[name].location if isinstance(name, str) else stored_path(name, self.folder)
        )
        return File(
            path=request.name_of(source).removeprefix(request.source).removeprefix("/"),
            location=place,
            fingerprint=found.content,
            former=found.former,
            analyses=keys,
            can_enter=bool(found.entries),
        )
