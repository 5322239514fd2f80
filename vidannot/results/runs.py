"""The contents of `run.json`: what a run did with each input."""

from typing import Literal

from vidannot import __version__
from vidannot.results.annotations import FORMAT_VERSION, Method
from vidannot.values import Value


class Failure(Value):
    """An input that gave no result."""

    source: str
    cause: str


class SkippedFile(Value):
    """A file or folder that a run came across and passed over."""

    source: str
    cause: str


class InputStatus(Value):
    """What a run did with one input."""

    id: str
    source: str
    scanned: bool
    """False when an earlier scan was reused."""
    complete: bool
    notes: list[str]


class Run(Value):
    """The record of the latest `annotate` or `run`: the contents of `run.json`."""

    format_version: int = FORMAT_VERSION
    vidannot_version: str = __version__
    status: Literal["complete", "partial", "failed"]
    """`partial` when some input failed or is incomplete; `failed` when none gave a result."""
    started: str
    """ISO 8601, in UTC."""
    seconds: float
    method: Method
    inputs: list[InputStatus]
    failures: list[Failure]
    """Also those of earlier runs, until they succeed or are removed. `status` is for this run."""
    skipped: list[SkippedFile] = []
