"""Identifying people at scale: time and memory on generated tracks, and agreement on real ones.

python -m benchmarks.scale
python -m benchmarks.scale --real OUT    # blocks against the full matrix, in an output folder
"""

import argparse
import resource
import time
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from vidannot.faces.description import Description, unit
from vidannot.identify.clustering import Group
from vidannot.identify.people import across_files, represent
from vidannot.kernels import Pointset
from vidannot.pipeline.identifying import identify
from vidannot.scan.observations import TrackId
from vidannot.settings import IdentifySettings
from vidannot.store.database import open_store

GRID = 8.0 + 14 * np.indices((7, 7)).reshape(2, -1).T


def generated_groups(count, seed=0):
    """Tracks and their true people: 20 a person on average, and a few people seen very often.

    Each is from a file of its own, the slowest case. Their embeddings' cosine is about 0.65.
    """
    random = np.random.default_rng(seed)
    people = count // 20
    shares = 1 / np.arange(5, people + 5)
    truth = random.choice(people, count, p=shares / shares.sum())
    centres = unit(random.normal(size=(people, 128)))
    textures = random.random((people, len(GRID), 128), np.float32)
    groups = []
    for number, person in enumerate(truth):
        embedding = unit(centres[person] + 0.73 * unit(random.normal(size=128)))
        attributes = unit((textures[person] + random.random(textures.shape[1:], np.float32)) ** 2)
        face = Description(
            Pointset(GRID, attributes.astype(np.float16)), embedding, embedding[:0], 1
        )
        groups.append(Group((TrackId("", number),), (face,), frozenset([number])))
    return groups, truth


def pairs(people):
    return {pair for person in people for pair in combinations(sorted(person.tracks), 2)}


def generated(clusterer):
    print(
        "| Tracks | Seconds | Peak GB | People found | True people | Mixed people |\n"
        + "|---" * 6
        + "|"
    )
    for count in (10_000, 100_000):
        groups, truth = generated_groups(count)
        start = time.perf_counter()
        people = clusterer.cluster(groups)
        seconds = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        mixed = sum(len({truth[key.track] for key in person.tracks}) > 1 for person in people)
        print(
            f"| {count:,} | {seconds:.1f} | {peak:.2f} "
            f"| {len(people):,} | {len(set(truth)):,} | {mixed} |"
        )


def real(clusterer, folder):
    with open_store(folder) as store:
        seen = identify(store).seen
        tracks = (track for scan in sorted(seen.scans) for track in seen.tracks_of(scan))
        groups = [represent(seen, [track]) for track in tracks if seen.track(track).quality]
    quick = pairs(clusterer.cluster(groups))
    full = pairs(replace(clusterer, block_size=len(groups)).cluster(groups))
    print(f"{len(groups)} tracks. Same-person pairs: {len(full)} by the full matrix, ", end="")
    print(f"{len(quick)} by blocks, {len(quick & full)} by both.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    clusterer = across_files(IdentifySettings(), arguments.jobs)
    real(clusterer, arguments.real) if arguments.real else generated(clusterer)
