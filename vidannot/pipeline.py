"""The three phases in order. Only this module passes their values to and from the store.

requests --scan--> observations --identify--> snapshot --publish--> collection and files
"""

import logging
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from vidannot.batch.jobs import Batch, most_tasks
from vidannot.batch.keeping import run_and_keep
from vidannot.batch.methods import choose_settings
from vidannot.batch.planning import outdated_requests, settle
from vidannot.batch.pool import Pool
from vidannot.batch.registration import (
    inputs_of,
    mark_missing,
    note_failures,
    portraits_of,
    register,
    renew,
)
from vidannot.batch.tags import read_tags
from vidannot.config import Config, Source, configure
from vidannot.errors import InputError, UsageError
from vidannot.files import write_file
from vidannot.identify.ids import Anchors, Ids
from vidannot.identify.people import CLUSTERER, Cluster, Clustering, VideoPeople, cluster_people
from vidannot.identify.references import references_in
from vidannot.identify.splitting import Split, Splitter
from vidannot.kernels.threads import one_blas_thread
from vidannot.media.fingerprints import is_of_format_1
from vidannot.paths import recalled_path
from vidannot.people.amendments import amend
from vidannot.people.assignment import assign
from vidannot.people.corrections import parse_corrections
from vidannot.people.tags import apply_tags, tagged_faces
from vidannot.proxies import make_proxies
from vidannot.publish.exports import exporter
from vidannot.publish.exports.sidecar_record import read_record
from vidannot.publish.manifest import publisher
from vidannot.publish.outputs import Published, write_results
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection, Failure, Method, Run, SkippedFile
from vidannot.scan.observations import Observations
from vidannot.settings import Settings
from vidannot.sources.cache import discard
from vidannot.sources.requests import list_inputs, reference_requests
from vidannot.store import history
from vidannot.store.analyses import ERASED, analysis_keys, load_observations
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store, Table, open_store
from vidannot.store.records import (
    FAILURES,
    FINGERPRINTS,
    FORGOTTEN_NAMES,
    FORGOTTEN_PORTRAITS,
    LINKS,
    REMOVED,
    SETTINGS,
    FolderSettings,
)
from vidannot.store.retagged import retagged
from vidannot.store.stills import still
from vidannot.text.models import find_ocr_models

CLUSTERS = Table("clusters", list[Cluster], is_cache=True)
VIDEO_PEOPLE = Table("video people", VideoPeople, is_cache=True)
SPLITS = Table("splits", Split, is_cache=True)
ANCHORS = Table("anchors", Anchors, is_cache=True)
IDS = Table("ids", Ids, is_cache=True)
PUBLISHED = Table("published", bool, is_cache=True)

EMPTIED = "people.yaml is empty or gone. `vidannot people OUT undo` brings your corrections back."

log = logging.getLogger(__name__)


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


class Scanned(NamedTuple):
    inputs: dict[str, bool]
    """The ids of the run's inputs, each with whether anything of it was decoded."""
    failures: list[Failure]
    skipped: list[SkippedFile]
    method: Method


def scan(store: Store, config: Config, progress: bool) -> Scanned:
    """Phase one. The folder's inputs and settings change together, once every analysis is saved."""
    before, catalogue = store.get(SETTINGS), Catalogue(store)
    config, setup = choose_settings(config, store.folder, before, progress)
    batch = _batch(store, catalogue, setup.settings)
    listing = list_inputs(config, [link.remote for link in batch.links.values()])
    others = [*outdated_requests(catalogue, batch), *reference_requests(config.known_people)]
    with Pool(config, most_tasks(listing.requests + others), show=progress) as pool:
        run_and_keep(store, batch, pool, batch.to_fingerprint(listing.requests))
        requests = settle(listing, catalogue, batch)
        run_and_keep(store, batch, pool, batch.to_analyse(requests))
        if batch.wants_former:
            for place, former in retagged(store, catalogue.inputs, inputs_of(requests, batch)[0]):
                batch.know_as(place, former)
        inputs, faults = inputs_of(requests, batch)
        ids, faults = register(catalogue, requests, inputs, batch), listing.faults + faults
        mark_missing(catalogue, listing, batch)
        _read_tags(store, catalogue, batch)
        # A run that gave no result changes no setting, and a mere slip is not held against it.
        note_failures(catalogue, listing, [f for f in faults if ids or not f.is_slip], batch)
        if ids:
            setup = _follow_settings(store, catalogue, batch, pool, config, setup)
    catalogue.save(kept := setup if ids else before)
    decoded = {id: not batch.new_analyses.isdisjoint(catalogue.by_id[id].analyses) for id in ids}
    failures = list(dict.fromkeys(fault.failure for fault in faults))
    skipped = list(dict.fromkeys(listing.skipped))
    return Scanned(decoded, failures, skipped, (kept or setup).settings.method)


def _batch(store: Store, catalogue: Catalogue, settings: Settings) -> Batch:
    names = [file.fingerprint for item in catalogue.inputs for file in item.files]
    written = parse_corrections(history.read(store), store.folder).files.values()
    known = {file.former for item in catalogue.inputs for file in item.files}
    names += {*written, *store.ids(ERASED)} - known
    fingerprints, links, analyses = (
        store.rows(FINGERPRINTS),
        store.rows(LINKS),
        analysis_keys(store),
    )
    return Batch(
        store.folder, settings, fingerprints, links, analyses, any(map(is_of_format_1, names))
    )


