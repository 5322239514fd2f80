"""Pointing at a face by where it is, so that the pointer outlives any one scan."""

import math
import re
from bisect import bisect_left
from typing import NamedTuple

from vidannot.results import Box, ShotSpan
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.scan.observations import Observations, TrackId, shot_at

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


class Moment(NamedTuple):
    """Written as `debate.mp4 at 12.48 s`."""

    file: str
    time: float

    @classmethod
    def parse(cls, text: str) -> "Moment":
        if not (match := re.fullmatch(rf"(.+)\s+at{_NUMBER}\s*s", text.strip(), re.DOTALL)):
            raise ValueError(f"{text!r} should read like 'talk.mp4 at 12.4 s'")
        return cls(match[1].strip(), float(match[2]))

    def __str__(self) -> str:
        return f"{self.file} at {self.time:.3f} s"


class Locator:
    """Between tracks, and locations whose `file` is a content fingerprint."""

    def __init__(self, seen: Observations) -> None:
        self._seen = seen
        self.scans_of: dict[str, list[str]] = {}
        for key, scan in seen.scans.items():
            for name in filter(None, {scan.fingerprint, scan.former}):
                self.scans_of.setdefault(name, []).append(key)
        self._indexes: dict[str, TrackIndex] = {}

    def location_of(self, key: TrackId) -> FaceLocation:
        track = self._seen.track(key)
        sighting = track.boxes[track.best]
        return FaceLocation(self._seen.scans[key.scan].fingerprint, sighting.time, sighting.box)

    def find(self, place: FaceLocation) -> list[tuple[float, TrackId]]:
        """The nearest track, with its offset, in each scan of the file."""
        found = []
        for key in self.scans_of.get(place.file, []):
            scan = self._seen.scans[key]
            if key not in self._indexes:
                self._indexes[key] = TrackIndex(scan.tracks, scan.structure.shots)
            nearest = self._indexes[key].nearest(place.time, place.box)
            if nearest and not scan.tracks[nearest[1]].erased:
                found.append((nearest[0], TrackId(key, nearest[1])))
        return found


class TrackIndex:
    """The tracks of one scan by shot and second, so that a search meets only those nearby."""

    def __init__(self, tracks: list[TrackRecord], shots: list[ShotSpan]) -> None:
        self._tracks, self._starts = tracks, [shot.start for shot in shots]
        self._nearby: dict[tuple[int, int], list[int]] = {}
        for number, track in enumerate(tracks):
            for second in range(int(track.start - MAX_OFFSET), int(track.end + MAX_OFFSET) + 1):
                self._nearby.setdefault((track.shot, second), []).append(number)

    def shot_at(self, time: float) -> int:
        return shot_at(self._starts, time)

    def nearest(self, time: float, box: Box) -> tuple[float, int] | None:
        """The offset and number of the nearest track, if one is near enough."""
        if self._starts and time + 0.001 <= self._starts[0]:  # A cut may lie between.
            return None
        numbers = self._nearby.get((self.shot_at(time), int(time)), [])
        best = min(((_offset(self._tracks[n], time, box), n) for n in numbers), default=None)
        return best if best and best[0] <= MAX_OFFSET else None


def _offset(track: TrackRecord, time: float, box: Box) -> float:
    """How far a box is from the track's nearest sighting, in face widths."""
    absence = max(0, track.start - time, time - track.end)
    after = bisect_left(track.boxes, time, key=lambda sighting: sighting.time)
    around = track.boxes[max(0, after - 1) : after + 1]
    nearest = min(around, key=lambda sighting: abs(sighting.time - time))
    (x, y, width, height), (other_x, other_y, other_width, other_height) = nearest.box, box
    across = (x + width / 2 - other_x - other_width / 2) / max(width, other_width)
    down = (y + height / 2 - other_y - other_height / 2) / max(height, other_height)
    growth = abs(math.log(max(other_width * other_height, 1e-9) / (width * height))) / 4
    # A face that was sampled at another moment has had time to move.
    slack = 1 + min(1, abs(nearest.time - time))
    return (math.hypot(across, down) + growth) / slack + absence + (slack - 1) / 100
