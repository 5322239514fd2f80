"""Running scans in parallel with joblib, so that a crash or a hang costs only its own file."""

import multiprocessing
import tempfile
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from joblib import Parallel, delayed, parallel_config

from vidannot.config import Config
from vidannot.errors import UsageError, needs_extra
from vidannot.faces.models import named_folder
from vidannot.intake.processes import Processes
from vidannot.intake.worker import TICK, Job, Outcome, Task, run_task
from vidannot.progress import bar

PHOTOS_PER_TASK = 16


class Pool:
    """Connects or starts workers when it first has work, and lets them go on leaving."""

    def __init__(self, config: Config, *, show: bool) -> None:
        self._config, self._cores, self._show = config, config.cores, show
        self._crashes: tuple[type[BaseException], ...] = (BrokenExecutor,)
        self._exits = ExitStack()
        self._backend: Processes | str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def start(self, inputs: int) -> None:
        """Get ready for so many files at a time."""
        if self._backend is None and self._config.scheduler:
            self._connect(self._config.scheduler)
            self._backend = "dask"
        elif self._backend is None:
            self._backend = Processes(min(self._cores, inputs))
            self._exits.callback(self._backend.close)
        if isinstance(self._backend, Processes):
            self._backend.start()

    def run(self, jobs: list[Job]) -> Iterator[Outcome]:
        """An outcome for each job, as they finish."""
        if not jobs:
            return
        with tempfile.TemporaryDirectory(prefix="vidannot-", ignore_cleanup_errors=True) as folder:
            watched = self._show and not self._config.scheduler
            tasks = self._tasks(jobs, Path(folder) if watched else None)
            self.start(len(tasks))
            with self._progress(tasks) as unfinished:
                while unfinished:
                    yield from self._run_until_crash(unfinished)

    def _run_until_crash(self, unfinished: dict[int, Task]) -> Iterator[Outcome]:
        started: list[Task] = []

        def start() -> Iterator[Task]:
            for task in list(unfinished.values()):
                started.append(task)
                yield task

        try:
            for number, outcomes in self._parallel(start()):
                del unfinished[number]
                yield from outcomes
        except self._crashes:
            # Any task under way may be the cause, so each of their files is tried alone.
            for task in started:
                if task.number in unfinished:
                    yield from (self._run_alone(task, job) for job in task.jobs)
                    del unfinished[task.number]

    def _run_alone(self, task: Task, job: Job) -> Outcome:
        try:
            [(_, [outcome])] = self._parallel(iter([replace(task, jobs=(job,), cores=self._cores)]))
        except self._crashes:
            return Outcome(
                job, f"the decoder crashed, ran out of memory or hung for {task.stall_seconds:g} s"
            )
        return outcome

    def _parallel(self, tasks: Iterator[Task]) -> Iterator[tuple[int, list[Outcome]]]:
        self.start(self._cores)  # Again, after a crash.
        chosen = multiprocessing.get_start_method(allow_none=True)
        with parallel_config(self._backend):
            parallel = Parallel(-1, return_as="generator_unordered", batch_size=1)
        multiprocessing.set_start_method(chosen, force=True)
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on cancelled tasks.
            yield from parallel(delayed(run_task)(task) for task in tasks)

    def _tasks(self, jobs: list[Job], progress_folder: Path | None) -> list[Task]:
        """Longest first, each with a share of the cores that matches its share of the work left."""
        videos = sorted((job for job in jobs if not job.is_photo), key=lambda job: -job.size)
        photos = [job for job in jobs if job.is_photo]
        step = max(1, min(PHOTOS_PER_TASK, len(photos) // (4 * self._cores)))
        batches: list[tuple[Job, ...]] = [(job,) for job in videos]
        batches += [tuple(photos[first : first + step]) for first in range(0, len(photos), step)]
        config = self._config
        # A cluster's workers have environments of their own.
        models = config.models if config.scheduler else named_folder(config.models)
        tasks, left = [], sum(job.size for job in jobs)
        for number, batch in enumerate(batches):
            size = sum(job.size for job in batch)
            cores = 1 if self._config.scheduler else max(1, round(self._cores * size / left))
            left -= size
            file = progress_folder and progress_folder / str(number)
            task = Task(number, batch, cores, models, config.downloads, config.stall_seconds, file)
            tasks.append(task)
        return tasks

    def _connect(self, address: str) -> None:
        with needs_extra("dask", "`scheduler`"):
            from distributed import Client, KilledWorker
        self._crashes = (KilledWorker,)
        try:
            client = Client(address, timeout=10)  # type: ignore[no-untyped-call]
            self._exits.enter_context(client).wait_for_workers(1, timeout=30)
        except OSError as error:
            raise UsageError(f"{address}: no Dask scheduler with workers answers") from error

    @contextmanager
    def _progress(self, tasks: list[Task]) -> Iterator[dict[int, Task]]:
        """The unfinished tasks, by number. A bar follows them."""
        unfinished = {task.number: task for task in tasks}
        sizes = {task.number: sum(job.size for job in task.jobs) for task in tasks}
        done = threading.Event()

        def draw() -> None:
            with bar("Scanning", sum(sizes.values()), show=True) as shown:
                while not done.wait(TICK):
                    left = sum(
                        sizes[t.number] * (1 - _fraction(t)) for t in list(unfinished.values())
                    )
                    shown.update(max(0, shown.total - left - shown.n))

        drawer = threading.Thread(target=draw, daemon=True)
        if self._show:
            drawer.start()
        try:
            yield unfinished
        finally:
            done.set()
            if self._show:
                drawer.join()


def _fraction(task: Task) -> float:
    with suppress(OSError, ValueError):
        if task.progress_file:
            return min(1, float(task.progress_file.read_text()))
    return 0
