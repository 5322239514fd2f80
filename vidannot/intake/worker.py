"""What runs in a worker process, on this machine or on a cluster."""

import math
import os
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from vidannot.errors import InstallError, VidannotError
from vidannot.faces import DetectorName
from vidannot.faces.models import cache_folder
from vidannot.faces.opencv_build import check_opencv
from vidannot.limits import MAX_PHOTO_PIXELS
from vidannot.results import Origin
from vidannot.scan.records import ScanResult
from vidannot.settings import ScanSettings
from vidannot.sources.remote import Remote
from vidannot.web.settings import DownloadSettings

if TYPE_CHECKING:
    from vidannot.faces.finder import FaceFinder

Progress = Callable[[float], None]
TICK = 0.25
_per_thread = threading.local()


@dataclass(frozen=True)
class Job:
    """One file to scan."""

    source: Path | Remote
    is_photo: bool
    settings: ScanSettings
    span: tuple[float, float | None]
    size: int
    """Bytes, as a measure of the work."""
    fingerprint: str = ""
    """Empty for a link, until a worker has fetched it."""


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: ScanResult | str
    """Or why there is none."""
    origin: Origin | None = None
    trace: str = ""


@dataclass(frozen=True)
class Task:
    """A video, or a handful of photos."""

    number: int
    jobs: tuple[Job, ...]
    cores: int
    models: Path | None
    downloads: DownloadSettings
    stall_seconds: float
    progress_file: Path | None


def run_task(task: Task) -> tuple[int, list[Outcome]]:
    with _watched(task) as progress:
        return task.number, [_run_job(job, task, progress) for job in task.jobs]


def _run_job(job: Job, task: Task, progress: Progress) -> Outcome:
    try:
        if isinstance(job.source, Path):
            return Outcome(job, _scan(job.source, job, task, progress))
        from vidannot.sources.links import discard, fetch
        from vidannot.store.fingerprints import fingerprint

        folder = task.downloads.folder or cache_folder() / "downloads"
        settings = task.downloads.model_copy(update={"folder": folder})
        download = fetch(job.source, settings, lambda *_: progress(0))
        job = replace(job, fingerprint=fingerprint(download.path))
        result = _scan(download.path, job, task, progress)
        if not task.downloads.keep:
            discard(download)
        return Outcome(job, result, download.origin)
    except InstallError:
        raise
    except VidannotError as error:
        return Outcome(job, str(error), trace=traceback.format_exc())
    except Exception as error:  # Whatever one file does to a library, the batch goes on.
        return Outcome(
            job,
            f"the scan failed ({type(error).__name__}: {' '.join(str(error).split())})",
            trace=traceback.format_exc(),
        )


def _scan(path: Path, job: Job, task: Task, progress: Progress) -> ScanResult:
    progress(0)
    _claim_libraries(job.is_photo)
    finders = _per_thread.__dict__.setdefault("finders", {})
    finder = partial(_finder, finders, job.settings.detector, task.models)
    if job.is_photo:
        from vidannot.scan.photo import scan_photo

        return scan_photo(path, job.settings, finder())
    from vidannot.scan.video import scan_video

    span = (job.span[0], job.span[1] or math.inf)
    return scan_video(path, job.settings, finder, span, task.cores, progress)


def _claim_libraries(for_photos: bool) -> None:
    """These settings hold for the whole process, so only a worker may make them."""
    check_opencv(cascades=False)
    import cv2

    cv2.setNumThreads(1)
    if for_photos:
        import pillow_heif
        from PIL import AvifImagePlugin, Image

        Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS
        AvifImagePlugin.DEFAULT_MAX_THREADS = pillow_heif.options.DECODE_THREADS = 1


def _finder(
    made: dict[str, "FaceFinder"], detector: DetectorName, models: Path | None
) -> "FaceFinder":
    if detector not in made:
        from vidannot.faces import runtimes
        from vidannot.faces.finder import FaceFinder

        runtime = runtimes.fastest() if detector == "yunet" else runtimes.opencv
        made[detector] = FaceFinder(detector, models, runtime)
    return made[detector]


@contextmanager
def _watched(task: Task) -> Iterator[Progress]:
    """Publish progress, and turn a hang into a crash, which the parent knows how to survive."""
    done = threading.Event()
    beats, fraction = 0, 0.0

    def beat(now: float) -> None:
        nonlocal beats, fraction
        beats, fraction = beats + 1, now

    def watch() -> None:
        # Ticks are counted, not timed, so a laptop's sleep is not a stall.
        seen, idle_ticks = 0, 0
        while not done.wait(TICK):
            seen, idle_ticks = beats, idle_ticks + 1 if beats == seen else 0
            if idle_ticks * TICK >= task.stall_seconds:
                os._exit(1)
            if task.progress_file:
                with suppress(OSError):
                    task.progress_file.write_text(f"{fraction:.4f}")

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield beat
    finally:
        done.set()
