"""Following faces through a shot, so that a good view lends its identity to the poor ones."""

import math
from dataclasses import dataclass, field

import numpy as np

from vidannot.faces.observation import Observation
from vidannot.results import Sighting

SAME_VIEW = 0.8
"""The correlation of two patterns. Look-alikes in one camera set-up reach about 0.75."""
SAME_LOOK, STEADY_LOOK = 0.8, 0.93
"""The similarity of hair and clothes: the least for one track, and enough without an embedding."""
SURE_COSINE = 0.55
"""Embeddings this alike are one person anywhere in the frame."""
COSINE_BY_QUALITY = (0, 0.3, 1), (-1, 0.15, 0.5)
"""The better both views are, the more their embeddings must agree."""
GOOD = 0.7
"""The prior quality of a view that needs no other."""
MAX_EXTRA_LOOKS, MIN_IMPROVABLE_PIXELS = 2, 20
MIN_CONFIDENCE = 0.5
"""A tracklet whose every view is less sure than this is taken for a false detection."""
REACH = 1.5
"""Face widths that a head may move between samples."""


@dataclass(eq=False)
class Tracklet:
    """A track while it is being followed."""

    start: float
    end: float
    latest: Observation
    sightings: list[Sighting] = field(default_factory=list)
    best: list[Observation] = field(default_factory=list)
    """Best first."""
    extra_looks: int = 0

    @property
    def wants_another_look(self) -> bool:
        """Only while it has no good view, and a nearby frame might give one."""
        can_improve = self.latest.face.size > MIN_IMPROVABLE_PIXELS
        return (
            self.best[0].prior_quality < GOOD and can_improve and self.extra_looks < MAX_EXTRA_LOOKS
        )

    @property
    def is_a_face(self) -> bool:
        return any(view.face.confidence >= MIN_CONFIDENCE for view in (*self.best, self.latest))


class Tracker:
    def __init__(self, faces_per_track: int) -> None:
        self.live: list[Tracklet] = []
        self._faces_per_track = faces_per_track

    def add(
        self, time: float, faces: list[Observation], span: tuple[float, float]
    ) -> list[Tracklet]:
        """Link one frame's faces, which stand for `span`. Returns each one's tracklet."""
        linked: dict[int, Tracklet] = {}
        for affinity in (_steadiness, _similarity):
            free = [tracklet for tracklet in self.live if tracklet not in linked.values()]
            pairs = [
                (affinity(tracklet, face), index, tracklet)
                for index, face in enumerate(faces)
                if index not in linked
                for tracklet in free
            ]
            for score, index, tracklet in sorted(pairs, key=lambda pair: -pair[0]):
                if score > 0 and index not in linked and tracklet not in linked.values():
                    linked[index] = tracklet
        for index, face in enumerate(faces):
            if index not in linked:
                linked[index] = Tracklet(*span, face)
                self.live.append(linked[index])
            linked[index].latest, linked[index].end = face, span[1]
            self.offer(linked[index], time, face)
        return list(linked.values())

    def retire(self, before: float | None = None) -> list[Tracklet]:
        """Remove and return the tracklets that ended before a time, or all."""
        ended = [tracklet for tracklet in self.live if before is None or tracklet.end < before]
        self.live = [tracklet for tracklet in self.live if tracklet not in ended]
        return ended

    def offer(self, tracklet: Tracklet, time: float, face: Observation) -> None:
        """Note a view, and keep it if it is among the best. A repeat only replaces its twin."""
        tracklet.sightings.append(Sighting(time=round(time, 6), box=face.box))
        twins = [kept for kept in tracklet.best if kept.pattern @ face.pattern > SAME_VIEW]
        rival = (twins or tracklet.best[self._faces_per_track - 1 :])[-1:]
        if not rival or face.prior_quality > rival[0].prior_quality:
            kept = [other for other in tracklet.best if other not in rival]
            tracklet.best = sorted([*kept, face], key=lambda other: -other.prior_quality)


def _distance(tracklet: Tracklet, seen: Observation) -> float:
    """How far the face moved and grew, in face widths."""
    before, after = tracklet.latest.face, seen.face
    moved = math.dist(before.centre, after.centre) / max(before.size, after.size)
    return moved + 2 * abs(math.log(before.size / after.size))


def _steadiness(tracklet: Tracklet, face: Observation) -> float:
    """Positive if the face stayed in place, and an embedding would add nothing."""
    latest = tracklet.latest
    if _distance(tracklet, face) > REACH / 2:
        return 0
    correlation = float(latest.pattern @ face.pattern)
    # Two good views that differ may be two people, as across a jump cut.
    is_poor = min(tracklet.best[0].prior_quality, face.prior_quality) < GOOD
    if correlation > SAME_VIEW or (is_poor and latest.appearance @ face.appearance > STEADY_LOOK):
        return 1 + correlation
    return 0


def _similarity(tracklet: Tracklet, face: Observation) -> float:
    """Positive if the face continues the tracklet; larger is surer."""
    known, cosine, evidence = tracklet.best[0], 0.0, 0.0
    if known.embedding.size and face.embedding.size:
        cosine = float(known.embedding @ face.embedding)
        evidence = min(face.quality, known.quality)
    if cosine >= SURE_COSINE and evidence > 0.3:
        return 2 + cosine
    nearness = 1 - _distance(tracklet, face) / REACH
    if nearness <= 0 or cosine < np.interp(evidence, *COSINE_BY_QUALITY):
        return 0
    return (
        nearness + max(0, cosine) if tracklet.latest.appearance @ face.appearance > SAME_LOOK else 0
    )
