"""Scans as the user's cuts and added faces leave them. What is stored never changes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from vidannot.faces.description import Description
from vidannot.identify.people import Cluster
from vidannot.keys import digest
from vidannot.people.corrections import Corrections
from vidannot.people.recutting import pieces, recut
from vidannot.results import ShotSpan, Sighting
from vidannot.scan.analysers.faces import TrackRecord
from vidannot.scan.analysers.keyframes import KeyframeTimes
from vidannot.scan.locations import FaceLocation, Moment, TrackIndex
from vidannot.scan.observations import Observations, Scan, TrackId

Still = Callable[[str, float], bytes | None]
"""A JPEG of a scan's frame at a time, unless its file is gone."""


@dataclass
class _Amended:
    scan: Scan
    keyframes: list[int | None] = field(default_factory=list)
    """For each shot, the number of the stored keyframe that lies in it."""
    parents: dict[int, int] = field(default_factory=dict)
    """For each track that was cut off another, that one."""


def amend(
    seen: Observations, clusters: list[Cluster], corrections: Corrections, still: Still
) -> tuple[Observations, list[Cluster]]:
    cuts, not_cuts = (
        times_by_scan(seen, corrections, t) for t in (corrections.cuts, corrections.not_cuts)
    )
    faces: dict[str, list[FaceLocation]] = {}
    for place in map(FaceLocation.parse, corrections.added_faces):
        for key in seen.keys_of(place.file, corrections.files):
            faces.setdefault(key, []).append(place)
    amended = {
        key: _amended(seen.scans[key], cuts.get(key, []), not_cuts.get(key, []), faces.get(key, []))
        for key in {*cuts, *not_cuts, *faces}
    }
    if not amended:
        return seen, clusters
    pictures = _Pictures(seen, amended, still)
    scans = {key: amended[key].scan if key in amended else scan for key, scan in seen.scans.items()}
    more: dict[TrackId, list[TrackId]] = {}
    for key, each in amended.items():
        for number, parent in each.parents.items():
            more.setdefault(TrackId(key, parent), []).append(TrackId(key, number))
    return (
        replace(
            seen,
            scans=scans,
            faces=pictures.faces,
            keyframe=pictures.keyframe,
            thumbnail=pictures.thumbnail,
        ),
        [_with_pieces(cluster, more) for cluster in clusters],
    )


def times_by_scan(
    seen: Observations, corrections: Corrections, written: Iterable[str]
) -> dict[str, list[float]]:
    """Those that lie in a scan's range."""
    times: dict[str, list[float]] = {}
    for moment in map(Moment.parse, written):
        for key in seen.keys_of(moment.file, corrections.files):
            if seen.scans[key].holds(moment.time) and seen.scans[key].structure.video:
                times.setdefault(key, []).append(moment.time)
    return times


def _amended(
    scan: Scan, cuts: list[float], not_cuts: list[float], faces: list[FaceLocation]
) -> _Amended:
    amended, records = _Amended(scan, [0]), dict(scan.records)
    old, tracks = scan.structure.shots, list(scan.tracks)
    shots = recut(old, cuts, not_cuts) if old else []
    starts = [shot.start for shot in shots]
    for number, track in enumerate(scan.tracks if old else ()):
        tracks[number], *others = pieces(track, old, shots, starts)
        for piece in others:
            amended.parents[len(tracks)] = number
            tracks.append(piece)
    index = TrackIndex(list(tracks), shots)
    for place in faces:
        if scan.holds(place.time) and not index.nearest(place.time, place.box):
            number = index.shot_at(place.time)
            start, end = (shots[number].start, shots[number].end) if shots else (0, 0)
            boxes = [Sighting(time=place.time, box=place.box)]
            tracks.append(
                TrackRecord(shot=number, start=start, end=end, boxes=boxes, best=0, quality=0)
            )
    if old:
        sources = [_sources(scan, shot) for shot in shots]
        times, looks = scan.keyframe_times, scan.looks
        amended.keyframes = [
            next((n for n in own if shot.start <= times[n] < shot.end or shot == old[n]), None)
            for shot, own in zip(shots, sources, strict=True)
        ]
        records["shots"] = scan.structure.replace(shots=shots)
        records["keyframes"] = KeyframeTimes(
            times=[
                round((shot.start + shot.end) / 2, 3) if kept is None else times[kept]
                for shot, kept in zip(shots, amended.keyframes, strict=True)
            ]
        )
        if looks.looks:
            records["looks"] = looks.replace(
                looks=[looks.looks[own[0]] for own in sources],
                signatures=[looks.signatures[own[0]] for own in sources],
            )
    records["faces"] = records["faces"].replace(tracks=tracks)
    amended.scan = replace(scan, records=records, amendments=digest(cuts, not_cuts, faces))
    return amended


def _sources(scan: Scan, shot: ShotSpan) -> list[int]:
    """The scan's shots that a new one overlaps, most first."""
    old = scan.structure.shots
    first, last = scan.shot_at(shot.start), scan.shot_at(max(shot.start, shot.end - 0.002))
    return sorted(
        range(first, last + 1),
        key=lambda n: max(shot.start, old[n].start) - min(shot.end, old[n].end),
    )


def _with_pieces(cluster: Cluster, more: dict[TrackId, list[TrackId]]) -> Cluster:
    rows = zip(cluster.tracks, cluster.confidences, strict=True)
    pairs = [(each, sure) for track, sure in rows for each in (track, *more.get(track, ()))]
    return cluster.replace(tracks=[t for t, _ in pairs], confidences=[sure for _, sure in pairs])


@dataclass
class _Pictures:
    """What an amended scan lacks comes from the stored one, or from a frame of its file."""

    stored: Observations
    amended: dict[str, _Amended]
    still: Still

    def faces(self, track: TrackId) -> tuple[Description, ...]:
        parents = self.amended[track.scan].parents if track.scan in self.amended else {}
        return self.stored.faces(track._replace(track=parents.get(track.track, track.track)))

    def keyframe(self, key: str, shot: int) -> bytes:
        from vidannot.faces.crops import cut_out
        from vidannot.shots.keyframes import KEYFRAME_SIDE

        if key not in self.amended:
            return self.stored.keyframe(key, shot)
        if (kept := self.amended[key].keyframes[shot]) is not None:
            return self.stored.keyframe(key, kept)
        return cut_out(
            self._frame(key, self.amended[key].scan.keyframe_times[shot]), None, KEYFRAME_SIDE
        )

    def thumbnail(self, track: TrackId) -> bytes:
        from vidannot.faces.crops import PORTRAIT_SIDE, cut_out

        if track.track < len(self.stored.scans[track.scan].tracks):
            return self.stored.thumbnail(track)
        record = self.amended[track.scan].scan.tracks[track.track]
        seen = record.boxes[record.best]
        return cut_out(self._frame(track.scan, seen.time), seen.box, PORTRAIT_SIDE)

    def _frame(self, key: str, time: float) -> bytes:
        scan = self.stored.scans[key]
        # Version 0.3.0 did not keep where a forgotten name stood, so `still` could not mask it.
        is_readable = scan.structure.video and not scan.erased_lines
        return (is_readable and self.still(key, time)) or self.stored.keyframe(
            key, scan.shot_at(time)
        )
