"""Phase two: from the stored analyses and `people.yaml` to a snapshot of who is who."""

import logging
from functools import partial

from vidannot.errors import UsageError
from vidannot.identify.ids import Anchors, Ids
from vidannot.identify.people import CLUSTERER, Cluster, Clustering, VideoPeople, cluster_people
from vidannot.identify.references import references_in
from vidannot.identify.splitting import Split, Splitter
from vidannot.kernels.threads import one_blas_thread
from vidannot.people.amendments import amend
from vidannot.people.assignment import assign
from vidannot.people.corrections import parse_corrections
from vidannot.people.tags import apply_tags, tagged_faces
from vidannot.publish.snapshot import Snapshot
from vidannot.scan.observations import Observations
from vidannot.store import history
from vidannot.store.analyses import load_observations
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import Store, Table
from vidannot.store.records import (
    SETTINGS,
)
from vidannot.store.stills import still

CLUSTERS = Table("clusters", list[Cluster], is_cache=True)
VIDEO_PEOPLE = Table("video people", VideoPeople, is_cache=True)
SPLITS = Table("splits", Split, is_cache=True)
ANCHORS = Table("anchors", Anchors, is_cache=True)
IDS = Table("ids", Ids, is_cache=True)
EMPTIED = "people.yaml is empty or gone. `vidannot people OUT undo` brings your corrections back."
log = logging.getLogger(__name__)


def identify(store: Store, seen: Observations | None = None, jobs: int = 1) -> Snapshot:
    """Cluster the faces, if their clusters are stale, and apply the corrections."""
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
        stored = seen
        seen, clusters = amend(seen, clusters, corrections, partial(still, store, files))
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
        corrections,
        text,
    )
