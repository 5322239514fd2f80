"""Following faces through a shot, so that a good view lends its identity to the poor ones."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from vidannot.faces.detection import Detection
from vidannot.faces.finder import FaceFinder
from vidannot.faces.observation import Observation
from vidannot.media.pixels import Pixels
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
MIN_CONFIDENCE = 0.5
"""A tracklet whose every view is less sure than this is taken for a false detection."""
REACH = 1.5
"""Face widths that a head may move between samples."""
PATIENCE = 1
"""Seconds for which a track waits for its face. It always outlives one sample that misses it."""


@dataclass(eq=False)
class Moment:
    """A frame, which stands for the time from `start` to `end`."""

    time: float
    start: float
    end: float
    picture: Callable[[], Pixels]
    taken: list[Detection] = field(default_factory=list)
    """The faces that are known to be in it."""


@dataclass(eq=False)
class Tracklet:
    """A track while it is being followed."""

    start: float
    end: float
    latest: Observation
    latest_time: float
    sightings: list[Sighting] = field(default_factory=list)
    best: list[Observation] = field(default_factory=list)
    """Best first."""

    @property
    def is_a_face(self) -> bool:
        return any(view.face.confidence >= MIN_CONFIDENCE for view in (*self.best, self.latest))

    def extend(self, moment: Moment, face: Observation, room: int) -> None:
        """Note a view, and keep it if it is among the best. A repeat only replaces its twin."""
        self.sightings.append(Sighting(time=round(moment.time, 6), box=face.box))
        self.start, self.end = min(self.start, moment.start), max(self.end, moment.end)
        if moment.time > self.latest_time:
            self.latest, self.latest_time = face, moment.time
        twins = [kept for kept in self.best if kept.pattern @ face.pattern > SAME_VIEW]
        rival = (twins or self.best[room - 1 :])[-1:]
        if not rival or face.prior_quality > rival[0].prior_quality:
            kept = [other for other in self.best if other not in rival]
            self.best = sorted([*kept, face], key=lambda other: -other.prior_quality)


class Tracker:
    """Links the faces of samples, and traces a face that comes or goes in the frames between."""

    def __init__(self, finder: FaceFinder, faces_per_track: int) -> None:
        self._finder, self._faces_per_track = finder, faces_per_track
        self._live: list[Tracklet] = []
        self._sample: Moment | None = None
        self._since: list[Moment] = []
        """The frames after the last sample."""

    def add(self, sample: Moment, faces: list[Observation], around: list[Moment]) -> list[Tracklet]:
        """Take a sample, its faces and its window's other frames. Returns the tracklets ended."""
        between = self._since + [moment for moment in around if moment.time < sample.time]
        sample.taken = [face.face for face in faces]
        new = self._link(sample, faces)
        self._trace_onwards(between)
        for face in self._link(sample, new):
            tracklet = Tracklet(sample.start, sample.end, face, sample.time)
            self._live.append(tracklet)
            tracklet.extend(sample, face, self._faces_per_track)
            self._trace(tracklet, sample, between[::-1])
        since = min((self._sample or sample).time, sample.time - PATIENCE)
        ended = [tracklet for tracklet in self._live if tracklet.latest_time < since]
        self._live = [tracklet for tracklet in self._live if tracklet not in ended]
        self._sample = sample
        self._since = [moment for moment in around if moment.time > sample.time]
        return ended

    def finish(self) -> list[Tracklet]:
        """End every tracklet, as at the end of a shot."""
        self._trace_onwards(self._since)
        ended, self._live, self._sample, self._since = self._live, [], None, []
        return ended

    def _link(self, sample: Moment, faces: list[Observation]) -> list[Observation]:
        """Let faces continue tracklets. Returns those that continue none."""
        left = list(faces)
        for affinity in (_steadiness, _similarity):
            free = [tracklet for tracklet in self._live if tracklet.latest_time < sample.time]
            pairs = [(affinity(each, face), face, each) for face in left for each in free]
            for score, face, tracklet in sorted(pairs, key=lambda pair: -pair[0]):
                if score > 0 and face in left and tracklet.latest_time < sample.time:
                    left.remove(face)
                    tracklet.extend(sample, face, self._faces_per_track)
        return left

    def _trace_onwards(self, moments: list[Moment]) -> None:
        """Those last seen in the previous sample."""
        for tracklet in self._live:
            if self._sample and tracklet.latest_time == self._sample.time:
                self._trace(tracklet, self._sample, moments)

    def _trace(self, tracklet: Tracklet, sample: Moment, moments: list[Moment]) -> None:
        """Follow a face from a sample through the frames to one side, until it is lost."""
        last = tracklet.latest
        neighbours = [face for face in sample.taken if face is not last.face]

        def look(moment: Moment) -> Observation | None:
            pixels = moment.picture()
            found = self._finder.again(pixels, last.face, neighbours + moment.taken)
            for seen in self._finder.observe(pixels, [found] if found else []):
                if seen.appearance @ last.appearance >= SAME_LOOK:
                    moment.taken.append(seen.face)
                    tracklet.extend(moment, seen, self._faces_per_track)
                    return seen
            return None

        # Most faces last to the end of their shot, and a good one needs no view in between.
        if moments[1:] and tracklet.best[0].prior_quality >= GOOD and look(moments[-1]):
            return
        for moment in moments:
            if not (seen := look(moment)):
                return
            last = seen


def _steadiness(tracklet: Tracklet, face: Observation) -> float:
    """Positive if the face stayed in place, and an embedding would add nothing."""
    latest = tracklet.latest
    if latest.face.distance(face.face) > REACH / 2:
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
    nearness = 1 - tracklet.latest.face.distance(face.face) / REACH
    if nearness <= 0 or cosine < np.interp(evidence, *COSINE_BY_QUALITY):
        return 0
    return (
        nearness + max(0, cosine) if tracklet.latest.appearance @ face.appearance > SAME_LOOK else 0
    )
