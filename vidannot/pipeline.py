"""The three phases in order. Only this module passes their values to and from the store.

requests --scan--> observations --identify--> snapshot --publish--> collection and files
"""

import logging
import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from vidannot.batch.jobs import Batch
from vidannot.batch.methods import choose_settings
from vidannot.batch.pool import Pool
from vidannot.batch.registration import outdated_requests, portraits_of, register
from vidannot.config import Config, Source, configure
from vidannot.errors import InputError, UsageError
from vidannot.files import write_file
from vidannot.identify.ids import Anchors, Ids
from vidannot.identify.people import CLUSTERER, Cluster, Clustering, VideoPeople, cluster_people
from vidannot.identify.references import references_in
from vidannot.identify.splitting import Split, Splitter
from vidannot.kernels.threads import one_blas_thread
from vidannot.people.assignment import assign
from vidannot.people.corrections import parse_corrections
from vidannot.publish.exports import exporter
from vidannot.publish.manifest import publisher
from vidannot.publish.outputs import Published, write_results
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection, InputStatus, Method, Run
from vidannot.scan.observations import Observations
from vidannot.sources.requests import Request, expand, reference_requests
from vidannot.store import history
from vidannot.store.analyses import analysis_keys, load_observations, save_analysis
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store, Table, open_store
from vidannot.store.records import FINGERPRINTS, LINKS, SETTINGS, Input

CLUSTERS = Table("clusters", list[Cluster])
VIDEO_PEOPLE = Table("video people", VideoPeople)
SPLITS = Table("splits", Split)
ANCHORS = Table("anchors", Anchors)
IDS = Table("ids", Ids)
PUBLISHED = Table("published", bool)

COMMIT_SECONDS = 2
"""Photos finish too fast for each to be worth a wait for the disk."""

log = logging.getLogger(__name__)


