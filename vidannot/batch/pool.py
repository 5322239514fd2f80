"""Running jobs in parallel, so that a crash or a hang costs only its own file."""

import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from vidannot.batch.processes import cluster_workers, local_workers
from vidannot.batch.tasks import Job, Outcome, Task
from vidannot.batch.worker import TICK, run_task
from vidannot.config import Config
from vidannot.errors import InputError
from vidannot.faces.models import named_folder
from vidannot.progress import bar
from vidannot.sources.prefetch import Prefetcher

PHOTOS_PER_TASK = 16


class Pool(ExitStack):
    """Starts workers for up to so many `tasks` when it first has work, and ends them on leaving."""

    def __init__(self, config: Config, tasks: int, *, show: bool = False) -> None:
        super().__init__()
        self._is_local, self._cores, self._show = not config.scheduler, config.cores, show
        # A cluster's workers have environments of their own.
        models = named_folder(config.models) if self._is_local else config.models
        self._config = config.replace(models=models, inputs=[])
        self._slots = min(self._cores, tasks) if self._is_local else tasks
        self._executor: Executor | None = None
        self._added: list[Job] = []

    def run(self, action: str, jobs: list[Job]) -> Iterator[Outcome]:
        """An outcome for each job, as they finish."""
        if not jobs:
            return
        self._start()  # First, while this may still be the only thread.
        with (
            tempfile.TemporaryDirectory(prefix="vidannot-", ignore_cleanup_errors=True) as folder,
            bar(action, sum(job.work for job in jobs), show=self._show) as shown,
            Prefetcher(self._config.downloads, show=self._show) as links,
        ):
            files = (Path(folder, str(number)) for number in count())
            waiting = deque(self._tasks(jobs, files))
            running: dict[Future[list[Outcome]], Task] = {}
            outcomes: list[Outcome] = []
            finished = 0
            while waiting or running or outcomes:
                blocker = self._submit(waiting, running, links)
                yield from outcomes  # Only now, so that workers need not wait for the store.
                added, outcomes, self._added = self._added, [], []
                waiting.extendleft(reversed(list(self._tasks(added, files))))
                finished -= sum(job.work for job in added)
                links.release(task.link for task in (*waiting, *running.values()))
                done = wait([*running, *blocker], 0 if added else TICK, FIRST_COMPLETED).done
                for future in [future for future in running if future in done]:
                    outcomes += self._collect(future, running.pop(future), waiting)
                finished += sum(outcome.job.work for outcome in outcomes)
                shown.update(max(0, finished + sum(map(_bytes_done, running.values())) - shown.n))

    def add(self, jobs: list[Job]) -> None:
        """During `run`: jobs that take the place of the latest outcome's. They go first."""
        self._added += jobs

    def _start(self) -> Executor:
        if not self._executor:
            address = self._config.scheduler
            workers = (
                cluster_workers(address, self._config.tls)
                if address
                else local_workers(self._slots)
            )
            self._executor = self.enter_context(workers)
        return self._executor

    def _tasks(self, jobs: list[Job], files: Iterator[Path]) -> Iterator[Task]:
        """Longest first, and a video's segments together."""
        videos = sorted((job for job in jobs if job.span), key=lambda job: -job.size)
        photos = [job for job in jobs if not job.span]
        step = max(1, min(PHOTOS_PER_TASK, len(photos) // (4 * self._cores)))
        batches: list[tuple[Job, ...]] = [(job,) for job in videos]
        batches += [tuple(photos[first : first + step]) for first in range(0, len(photos), step)]
        for batch, file in zip(batches, files, strict=False):
            yield Task(batch, self._config, 1, file if self._show and self._is_local else None)

    def _with_cores(self, task: Task, others: Iterable[Task]) -> Task:
        """Its share of the cores matches its share of the work left."""
        if not self._is_local:
            return task
        left = task.work
        for other in () if task.is_alone else others:
            if (left := left + other.work) > self._cores * task.work:
                break
        return replace(task, cores=max(1, round(self._cores * task.work / left)))

    def _submit(
        self, waiting: deque[Task], running: dict[Future[list[Outcome]], Task], links: Prefetcher
    ) -> list[Future[Any]]:
        """Start what can start. Returns the download that the next task waits for, if any."""
        while waiting:
            task, free = waiting[0], self._slots - len(running)
            coming = islice(waiting, free + self._config.downloads.ahead if self._is_local else 0)
            downloads = {each: links.request(each.link) for each in coming if each.link}
            if not free or (running and any(t.is_alone for t in (task, *running.values()))):
                break
            if (download := downloads.get(task)) and not download.done():
                return [download]
            future: Future[list[Outcome]] = Future()
            try:
                _ = download and download.result()
                others = chain(running.values(), islice(waiting, 1, None))
                future = self._start().submit(run_task, self._with_cores(task, others))
            except InputError as error:
                future.set_result([Outcome(task.jobs[0], error=str(error))])
            except BrokenExecutor as error:
                future.set_exception(error)
            running[future] = waiting.popleft()
        return []

    def _collect(
        self, future: Future[list[Outcome]], task: Task, waiting: deque[Task]
    ) -> list[Outcome]:
        error = future.exception()
        if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
            return future.result()
        if self._is_local:  # One death ends them all.
            self.close()
            self._executor = None
        if task.is_alone:
            hung = f"hung for {self._config.stall_seconds:g} s"
            return [
                Outcome(task.jobs[0], error=f"the decoder crashed, ran out of memory or {hung}")
            ]
        # Any task under way may be the cause, so each of their files is tried alone.
        waiting.extendleft(replace(task, jobs=(j,), is_alone=True) for j in task.jobs)
        return []


def _bytes_done(task: Task) -> float:
    with suppress(OSError, ValueError):
        if task.progress_file:
            return min(1, float(task.progress_file.read_text())) * task.work
    return 0
