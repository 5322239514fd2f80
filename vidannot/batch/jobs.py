"""Which files of a run need work, and what came of it. Nothing here reads a file's content."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from vidannot.batch.worker import Job, Outcome
from vidannot.media.fingerprints import FINGERPRINTER
from vidannot.paths import stored_path
from vidannot.scan.analysers import keys_of, with_needs
from vidannot.sources.remote import Remote
from vidannot.sources.requests import Request
from vidannot.store.records import Fetched, File

UNKNOWN_SIZE = 10**8


@dataclass
class Batch:
    """What is known of the files: at first what the folder has kept, then also each outcome."""

    folder: Path
    fingerprints: dict[str, str]
    """By a key of the file's path, size and dates, so that an unchanged file is not read again."""
    links: dict[str, Fetched]
    analyses: set[str]
    """The keys of those that are stored."""
    new_analyses: set[str] = field(default_factory=set)
    _stamps: dict[Path, tuple[str, int]] = field(default_factory=dict)
    """Each file's key in `fingerprints`, and its size."""
    _causes: dict[Path | str, str] = field(default_factory=dict)
    """Why there is no result, by file, link or fingerprint."""

    def to_fingerprint(self, requests: Iterable[Request]) -> list[Job]:
        jobs = {}
        for request in requests:
            for path in () if request.remote else request.files:
                try:
                    status = path.stat()
                except OSError as error:
                    self._causes[path] = f"cannot be read: {error.strerror}"
                    continue
                stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
                key = FINGERPRINTER.key(stored_path(path, self.folder), stamp)
                self._stamps[path] = key, max(1, status.st_size)
                if key not in self.fingerprints:
                    jobs[path] = Job(path, request.times, self._stamps[path][1])
        return list(jobs.values())

    def to_analyse(self, requests: Iterable[Request]) -> list[Job]:
        """A job for each content that lacks a current analysis, with only the analysers due."""
        jobs: dict[object, Job] = {}
        for request in requests:
            for source, size in self._readable(request):
                content = self.fingerprint(source)
                keys = keys_of(content or str(source), request.scan, request.times)
                if due := {name for name, key in keys.items() if key not in self.analyses}:
                    job = Job(source, request.times, size, request.scan, with_needs(due), content)
                    jobs.setdefault(tuple(keys.values()), job)
        return list(jobs.values())

    def note(self, outcome: Outcome) -> dict[str, str]:
        """Take in an outcome. Returns the keys of its analyses that are new, by analyser."""
        job, source = outcome.job, outcome.job.source
        if outcome.error:
            self._causes[source.key if isinstance(source, Remote) else source] = outcome.error
            self._causes[job.fingerprint] = outcome.error
            return {}
        if isinstance(source, Path):
            self.fingerprints[self._stamps[source][0]] = outcome.fingerprint
        elif outcome.origin:
            self.links[source.key] = Fetched(
                remote=source,
                origin=outcome.origin,
                fingerprint=outcome.fingerprint,
                location=stored_path(outcome.path, self.folder) if outcome.path else None,
            )
        keys = keys_of(outcome.fingerprint, job.settings, job.span) if outcome.analyses else {}
        new = {name: keys[name] for name in outcome.analyses if keys[name] not in self.analyses}
        self.analyses.update(new.values())
        self.new_analyses.update(new.values())
        return new

    def fingerprint(self, source: Path | Remote) -> str:
        """Empty if it is not known."""
        if isinstance(source, Path):
            return self.fingerprints.get(self._stamps.get(source, ("", 0))[0], "")
        fetched = self.links.get(source.key)
        is_current = fetched and (fetched.remote.md5, fetched.remote.stamp) == (
            source.md5,
            source.stamp,
        )
        return fetched.fingerprint if fetched and is_current else ""

    def result(self, request: Request, source: Path | Remote) -> File | str:
        """The file with its analyses, or why it has none."""
        content = self.fingerprint(source)
        keys = keys_of(content, request.scan, request.times)
        if self.analyses.issuperset(keys.values()):
            path = request.name_of(source).removeprefix(request.source).removeprefix("/")
            return File(path=path, fingerprint=content, analyses=keys)
        name = source.key if isinstance(source, Remote) else source
        return self._causes.get(name) or self._causes.get(content or name, "not scanned")

    def _readable(self, request: Request) -> Iterator[tuple[Path | Remote, int]]:
        if request.remote:
            yield request.remote, request.remote.size or UNKNOWN_SIZE
        else:
            yield from ((p, self._stamps[p][1]) for p in request.files if self.fingerprint(p))
