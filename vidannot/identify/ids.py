"""Ids that stay with their people from run to run, and are never given to someone else."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from vidannot.scan.locations import FaceLocation, Locator
from vidannot.scan.observations import Observations, TrackId

MAX_ANCHORS = 20

Anchors = dict[str, list[FaceLocation]]
"""The faces by which each id finds its person again."""


@dataclass
class Ids:
    last: int = 0
    spare: dict[str, str] = field(default_factory=dict)

    def reserve(self, taken: list[str]) -> None:
        """The ids in people.yaml may be older than the database."""
        self.last = max([self.last, *(int(person[1:]) for person in taken)])

    def fresh(self) -> str:
        self.last += 1
        return f"p{self.last}"

    def fresh_for(self, reason: str) -> str:
        """A fresh id, and then the same one whenever the same reason is given."""
        return self.spare.get(reason) or self.spare.setdefault(reason, self.fresh())


def assign_ids(
    seen: Observations, clusters: list[list[TrackId]], anchors: Anchors, ids: Ids
) -> tuple[list[str], Anchors]:
    """Give out the ids so that as many anchors as possible stay with theirs."""
    locator = Locator(seen)
    cluster_of = {track: index for index, tracks in enumerate(clusters) for track in tracks}
    votes = Counter(
        (int(person[1:]), cluster_of[track])
        for person, locations in anchors.items()
        for location in locations
        for _, track in locator.find(location)
        if track in cluster_of
    )
    kept = {index: f"p{number}" for number, index in _best_pairs(votes)}
    given = [kept.get(index) or ids.fresh() for index in range(len(clusters))]
    return given, anchors | {
        person: [locator.location_of(track) for track in seen.best_first(tracks)[:MAX_ANCHORS]]
        for person, tracks in zip(given, clusters, strict=True)
    }


def _best_pairs(votes: Counter[tuple[int, int]]) -> list[tuple[int, int]]:
    """The one-to-one pairs with most votes. The lower of either wins a tie."""
    rivals = [Counter(pair[side] for pair in votes) for side in (0, 1)]
    contested = [pair for pair in votes if rivals[0][pair[0]] > 1 or rivals[1][pair[1]] > 1]
    pairs = list(votes.keys() - contested)
    if contested:  # SciPy is slow to import, and most runs have no contest.
        from scipy.optimize import linear_sum_assignment

        (people, rows), (clusters, columns) = (
            np.unique(side, return_inverse=True) for side in zip(*contested, strict=True)
        )
        weights = np.zeros((len(people), len(clusters)))
        weights[rows, columns] = [votes[pair] for pair in contested] - (rows + columns) * 1e-7
        best = zip(*linear_sum_assignment(weights, maximize=True), strict=True)
        pairs += [(people[r].item(), clusters[c].item()) for r, c in best if weights[r, c]]
    return pairs
