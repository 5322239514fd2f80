"""Phase one: bring the folder's inputs and analyses up to date with a run."""

from typing import NamedTuple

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
from vidannot.config import Config
from vidannot.media.fingerprints import is_of_format_1
from vidannot.people.corrections import parse_corrections
from vidannot.publish.exports.sidecar_record import read_record
from vidannot.publish.report.media import drop_proxies
from vidannot.results import Failure, Method, SkippedFile
from vidannot.settings import Settings
from vidannot.sources.listing import list_inputs, reference_requests
from vidannot.store import history
from vidannot.store.analyses import analysis_keys, erase_stored
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store
from vidannot.store.erased import ERASED, ERASED_LINES
from vidannot.store.records import (
    FINGERPRINTS,
    FORGOTTEN_NAMES,
    FORGOTTEN_PORTRAITS,
    LINKS,
    SETTINGS,
    FolderSettings,
    Input,
)
from vidannot.store.retagged import retagged


class Scanned(NamedTuple):
    inputs: dict[str, bool]
    """The ids of the run's inputs, each with whether anything of it was decoded."""
    failures: list[Failure]
    skipped: list[SkippedFile]
    method: Method


def scan(store: Store, config: Config, progress: bool) -> Scanned:
    """The folder's inputs and settings change together, once every analysis is saved."""
    before, catalogue = store.get(SETTINGS), Catalogue(store)
    earlier = dict(catalogue.by_id)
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
    _renew_pictures(store, catalogue, batch, earlier)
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
    fingerprints = store.rows(FINGERPRINTS)
    links = store.rows(LINKS)
    analyses = analysis_keys(store)
    return Batch(
        store.folder, settings, fingerprints, links, analyses, any(map(is_of_format_1, names))
    )


def _renew_pictures(
    store: Store, catalogue: Catalogue, batch: Batch, earlier: dict[str, Input]
) -> None:
    """Mask the forgotten names that were read just now, and drop the copies that no longer fit."""
    with_names, unchanged = store.ids(ERASED_LINES), set()
    for item in catalogue.inputs:
        for file in item.files:
            if file.fingerprint in with_names and file.analyses.get("text") in batch.new_analyses:
                erase_stored(store, file, [])
        if item.id in earlier and item.files[0].analyses["shots"] in earlier[item.id].analyses:
            unchanged.add(item.id)
    drop_proxies(store.folder, keep=unchanged)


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
