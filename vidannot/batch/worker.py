"""What runs in a worker process, on this machine or on a cluster."""

import gc
import os
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from vidannot.batch.tasks import Job, Outcome, Task
from vidannot.errors import InstallError, ModelError, VidannotError
from vidannot.faces.opencv_build import check_opencv
from vidannot.limits import MAX_PHOTO_PIXELS
from vidannot.media.fingerprints import fingerprint
from vidannot.paths import cache_folder
from vidannot.scan.analyser import Analysis
from vidannot.sources.cache import discard
from vidannot.sources.remote import Remote
from vidannot.wording import one_line

Progress = Callable[[float], None]
TICK = 0.25
SLOWEST_DISK = 10**7
"""Bytes a second."""


def run_task(task: Task) -> list[Outcome]:
    with _watched(task) as progress:
        return [outcome for job in task.jobs for outcome in _run_job(job, task, progress)]


def _run_job(job: Job, task: Task, progress: Progress) -> list[Outcome]:
    path, origin, downloads = job.source, None, task.config.downloads
    try:
        progress(0)
        if isinstance(path, Remote):  # On this machine, it is already in the cache.
            from vidannot.sources.links import fetch

            folder = downloads.folder or cache_folder() / "downloads"
            download = fetch(path, downloads.replace(folder=folder), lambda *_: progress(0))
            path, origin = download.path, download.origin
        _claim_libraries()
        content = job.fingerprint or fingerprint(
            path, is_photo=not job.span, former=job.wants_former, beat=lambda: progress(0)
        )
        jobs = [job] if job.fingerprint else replace(job, fingerprint=content).segments
        is_local = not task.config.scheduler
        if is_local and jobs[1:]:  # A long download, which the other workers can read too.
            return [Outcome(replace(job, fingerprint=content), content, {}, origin, path)]
        outcomes = [
            Outcome(
                each,
                content,
                _analyse(path, each, task, progress),
                origin,
                path if is_local else None,
            )
            for each in jobs
        ]
        if origin and not is_local and not downloads.keep:
            discard(path)
        return outcomes
    except (InstallError, ModelError):
        raise
    except Exception as error:  # Whatever one file does to a library, the batch goes on.
        cause = one_line(error)
        if not isinstance(error, VidannotError):
            cause = f"the scan failed ({type(error).__name__}: {cause})"
        return [Outcome(job, error=cause, trace=traceback.format_exc())]


def _analyse(path: Path, job: Job, task: Task, progress: Progress) -> dict[str, Analysis]:
    if not job.analysers:
        return {}
    from vidannot.scan.decoding import scan_photo, scan_video

    analysers = [
        analyser(job.settings, task.config.models, task.config.text_models)
        for analyser in job.analysers
    ]
    if job.span is None:
        return scan_photo(path, analysers)
    gc.collect()  # The last decoder is in a cycle, and holds dozens of frames.
    return scan_video(
        path, analysers, job.settings.sample_rate, job.span, task.cores, progress, job.segment
    )


def _claim_libraries() -> None:
    """These settings hold for the whole process, so only a worker may make them."""
    check_opencv(cascades=False)
    import cv2
    import pillow_heif
    from PIL import AvifImagePlugin, Image

    cv2.setNumThreads(1)
    Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS
    AvifImagePlugin.DEFAULT_MAX_THREADS = pillow_heif.options.DECODE_THREADS = 1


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
            # Before its first frame, a large file may have to be read through in silence.
            survey = 0 if fraction else task.jobs[0].size / SLOWEST_DISK
            if idle_ticks * TICK >= task.config.stall_seconds + survey:
                os._exit(1)
            if task.progress_file:
                with suppress(OSError):
                    task.progress_file.write_text(f"{fraction:.4f}")

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield beat
    finally:
        done.set()
