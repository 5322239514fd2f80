"""Running jobs and saving their outcomes as they come, so that a killed run loses little."""

import logging
import time
from dataclasses import replace
from pathlib import Path

from vidannot.batch.jobs import Batch
from vidannot.batch.pool import Pool
from vidannot.batch.tasks import Job, Outcome
from vidannot.media.segments import WHOLE
from vidannot.store.analyses import delete_analyses, save_analyses
from vidannot.store.database import Store
from vidannot.store.records import FINGERPRINTS, LINKS
from vidannot.store.segments import join_segments

COMMIT_SECONDS = 2
"""Photos finish too fast for each to be worth a wait for the disk."""

log = logging.getLogger(__name__)


def run_and_keep(store: Store, batch: Batch, pool: Pool, jobs: list[Job]) -> None:
    committed = time.monotonic()
    for outcome in pool.run("Scanning" if jobs and jobs[0].analysers else "Reading", jobs):
        keys, job = batch.note(outcome), outcome.job
        if not outcome.fingerprint:
            log.debug(outcome.trace)
        elif isinstance(job.source, Path):
            store.put(FINGERPRINTS, outcome.fingerprint, batch.stamp(job.source))
        else:
            store.put(LINKS, batch.links[job.source.key], job.source.key)
        if keys and outcome.fingerprint:
            save_analyses(store, outcome.fingerprint, keys, outcome.analyses)
        if job.segments[1:]:
            pool.add(_go_on(store, batch, outcome))
        if (keys and job.span) or time.monotonic() > committed + COMMIT_SECONDS:
            store.commit()
            committed = time.monotonic()


def _go_on(store: Store, batch: Batch, outcome: Outcome) -> list[Job]:
    """Join a video's segments once all have ended. Returns any jobs that it still needs."""
    whole = replace(outcome.job, segment=WHOLE)
    if outcome.fingerprint and not outcome.analyses:  # A download that proved to be long.
        return [] if batch.has(whole) else batch.segments_due(whole)
    segments = whole.segments
    if outcome.job.segment != WHOLE:
        lacking = [each for each in segments if not batch.has(each)]
        if any(batch.failed.isdisjoint(each.keys.values()) for each in lacking):
            return []
        if lacking or not join_segments(store, [s.keys for s in segments], batch.lacking(whole)):
            return [whole]  # It cannot be entered midway after all.
        batch.add(whole)
    if batch.has(whole):
        delete_analyses(store, keys := [key for each in segments for key in each.keys.values()])
        batch.analyses.difference_update(keys)
    return []
