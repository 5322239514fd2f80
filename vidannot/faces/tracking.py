"""Following faces through a shot, so that a good view lends its identity to the poor ones."""

import math
from dataclasses import dataclass, field

import numpy as np

from vidannot.faces.observation import Observation
from vidannot.results import Sighting

STEADY_CORRELATION = 0.85
"""A face that has barely moved or changed needs no embedding to be recognised."""
SURE_COSINE, UNLIKE_COSINE = 0.5, 0.15
"""Embeddings this alike are one person anywhere in the frame; this unlike, nowhere."""
SAME_LOOK = 0.8
"""The least likeness of hair and clothes for a face that turned or blurred."""
REACH = 1.5
"""Face widths that a head may move between samples."""


@dataclass(eq=False)
class Trail:
    """A track while it is being followed."""

    start: float
    end: float
    latest: Observation
    sightings: list[Sighting] = field(default_factory=list)
    best: list[Observation] = field(default_factory=list)
    """Best first."""
    extra_samples: int = 0


class Tracker:
    def __init__(self, faces_per_track: int) -> None:
        self.live: list[Trail] = []
        self._faces_per_track = faces_per_track

    def add(self, time: float, faces: list[Observation], span: tuple[float, float]) -> list[Trail]:
        """Link one frame's faces, which stand for `span`. Returns each one's trail."""
        linked: dict[int, Trail] = {}
        for affinity in (_steadiness, _likeness):
            free = [trail for trail in self.live if trail not in linked.values()]
            pairs = [
                (affinity(trail, face), index, trail)
                for index, face in enumerate(faces)
                if index not in linked
                for trail in free
            ]
            for score, index, trail in sorted(pairs, key=lambda pair: -pair[0]):
                if score > 0 and index not in linked and trail not in linked.values():
                    linked[index] = trail
        for index, face in enumerate(faces):
            if index not in linked:
                linked[index] = Trail(*span, face)
                self.live.append(linked[index])
            self._extend(linked[index], time, face, span[1])
        return list(linked.values())

    def retire(self, before: float | None = None) -> list[Trail]:
        """Remove and return the trails that ended before a time, or all."""
        ended = [trail for trail in self.live if before is None or trail.end < before]
        self.live = [trail for trail in self.live if trail not in ended]
        return ended

    def _extend(self, trail: Trail, time: float, face: Observation, end: float) -> None:
        trail.sightings.append(Sighting(time=round(time, 6), box=face.box))
        trail.latest, trail.end = face, end
        # A repeat of a kept view would cost an embedding and add nothing.
        twins = [kept for kept in trail.best if kept.pattern @ face.pattern > STEADY_CORRELATION]
        rivals = twins or trail.best[self._faces_per_track - 1 :]
        if (
            rivals
            and face.promise < rivals[-1].promise + 0.1
            and rivals[-1].quality > 0.8 * rivals[-1].promise
        ):
            return
        if rivals and face.quality <= rivals[-1].quality:
            return
        kept = [other for other in trail.best if other not in rivals[-1:]]
        trail.best = sorted([*kept, face], key=lambda other: -other.quality)


def _distance(trail: Trail, seen: Observation) -> float:
    """How far the face moved and grew, in face widths."""
    before, after = trail.latest.face, seen.face
    moved = math.dist(before.centre, after.centre) / max(before.size, after.size)
    return moved + 2 * abs(math.log(before.size / after.size))


def _steadiness(trail: Trail, face: Observation) -> float:
    if _distance(trail, face) > REACH / 2:
        return 0
    return float(trail.latest.pattern @ face.pattern) - STEADY_CORRELATION


def _likeness(trail: Trail, face: Observation) -> float:
    """Positive if the face continues the trail; larger is surer."""
    known = [kept for kept in trail.best if kept.embedding.size]
    cosine, evidence = 0.0, 0.0
    if known and face.embedding.size:
        cosine = max(float(kept.embedding @ face.embedding) for kept in known)
        evidence = min(face.quality, known[0].quality)
        if cosine >= SURE_COSINE and evidence > 0.3:
            return 2 + cosine
    nearness = 1 - _distance(trail, face) / REACH
    # The better both views are, the more their embeddings must agree.
    if nearness <= 0 or cosine < np.interp(evidence, (0, 0.3, 1), (-1, UNLIKE_COSINE, 0.35)):
        return 0
    return nearness + max(0, cosine) if trail.latest.appearance @ face.appearance > SAME_LOOK else 0