def annotate(
    inputs: Source | Iterable[Source] = (),
    output: str | Path | None = None,
    *,
    method: Method | None = None,
    config: Config | str | Path | None = None,
    jobs: int | None = None,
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
    config = configure(inputs, output, method=method, config=config, jobs=jobs)
    check(config)
    with open_store(config.output or "", create=True) as store:
        parse_corrections(history.read(store), store.folder)  # A bad file stops the run at once.
        added = scan(store, config, progress)
        snapshot = identify(store, jobs=config.cores)
        collection = publish(store, snapshot).collection
        statuses = [
            InputStatus(id=i.id, source=i.source, scanned=scanned, complete=not notes, notes=notes)
            for i, scanned in added
            for notes in [snapshot.faults(i)]
        ]
        whole = not collection.failures and all(status.complete for status in statuses)
        run = Run(
            status="failed" if not statuses else "complete" if whole else "partial",
            started=started.isoformat(timespec="seconds"),
            seconds=round(time.monotonic() - clock, 2),
            method=snapshot.setup.settings.method,
            inputs=statuses,
            failures=collection.failures,
        )
        write_file(store.folder / "run.json", run.model_dump_json(indent=2) + "\n")
    if not statuses:
        causes = "\n".join(f"{failure.source}: {failure.cause}" for failure in run.failures)
        raise InputError(causes or "the inputs hold no video")
    return replace(collection, run=run)


def check(config: Config) -> None:
    """Refuse a config that cannot be carried out, before anything is written."""
    for name in config.exports:
        exporter(name)
    reference_requests(config.known_people, config.scan)


def scan(store: Store, config: Config, progress: bool) -> list[tuple[Input, bool]]:
    """Phase one. Returns the run's inputs, each with whether anything of it was decoded.

    The folder's inputs and settings change together, once every analysis is saved.
    """
    config, setup = choose_settings(config, store.folder, store.get(SETTINGS), progress)
    catalogue, links, settings = Catalogue(store), store.rows(LINKS), setup.settings
    requests, unlisted = expand(config, settings.scan, [link.remote for link in links.values()])
    outdated = outdated_requests(catalogue, settings)
    known = reference_requests(config.known_people, settings.scan)

    batch = Batch(store.folder, store.rows(FINGERPRINTS), links, analysis_keys(store))
    _run(store, batch, [*requests, *outdated, *known], config, progress)

    added, failures = register(catalogue, requests, outdated, batch, settings)
    for album in known:
        setup = setup.replace(portraits=portraits_of(album, batch, settings))
    catalogue.save(setup.exporting(config.exports).replace(failures=unlisted + failures))
    return [(item, not batch.new_analyses.isdisjoint(item.analyses)) for item in added]


def _run(store: Store, batch: Batch, requests: list[Request], config: Config, show: bool) -> None:
    """Fingerprint the files that are new, then analyse the content that is, saving as it comes."""
    files, committed = sum(len(request.photos) or 1 for request in requests), time.monotonic()
    with Pool(config, files, show=show) as pool:
        for action, jobs in ("Reading", batch.to_fingerprint), ("Scanning", batch.to_analyse):
            for outcome in pool.run(action, jobs(requests)):
                if outcome.trace:
                    log.debug(outcome.trace)
                keys = batch.note(outcome)
                for analyser in outcome.job.analysers:
                    if key := keys.get(analyser.name):
                        save_analysis(store, analyser, key, outcome.analyses[analyser.name])
                if outcome.origin and not isinstance(link := outcome.job.source, Path):
                    store.put(LINKS, batch.links[link.key], link.key)
                if outcome.job.span or time.monotonic() > committed + COMMIT_SECONDS:
                    store.commit()
                    committed = time.monotonic()
            for key in batch.fingerprints.keys() - store.ids(FINGERPRINTS):
                store.put(FINGERPRINTS, batch.fingerprints[key], key)
            store.commit()


def identify(store: Store, seen: Observations | None = None, jobs: int = 1) -> Snapshot:
    """Phase two: cluster the faces, if their clusters are stale, and apply the corrections."""
    if (setup := store.get(SETTINGS)) is None:
        raise UsageError(f"{store.folder}: no run has finished in this folder yet")
    inputs, text = Catalogue(store).inputs, history.read(store)
    corrections = parse_corrections(text, store.folder)
    seen, ids = seen or load_observations(store, inputs), store.get(IDS) or Ids()
    ids.reserve(corrections.ids)
    portraits = load_observations(store, [setup.portraits] if setup.portraits else [])
    references, notes = references_in(setup.portraits, portraits)
    key = CLUSTERER.key(sorted(seen.scans), setup.settings, references)
    splitter = Splitter(seen, setup.settings, store.rows(SPLITS))
    with one_blas_thread():
        if (clusters := store.get(CLUSTERS, key)) is None:
            earlier = Clustering([], store.rows(VIDEO_PEOPLE), store.get(ANCHORS) or {})
            clusters, in_videos, anchors = cluster_people(
                seen, setup.settings, references, earlier, ids, jobs
            )
            store.replace(CLUSTERS, {key: clusters})
            store.replace(VIDEO_PEOPLE, in_videos)
            store.put(ANCHORS, anchors)
        assignment = assign(seen, clusters, corrections, ids, splitter)
    store.replace(SPLITS, splitter.splits)
    store.put(IDS, ids)
    return Snapshot(store.folder, inputs, setup, seen, assignment, notes, text)


def publish(store: Store, snapshot: Snapshot) -> Published:
    """Phase three: write each result file that is missing or stale."""
    store.replace(PUBLISHED, {})
    store.commit()
    published = write_results(snapshot)
    store.put(PUBLISHED, True, _published_key(snapshot))
    return published


def is_published(store: Store, snapshot: Snapshot) -> bool:
    return bool(store.get(PUBLISHED, _published_key(snapshot)))


def _published_key(snapshot: Snapshot) -> str:
    # All else that changes a folder goes on to `publish`, which drops this key first.
    return publisher().key(snapshot.corrections, CLUSTERER)
