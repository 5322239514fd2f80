"""Pointing at a face by where it is, so that the pointer outlives any one scan."""

import math
import re
from bisect import bisect_left
from typing import NamedTuple

from vidannot.results import Box
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.scan.observations import Observations, TrackId

MAX_OFFSET = 0.8
"""In face widths. Another detector, or a sample a moment later, places a face this far off."""
_NUMBER = r"\s+(\d*\.?\d+)"
_WRITTEN = re.compile(rf"(.+?)(?:\s+at{_NUMBER}\s*s)?,?\s+box{_NUMBER * 4}", re.DOTALL)


class FaceLocation(NamedTuple):
    """Written as `debate.mp4 at 12.48 s, box 0.31 0.2 0.12 0.25`, without the time for a photo."""

    file: str
    time: float
    box: Box

    @classmethod
    def parse(cls, text: str) -> "FaceLocation":
        match = _WRITTEN.fullmatch(text.strip())
        if not match:
            raise ValueError(f"{text!r} should read like 'talk.mp4 at 12.4 s, box 0.3 0.2 0.1 0.2'")
        time, x, y, width, height = (float(number or 0) for number in match.groups()[1:])
        return cls(match[1], time, (x, y, width, height))

    def __str__(self) -> str:
        time = f" at {self.time:.3f} s" if self.time else ""
        return f"{self.file}{time}, box " + " ".join(f"{value:.3f}" for value in self.box)


class Locator:
    """Between tracks, and locations whose `file` is a content fingerprint."""

    def __init__(self, seen: Observations) -> None:
        self._seen = seen
        self._scans_of: dict[str, list[str]] = {}
        for key, scan in seen.scans.items():
            self._scans_of.setdefault(scan.fingerprint, []).append(key)
        self._by_shot: dict[str, dict[int, list[int]]] = {}

    def location_of(self, key: TrackId) -> FaceLocation:
        track = self._seen.track(key)
        sighting = track.boxes[track.best]
        return FaceLocation(self._seen.scans[key.scan].fingerprint, sighting.time, sighting.box)

    def find(self, place: FaceLocation) -> list[tuple[float, TrackId]]:
        """The nearest track, with its offset, in each scan of the file."""
        found = []
        for key in self._scans_of.get(place.file, []):
            tracks = self._seen.scans[key].tracks
            offsets = [(_offset(tracks[i], place), i) for i in self._in_shot(key, place.time)]
            offset, index = min(offsets, default=(math.inf, 0))
            if offset <= MAX_OFFSET:
                found.append((offset, TrackId(key, index)))
        return found

    def _in_shot(self, key: str, time: float) -> list[int]:
        scan = self._seen.scans[key]
        if key not in self._by_shot:
            self._by_shot[key] = {}
            for index, track in enumerate(scan.tracks):
                self._by_shot[key].setdefault(track.shot, []).append(index)
        # Written times are rounded to a millisecond.
        shots = scan.structure.shots
        shot = bisect_left(shots, time + 0.001, key=lambda shot: shot.start) - bool(shots)
        return self._by_shot[key].get(shot, [])


def _offset(track: TrackRecord, place: FaceLocation) -> float:
    """How far the place is from the track's nearest sighting, in face widths."""
    absence = max(0, track.start - place.time, place.time - track.end)
    nearest = min(track.boxes, key=lambda sighting: abs(sighting.time - place.time))
    (x, y, width, height), (other_x, other_y, other_width, other_height) = nearest.box, place.box
    across = (x + width / 2 - other_x - other_width / 2) / max(width, other_width)
    down = (y + height / 2 - other_y - other_height / 2) / max(height, other_height)
    growth = abs(math.log(max(other_width * other_height, 1e-9) / (width * height))) / 4
    # A face that was sampled at another moment has had time to move.
    slack = 1 + min(1, abs(nearest.time - place.time))
    return (math.hypot(across, down) + growth) / slack + absence + (slack - 1) / 100
