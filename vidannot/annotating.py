"""The Python interface for annotating: the three phases in order."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from vidannot.config import Config, Source, configure
from vidannot.errors import InputError
from vidannot.files import write_file
from vidannot.people.corrections import parse_corrections
from vidannot.pipeline.identifying import identify
from vidannot.pipeline.publishing import publish
from vidannot.pipeline.scanning import scan
from vidannot.proxies import make_proxies
from vidannot.publish.exports import exporter
from vidannot.results import Collection, Method, Run
from vidannot.sources.listing import reference_requests
from vidannot.store import history
from vidannot.store.database import open_store
from vidannot.store.records import FAILURES, SETTINGS
from vidannot.text.models import find_ocr_models


def annotate(
    inputs: Source | Iterable[Source] = (),
    output: str | Path | None = None,
    *,
    method: Method | None = None,
    config: Config | Mapping[str, Any] | str | Path | None = None,
    jobs: int | None = None,
    text: bool | None = None,
    progress: bool = False,
) -> Collection:
    """Add videos, albums or links to an output folder, and return everything that it holds.

    Arguments override `config`. An input that fails is listed in the result's `failures`;
    if all fail, `InputError` is raised.

    >>> found = vidannot.annotate("demo.mp4", "results")
    >>> [shot.people for shot in found.videos[0].shots]
    [[], ['p1'], ['p2'], ['p1', 'p2'], ['p1'], ['p2']]
    """
    started, clock = datetime.now(UTC), time.monotonic()
    config = configure(inputs, output, method=method, config=config, jobs=jobs, text=text)
    check(config)
    with open_store(config.output or "", create=True) as store:
        parse_corrections(history.read(store), store.folder)  # A bad file stops the run at once.
        scanned, failures, skipped, method = scan(store, config, progress)
        statuses, faults, collection = [], dict[str, str](), None
        if store.get(SETTINGS):
            snapshot = identify(store, jobs=config.cores)
            collection, _, faults = publish(store, snapshot)
            is_wanted = config.proxies or snapshot.setup.site_videos
            if is_wanted and make_proxies(collection, show=progress):
                collection, _, faults = publish(store, snapshot)
            statuses = snapshot.statuses(scanned)
        is_whole = not failures and not faults and all(status.complete for status in statuses)
        run = Run(
            status="failed" if not statuses else "complete" if is_whole else "partial",
            started=started.isoformat(timespec="seconds"),
            seconds=round(time.monotonic() - clock, 2),
            method=method,
            inputs=statuses,
            failures=list(dict.fromkeys([*failures, *store.rows(FAILURES).values()])),
            skipped=skipped,
        )
        write_file(store.folder / "run.json", run.model_dump_json(indent=2) + "\n")
    if not statuses or not collection:
        causes = "\n".join(f"{each.source}: {each.cause}" for each in failures or skipped)
        raise InputError(causes or "the inputs hold no video")
    return replace(collection, run=run)


def check(config: Config) -> None:
    """Refuse a config that cannot be carried out, before anything is written."""
    for name in config.exports:
        exporter(name)
    reference_requests(config.known_people)
    if config.text:
        find_ocr_models(config.text_models)
