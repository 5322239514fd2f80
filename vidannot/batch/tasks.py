"""What is sent to a worker, and what comes back."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from vidannot.config import Config
from vidannot.keys import digest
from vidannot.media.fingerprints import Fingerprint
from vidannot.media.segments import WHOLE, Segment, segments_of
from vidannot.results import Origin
from vidannot.scan.analyser import Analyser, Analysis
from vidannot.scan.analysers import keys_of
from vidannot.settings import ScanSettings, Span
from vidannot.sources.remote import Remote


@dataclass(frozen=True)
class Job:
    """One file or segment to analyse. It is fingerprinted too, unless `fingerprint` is given."""

    source: Path | Remote
    span: Span | None
    """None for a photo."""
    size: int = 1
    """The file's bytes."""
    settings: ScanSettings = field(default_factory=ScanSettings)
    analysers: tuple[type[Analyser], ...] = ()
    fingerprint: Fingerprint | None = None
    wants_former: bool = False
    segment: Segment = WHOLE

    @property
    def keys(self) -> dict[str, str]:
        """Those of its analyses, by analyser."""
        assert self.fingerprint
        whole = keys_of(self.fingerprint.as_shown, self.settings, self.span)
        keys = {analyser.name: whole[analyser.name] for analyser in self.analysers}
        return keys if self.segment == WHOLE else {n: digest(keys[n], self.segment) for n in keys}

    @property
    def segments(self) -> list["Job"]:
        """A job for each segment of its file. Until that has been read, there is one."""
        return [replace(self, segment=segment) for segment in self._division]

    @cached_property
    def _division(self) -> list[Segment]:
        if self.span and self.fingerprint and self.analysers:
            return segments_of(self.fingerprint.entries, *self.span)
        return [WHOLE]

    @property
    def work(self) -> int:
        """Its share of the file's bytes."""
        return self.size if self.segment == WHOLE else 1 + self.size // len(self._division)


@dataclass(frozen=True)
class Outcome:
    job: Job
    fingerprint: Fingerprint | None = None
    """None if the job failed."""
    analyses: dict[str, Analysis] = field(default_factory=dict)
    origin: Origin | None = None
    path: Path | None = None
    """Where the file is, unless on another machine."""
    error: str = ""
    trace: str = ""


@dataclass(frozen=True, eq=False)
class Task:
    """A segment of video, or a handful of photos."""

    jobs: tuple[Job, ...]
    config: Config
    cores: int
    progress_file: Path | None
    is_alone: bool = False
    """Whether it is suspected of a crash, and so runs with no other."""

    @property
    def work(self) -> int:
        return sum(job.work for job in self.jobs)

    @property
    def link(self) -> Remote | None:
        return source if isinstance(source := self.jobs[0].source, Remote) else None
