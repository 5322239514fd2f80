"""What phase one hands on: the analyses of every file in a folder."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

from vidannot.faces.description import Description
from vidannot.paths import folded
from vidannot.results import Scanner
from vidannot.scan.analysers.faces import TrackRecord, Tracks
from vidannot.scan.analysers.keyframes import KeyframeTimes
from vidannot.scan.analysers.looks import ShotLooks
from vidannot.scan.analysers.shots import Structure
from vidannot.scan.analysers.text import Lines
from vidannot.settings import Settings
from vidannot.text.lines import Line
from vidannot.values import Value


class TrackId(NamedTuple):
    scan: str
    track: int

    @property
    def id(self) -> str:
        """The face's id in results."""
        return f"{self.scan[:10]}-{self.track}"


def shot_at(starts: list[float], time: float) -> int:
    """The first shot also takes any time before it. Written times are rounded to a millisecond."""
    return max(0, bisect_left(starts, time + 0.001) - 1)


@dataclass(frozen=True)
class Scan:
    """The analyses of one video or photo."""

    fingerprint: str
    former: str
    """Its fingerprint in format 1, if any."""
    names: list[str]
    """As users see them. A photo can be in several albums."""
    settings: Settings
    records: Mapping[str, Value]
    """By analyser. The scan of a file that is away may lack those of newer ones."""
    amendments: str = ""
    """A digest of the cuts and faces that the user added to it."""

    def holds(self, time: float) -> bool:
        shots = self.structure.shots
        return shots[0].start <= time + 0.001 and time < shots[-1].end if shots else not time

    def shot_at(self, time: float) -> int:
        return shot_at(self._starts, time)

    @cached_property
    def _starts(self) -> list[float]:
        return [shot.start for shot in self.structure.shots]

    @cached_property
    def structure(self) -> Structure:
        return cast(Structure, self.records["shots"])

    @cached_property
    def tracks(self) -> list[TrackRecord]:
        return cast(Tracks, self.records["faces"]).tracks

    @property
    def scanner(self) -> Scanner | None:
        return cast(Tracks, self.records["faces"]).scanner

    @property
    def keyframe_times(self) -> list[float]:
        return cast(KeyframeTimes, self.records["keyframes"]).times

    @property
    def looks(self) -> ShotLooks:
        return cast(ShotLooks, self.records.get("looks") or ShotLooks())

    @property
    def lines(self) -> list[Line]:
        return cast(Lines, self.records["text"]).lines if "text" in self.records else []

    @property
    def erased_lines(self) -> int:
        return cast(Lines, self.records["text"]).erased if "text" in self.records else 0

    @cached_property
    def erasures(self) -> int:
        return self.erased_lines + sum(track.erased for track in self.tracks)


@dataclass(frozen=True)
class Observations:
    scans: Mapping[str, Scan]
    """By the key of their faces, in the order of the inputs."""
    # Looked up on demand, as an archive's would not fit in memory.
    faces: Callable[[TrackId], tuple[Description, ...]]
    """A track's faces that are of any use, best first."""
    keyframe: Callable[[str, int], bytes]
    """A JPEG, by scan and shot."""
    thumbnail: Callable[[TrackId], bytes]
    caption: Callable[[str, int], bytes]
    """A crop, by scan and number."""

    def keys_of(self, label: str, files: Mapping[str, str]) -> list[str]:
        """The scans of a file as corrections name it. `files` has the fingerprints of names."""
        if label in files:
            return self._by_name.get(files[label], [])
        return self._by_name.get(folded(label.replace("\\", "/")), [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, scan in self.scans.items():
            for name in {scan.fingerprint, scan.former, *map(folded, scan.names)} - {""}:
                found.setdefault(name, []).append(key)
        return found

    def track(self, key: TrackId) -> TrackRecord:
        return self.scans[key.scan].tracks[key.track]

    def has(self, key: TrackId) -> bool:
        return key.track < len(self.scans[key.scan].tracks) and not self.track(key).erased

    def tracks_of(self, scan: str) -> list[TrackId]:
        return [
            TrackId(scan, n) for n, track in enumerate(self.scans[scan].tracks) if not track.erased
        ]

    def frames(self, keys: Iterable[TrackId]) -> frozenset[tuple[str, float]]:
        return frozenset((key.scan, seen.time) for key in keys for seen in self.track(key).boxes)

    def best_first(self, keys: Iterable[TrackId]) -> list[TrackId]:
        return sorted(keys, key=lambda key: (-self.track(key).quality, key))