def _read_tags(store: Store, catalogue: Catalogue, batch: Batch) -> None:
    """A name that we exported is no evidence: it would outlive the edit that takes it back."""
    written = read_record(store.folder)
    read_tags(
        catalogue,
        batch,
        lambda photo, region: photo in written and written[photo].is_our_name(region),
        store.ids(FORGOTTEN_NAMES),
    )


def _follow_settings(
    store: Store,
    catalogue: Catalogue,
    batch: Batch,
    pool: Pool,
    config: Config,
    setup: FolderSettings,
) -> FolderSettings:
    """Scan what the run's settings call for: inputs of another method, and reference photos."""
    outdated, known = outdated_requests(catalogue, batch), reference_requests(config.known_people)
    run_and_keep(store, batch, pool, batch.to_fingerprint(outdated + known))
    held = {file.fingerprint for item in catalogue.inputs for file in item.files}
    outdated = [each for r in outdated for each in batch.only(r, lambda names: bool(names & held))]
    known = [
        each for r in known for each in batch.only(r, store.ids(FORGOTTEN_PORTRAITS).isdisjoint)
    ]
    run_and_keep(store, batch, pool, batch.to_analyse(outdated + known))
    renew(catalogue, outdated, batch)
    return setup.replace(portraits=portraits_of(known[0], batch)) if known else setup


def identify(store: Store, seen: Observations | None = None, jobs: int = 1) -> Snapshot:
    """Phase two: cluster the faces, if their clusters are stale, and apply the corrections."""
    if (setup := store.get(SETTINGS)) is None:
        raise UsageError(f"{store.folder}: no run has finished in this folder yet")
    catalogue, text = Catalogue(store), history.read(store)
    corrections = parse_corrections(text, store.folder)
    seen, ids = seen or load_observations(store, catalogue.inputs), store.get(IDS) or Ids()
    ids.reserve(corrections.ids)
    portraits = load_observations(store, [setup.portraits] if setup.portraits else [])
    references, notes = references_in(setup.portraits, portraits, setup.settings)
    if history.notice(store, text, is_empty=corrections.is_empty):
        notes.append(EMPTIED)
        log.warning(EMPTIED)
    scans = sorted((key, scan.erasures) for key, scan in seen.scans.items())
    key = CLUSTERER.key(scans, setup.settings, references)
    with one_blas_thread():
        if (clusters := store.get(CLUSTERS, key)) is None:
            stale = [cluster for each in store.rows(CLUSTERS).values() for cluster in each]
            earlier = Clustering(stale, store.rows(VIDEO_PEOPLE), store.get(ANCHORS) or {})
            ids.reserve(list(earlier.anchors))
            clusters, in_videos, anchors = cluster_people(
                seen, setup.settings, references, earlier, ids, jobs
            )
            store.replace(CLUSTERS, {key: clusters})
            store.replace(VIDEO_PEOPLE, in_videos)
            store.put(ANCHORS, anchors)
        files = {file.scan: file for item in catalogue.inputs for file in item.files}
        stored, (seen, clusters) = (
            seen,
            amend(seen, clusters, corrections, partial(still, store, files)),
        )
        splitter = Splitter(seen, setup.settings, store.rows(SPLITS))
        assignment = assign(seen, clusters, corrections, ids, splitter)
    assignment = apply_tags(assignment, tagged_faces(catalogue.inputs, seen), seen)
    store.replace(SPLITS, splitter.splits)
    store.put(IDS, ids)
    failures = list(catalogue.failures.values())
    return Snapshot(
        store.folder,
        catalogue.inputs,
        setup,
        seen,
        stored,
        assignment,
        failures,
        notes,
        text,
        corrections,
    )


def publish(store: Store, snapshot: Snapshot) -> Published:
    """Phase three: write each result file that is missing or stale."""
    store.replace(PUBLISHED, {})
    store.commit()
    published = write_results(snapshot)
    _discard_downloads(store, snapshot)
    if not published.faults:
        store.put(PUBLISHED, True, _published_key(snapshot))
    return published


def _discard_downloads(store: Store, snapshot: Snapshot) -> None:
    """Last of all, so that a `remove` that was killed can be finished."""
    if removed := [item.files[0] for item in store.rows(REMOVED).values()]:
        kept = {file.fingerprint for item in snapshot.inputs for file in item.files}
        gone = {
            name for f in removed if f.fingerprint not in kept for name in (f.fingerprint, f.former)
        }
        for key, link in store.rows(LINKS).items():
            if link.fingerprint.content in gone:
                if link.location:
                    discard(recalled_path(link.location, store.folder))
                store.delete(LINKS, [key])
        store.replace(REMOVED, {})


def is_published(store: Store, snapshot: Snapshot) -> bool:
    return bool(store.get(PUBLISHED, _published_key(snapshot)))


def _published_key(snapshot: Snapshot) -> str:
    # All else that changes a folder goes on to `publish`, which drops this key first.
    return publisher().key(snapshot.corrections, CLUSTERER)
