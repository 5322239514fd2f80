"""Grouping faces into people by a threshold on the kernel's distance."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from vidannot.faces.description import Description, Vector, unit
from vidannot.identify.blocks import blocks, nearest_pairs
from vidannot.identify.crowd import Crowd
from vidannot.identify.linkage import average_linkage, lenient
from vidannot.kernels import Kernel, distances
from vidannot.kernels.expression import KernelSpec
from vidannot.kernels.threads import in_threads, one_blas_thread
from vidannot.scan.observations import TrackId

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK_SIZE = 160
REPRESENTATIVES = 4
REPEAT_COSINE = 0.9
"""Embeddings this alike show one view, as from a camera set-up that recurs."""
LENIENCY = 0.3
"""The share of two clusters' own spread that is forgiven in their distance. Faces in many poses
lie far from everything, their own person included. 0 is average linkage, 1 centroid linkage."""
MAX_ROUNDS = 8
SHORTLIST = 20
SHORTLIST_MARGIN = 0.08
"""Pairs whose embeddings fall this far below the threshold are not worth the full kernel."""


@dataclass(frozen=True, eq=False)
class Group:
    """Tracks believed to be one person, and the few faces that stand for them."""

    tracks: tuple[TrackId, ...]
    faces: tuple[Description, ...]
    """Best first."""
    frames: frozenset[Hashable]
    """Where it was seen. Groups that share a frame are different people, but see `doubles`."""

    @property
    def quality(self) -> float:
        return self.faces[0].quality

    @classmethod
    def join(cls, groups: Sequence["Group"]) -> "Group":
        return cls(
            tuple(track for group in groups for track in group.tracks),
            cls.best_faces([group.faces for group in groups]),
            frozenset().union(*(group.frames for group in groups)),
        )

    @staticmethod
    def best_faces(parts: Sequence[Sequence[Description]]) -> tuple[Description, ...]:
        """The best, with a preference for different parts. A repeated view adds nothing."""
        ranked = [
            (0.2 * rank - face.quality, face) for part in parts for rank, face in enumerate(part)
        ]
        ranked.sort(key=lambda pair: pair[0])
        chosen: list[Description] = []
        for _, face in ranked:
            if all(face.embedding @ other.embedding < REPEAT_COSINE for other in chosen):
                chosen.append(face)
            if len(chosen) == REPRESENTATIVES:
                break
        return tuple(chosen)


@dataclass(frozen=True)
class Clusterer:
    kernel: KernelSpec
    threshold: float
    min_quality: float
    jobs: int = 1
    block_size: int = BLOCK_SIZE
    caution: float = 0
    """A group's squared distances grow by this share of the quality that it lacks."""
    crowd: Crowd | None = None
    _spreads: WeakKeyDictionary[Group, float] = field(default_factory=WeakKeyDictionary, init=False)

    def among(self, groups: Sequence[Group]) -> Self:
        """As strict as this collection calls for. Only embeddings tell that."""
        if not groups or "embedding" not in self.kernel.fields():
            return self
        return replace(self, crowd=Crowd.of(self.sketches(groups)))

    def cluster(self, groups: list[Group]) -> list[Group]:
        """People. Poor groups that join nobody are left out.

        Each round clusters small blocks of likely matches with their full Gram matrices, and the
        next looks for matches between the results of different blocks.
        """
        groups = [group for group in groups if group.quality > 0]
        settled = np.arange(len(groups))
        for _ in range(MAX_ROUNDS):
            parts = self._blocks(groups, settled)
            if not parts:
                break
            linked = in_parallel(
                self._link, [[groups[i] for i in part] for part in parts], self.jobs
            )
            alone = sorted(set(range(len(groups))).difference(*parts))
            fresh = settled.max() + 1 + np.repeat(np.arange(len(linked)), list(map(len, linked)))
            before = len(groups)
            groups = [groups[index] for index in alone] + [g for part in linked for g in part]
            settled = np.concatenate([settled[alone], fresh])
            if len(groups) == before:
                break
        return [group for group in groups if group.quality >= self.min_quality]

    def roughly(self) -> Self:
        """Many times quicker: by the embedding alone, if the kernel has one."""
        if "embedding" not in self.kernel.fields():
            return self
        return replace(self, kernel=KernelSpec.model_validate({"linear": "embedding"}))

    def gaps(
        self, groups: Sequence[Group], others: Sequence[Group] | None = None, jobs: int = 1
    ) -> NDArray[np.float64]:
        """The mean squared distance between the faces of each two groups; good faces count more."""
        faces, shares = self._shares(groups)
        other_faces, other_shares = (None, shares) if others is None else self._shares(others)
        squares = distances(self._kernel, faces, other_faces, jobs) ** 2
        return np.asarray(shares @ squares @ other_shares.T)

    def distances(self, group: Group, others: Sequence[Group]) -> NDArray[np.float64]:
        """To each of the others, as the threshold judges them."""
        spreads = np.array([self._spread(each) for each in (group, *others)])
        squares = lenient(self.gaps([group], others), spreads[:1], spreads[1:], LENIENCY)[0]
        return np.asarray(np.sqrt(squares.clip(0)))

    def likely_pairs(self, groups: Sequence[Group]) -> Iterator[tuple[int, int]]:
        """Each group with the few that may match it, likeliest first."""
        if groups:
            yield from nearest_pairs(self.sketches(groups), self._floor, np.arange(len(groups)))

    def matches(self, queries: list[Group], groups: list[Group]) -> list[tuple[float, int, int]]:
        """The distance, query and group of each pair within the threshold, nearest first."""
        if not queries or not groups:
            return []
        sketches = self.sketches([*queries, *groups])
        found: list[tuple[float, int, int]] = []
        for number, query in enumerate(queries):
            nearness = sketches[len(queries) :] @ sketches[number]
            likeliest = [
                i for i in np.argsort(-nearness)[:SHORTLIST].tolist() if nearness[i] >= self._floor
            ]
            if others := [groups[index] for index in likeliest]:
                apart = self.distances(query, others).tolist()
                found += zip(apart, [number] * len(others), likeliest, strict=True)
        return sorted(match for match in found if match[0] <= self.threshold)

    def sketches(self, groups: Sequence[Group]) -> Vector:
        """Short vectors whose dot products roughly follow the kernel."""
        fields = self.kernel.fields()
        if "embedding" in fields:
            return unit(np.array([sum(face.embedding for face in group.faces) for group in groups]))
        pooled = np.array([_pooled(group.faces[0], "appearance" in fields) for group in groups])
        return unit(pooled - pooled.mean(axis=0))

    @cached_property
    def _kernel(self) -> Kernel:
        return self.kernel.build()

    @property
    def _floor(self) -> float:
        """Sketches less alike are no match. Only an embedding's are on the kernel's own scale."""
        if "embedding" not in self.kernel.fields():
            return -1
        return 1 - self.threshold**2 / 2 - SHORTLIST_MARGIN

    def _spread(self, group: Group) -> float:
        if group not in self._spreads:
            self._spreads[group] = self.gaps([group]).item() if group.faces[1:] else 0
        return self._spreads[group]

    def _shares(self, groups: Sequence[Group]) -> tuple[list[Description], NDArray[np.float64]]:
        """All the groups' faces, and each face's share in each group."""
        faces = [face for group in groups for face in group.faces]
        shares = np.zeros((len(groups), len(faces)))
        owners = np.repeat(np.arange(len(groups)), [len(group.faces) for group in groups])
        shares[owners, np.arange(len(faces))] = [face.quality for face in faces]
        shares /= shares.sum(axis=1, keepdims=True)
        lack = 1 - np.array([[group.quality] for group in groups], float)
        if self.crowd:
            shares *= self.crowd.stretch(np.array([face.embedding for face in faces]))
            lack **= 1 + self.crowd.weight  # The stretch tells more of all but the poorest faces.
        return faces, shares * (1 + self.caution * lack)

    def _blocks(self, groups: list[Group], settled: NDArray[np.intp]) -> list[list[int]]:
        if len(set(settled.tolist())) < 2:
            return []
        if len(groups) <= self.block_size:
            return [list(range(len(groups)))]
        return blocks(self.sketches(groups), self._floor, self.block_size, settled)

    def _link(self, groups: list[Group], jobs: int) -> list[Group]:
        """Cluster the good groups, then let each poor one join the nearest cluster, if any."""
        gaps, apart = self.gaps(groups, jobs=jobs), _seen_together(groups)
        weights = np.array([group.quality * len(group.tracks) for group in groups])
        good = np.flatnonzero([group.quality >= self.min_quality for group in groups])
        similarity = np.where(apart, -np.inf, -gaps)[np.ix_(good, good)]
        labels = average_linkage(similarity, -(self.threshold**2), weights[good], LENIENCY)
        clusters = [good[labels == label].tolist() for label in np.unique(labels)]
        shares = np.zeros((len(groups), len(clusters)))
        for number, members in enumerate(clusters):
            shares[members, number] = weights[members] / weights[members].sum()
        spreads = (shares * (gaps @ shares)).sum(axis=0)
        to_clusters = lenient(gaps @ shares, gaps.diagonal(), spreads, LENIENCY)
        unplaced = set(range(len(groups))).difference(good.tolist())
        offers = np.argwhere(to_clusters <= self.threshold**2).tolist()
        for index, number in sorted(offers, key=lambda offer: to_clusters[*offer]):
            if index in unplaced and not apart[index, clusters[number]].any():
                clusters[number].append(index)
                unplaced.remove(index)
        joined = [Group.join([groups[index] for index in members]) for members in clusters]
        return joined + [groups[index] for index in sorted(unplaced)]


def in_parallel(work: Callable[[Item, int], Result], items: list[Item], jobs: int) -> list[Result]:
    """Share the cores among the items, or give them all to a single one."""
    if len(items) < 2 or jobs == 1:
        return [work(item, jobs) for item in items]
    with one_blas_thread():
        return in_threads((partial(work, item, 1) for item in items), jobs)


def _pooled(face: Description, with_appearance: bool) -> Vector:
    """The mean attribute in each quarter of the face."""
    quarter = (face.pointset.positions > 50) @ [1, 2]
    pooled = (quarter == np.arange(4)[:, None]) @ face.pointset.attributes.astype(np.float32)
    return np.concatenate([unit(pooled).ravel() / 2, face.appearance * with_appearance])


def _seen_together(groups: list[Group]) -> NDArray[np.bool_]:
    present: dict[Hashable, list[int]] = {}
    for index, group in enumerate(groups):
        for frame in group.frames:
            present.setdefault(frame, []).append(index)
    together = np.zeros((len(groups), len(groups)), bool)
    for crowd in {tuple(crowd) for crowd in present.values() if len(crowd) > 1}:
        together[np.ix_(crowd, crowd)] = True
    np.fill_diagonal(together, False)
    return together
