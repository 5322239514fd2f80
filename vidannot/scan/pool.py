"""Running scans in parallel with joblib, so that a crash or a hang costs only its own file."""

import os
import tempfile
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed, parallel_config

from vidannot.config import Config
from vidannot.errors import UsageError, needs_extra
from vidannot.progress import bar
from vidannot.scan.worker import TICK, Job, Outcome, Task, run_task, start_worker

PHOTOS_PER_TASK = 16


class Pool:
    def __init__(self, config: Config, *, show: bool) -> None:
        self._config, self._cores, self._show = config, config.cores, show
        self._crashes: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def run(self, jobs: list[Job]) -> Iterator[Outcome]:
        """An outcome for each job, as they finish."""
        if not jobs:
            return
        with tempfile.TemporaryDirectory(prefix="vidannot-", ignore_cleanup_errors=True) as folder:
            watched = self._show and not self._config.scheduler
            tasks = self._tasks(jobs, Path(folder) if watched else None)
            with self._backend(len(tasks)), self._progress(tasks) as unfinished:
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
            [(_, [outcome])] = self._parallel(
                iter([replace(task, jobs=(job,), threads=self._cores)])
            )
        except self._crashes:
            return Outcome(
                job, f"the decoder crashed, ran out of memory or hung for {task.stall_seconds:g} s"
            )
        return outcome

    def _parallel(self, tasks: Iterator[Task]) -> Iterator[tuple[int, list[Outcome]]]:
        one_core = self._cores == 1 and not self._config.scheduler
        parallel = Parallel(
            return_as="generator_unordered",
            batch_size=1,
            pre_dispatch=1 if one_core else "2*n_jobs",
        )
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on cancelled tasks.
            yield from parallel(delayed(run_task)(task) for task in tasks)

    def _tasks(self, jobs: list[Job], progress_folder: Path | None) -> list[Task]:
        """Longest first, each with a share of the cores that matches its share of the work left."""
        videos = sorted((job for job in jobs if not job.is_photo), key=lambda job: -job.size)
        photos = [job for job in jobs if job.is_photo]
        step = max(1, min(PHOTOS_PER_TASK, len(photos) // (4 * self._cores)))
        batches: list[tuple[Job, ...]] = [(job,) for job in videos]
        batches += [tuple(photos[first : first + step]) for first in range(0, len(photos), step)]
        tasks, left = [], sum(job.size for job in jobs)
        for number, batch in enumerate(batches):
            size = sum(job.size for job in batch)
            threads = 1 if self._config.scheduler else max(1, round(self._cores * size / left))
            left -= size
            file = progress_folder and progress_folder / str(number)
            config = self._config
            tasks.append(
                Task(
                    number,
                    batch,
                    threads,
                    config.models,
                    config.downloads,
                    config.stall_seconds,
                    file,
                )
            )
        return tasks

    @contextmanager
    def _backend(self, tasks: int) -> Iterator[None]:
        if not (address := self._config.scheduler):
            # Never one worker: joblib would then run tasks in this process, unprotected.
            with parallel_config(
                "loky",
                n_jobs=max(2, min(self._cores, tasks)),
                inner_max_num_threads=1,
                initializer=start_worker,
                initargs=(os.getpid(),),
            ):
                yield
            return
        with needs_extra("dask", "`scheduler`"):
            from distributed import Client, KilledWorker
        self._crashes = (KilledWorker,)
        with ExitStack() as stack:
            try:
                client = stack.enter_context(Client(address, timeout=10))  # type: ignore[no-untyped-call]
                client.wait_for_workers(1, timeout=30)
            except OSError as error:
                raise UsageError(f"{address}: no Dask scheduler with workers answers") from error
            stack.enter_context(parallel_config("dask", n_jobs=-1))
            yield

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
