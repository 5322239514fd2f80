"""Tracks into people: within each video, then across the folder."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vidannot.identify.clustering import REPRESENTATIVES, Clusterer, Group, in_parallel
from vidannot.identify.confidence import confidences
from vidannot.identify.doubles import join_doubles
from vidannot.identify.ids import Anchors, Ids, assign_ids
from vidannot.identify.references import Reference
from vidannot.keys import Maker
from vidannot.scan.observations import Observations, TrackId
from vidannot.settings import IdentifySettings, Settings
from vidannot.values import Value

CLUSTERER = Maker("clustering", 1)

VideoPeople = list[dict[int, float]]
"""The tracks of each person in one video, each with its confidence."""


class Cluster(Value):
    id: str
    name: str | None
    """From a reference photo."""
    tracks: list[TrackId]
    confidences: list[float]
    """One for each track."""


class Clustering(NamedTuple):
    clusters: list[Cluster]
    in_videos: dict[str, VideoPeople]
    """By key, to spare the next clustering that work."""
    anchors: Anchors


def cluster_people(
    seen: Observations,
    settings: Settings,
    references: list[Reference],
    earlier: Clustering,
    ids: Ids,
    jobs: int,
) -> Clustering:
    """The machine's view of who is who, in order of appearance."""
    found: list[tuple[str | None, list[TrackId]]] = []
    in_videos: dict[str, VideoPeople] = {}
    sure: dict[TrackId, float] = {}
    for own, scans in _comparable_scans(seen, settings):
        keys = _video_keys(seen, scans, own.identify)
        in_videos |= _cluster_videos(seen, keys, own.identify, earlier.in_videos, jobs)
        groups = [
            group
            for scan in scans
            for group in (
                [represent(seen, [TrackId(scan, i) for i in p]) for p in in_videos[keys[scan]]]
                if scan in keys
                else _singles(seen, scan)
            )
        ]
        clusterer = across_files(own.identify, jobs).among(groups)
        people = join_doubles(seen, clusterer.cluster(groups), clusterer)
        named = _named(
            seen, people, [r for r in references if r.face and own is settings], clusterer
        )
        found += [(name, list(person.tracks)) for name, person in named]
        sure |= confidences(groups, [person for _, person in named], clusterer)
        for scan, key in keys.items():  # A track is as sure as the weaker of its two steps.
            for number, within in (each for person in in_videos[key] for each in person.items()):
                sure[TrackId(scan, number)] = min(within, sure.get(TrackId(scan, number), 0))
    position = {key: index for index, key in enumerate(seen.scans)}

    def appearance(track: TrackId) -> tuple[int, float, int]:
        return position[track.scan], seen.track(track).start, track.track

    found = [(name, sorted(tracks, key=appearance)) for name, tracks in found]
    found.sort(key=lambda person: appearance(person[1][0]))
    given, anchors = assign_ids(seen, [tracks for _, tracks in found], earlier.anchors, ids)
    # A name whose photos are of no use to the present method stays with the person who had it.
    unusable = {r.name for r in references} - {r.name for r in references if r.face}
    carried = {cluster.id: cluster.name for cluster in earlier.clusters if cluster.name in unusable}
    clusters = [
        Cluster(
            id=person,
            name=name or carried.get(person),
            tracks=tracks,
            confidences=[round(sure[track], 3) for track in tracks],
        )
        for person, (name, tracks) in zip(given, found, strict=True)
    ]
    return Clustering(clusters, in_videos, anchors)


def within_video(settings: IdentifySettings, jobs: int = 1) -> Clusterer:
    """A poor face is most likely one of the video's few people, so it need not come as close."""
    kernel, threshold = settings.video_kernel, settings.video_threshold
    return Clusterer(kernel, threshold, settings.min_quality, jobs, caution=-0.12)


def across_files(settings: IdentifySettings, jobs: int = 1) -> Clusterer:
    """Most faces in other files are strangers, and poor faces resemble one another."""
    return Clusterer(settings.kernel, settings.threshold, settings.min_quality, jobs, caution=0.15)


def represent(seen: Observations, tracks: Sequence[TrackId]) -> Group:
    """The tracks as one group. Only the best few faces are looked up."""
    best = seen.best_first(tracks)[:REPRESENTATIVES]
    return Group(tuple(tracks), Group.best_faces(list(map(seen.faces, best))), seen.frames(tracks))


def comparable(seen: Observations, tracks: Sequence[TrackId], settings: Settings) -> list[TrackId]:
    """Those that have a usable face, described as `settings` would."""
    usable = (track for track in tracks if seen.track(track).quality)
    return [track for track in usable if seen.scans[track.scan].settings.describes_like(settings)]


def _comparable_scans(seen: Observations, current: Settings) -> list[tuple[Settings, list[str]]]:
    """An input whose file was away when the method changed keeps its scan, and stands apart."""
    kinds: list[tuple[Settings, list[str]]] = [(current, [])]
    for key in sorted(seen.scans):
        settings = seen.scans[key].settings
        alike = next((scans for known, scans in kinds if known.describes_like(settings)), None)
        if alike is None:
            kinds.append((settings, alike := []))
        alike.append(key)
    return kinds


def _singles(seen: Observations, scan: str) -> list[Group]:
    return [represent(seen, [track]) for track in seen.tracks_of(scan) if seen.track(track).quality]


def _video_keys(seen: Observations, scans: list[str], settings: IdentifySettings) -> dict[str, str]:
    basis = CLUSTERER.key(settings.video_kernel, settings.video_threshold, settings.min_quality)
    videos = (scan for scan in scans if seen.scans[scan].structure.video)
    return {scan: CLUSTERER.key(scan, seen.scans[scan].erasures, basis) for scan in videos}


def _cluster_videos(
    seen: Observations,
    keys: dict[str, str],
    settings: IdentifySettings,
    earlier: Mapping[str, VideoPeople],
    jobs: int,
) -> dict[str, VideoPeople]:
    def cluster(scan: str, jobs: int) -> VideoPeople:
        clusterer, tracks = within_video(settings, jobs), _singles(seen, scan)
        people = clusterer.cluster(tracks)
        sure = confidences(tracks, people, clusterer)
        return [{key.track: sure[key] for key in person.tracks} for person in people]

    stale = [scan for scan, key in keys.items() if key not in earlier]
    fresh = dict(zip(stale, in_parallel(cluster, stale, jobs), strict=True))
    return {key: fresh[scan] if scan in fresh else earlier[key] for scan, key in keys.items()}


def _named(
    seen: Observations, people: list[Group], references: list[Reference], clusterer: Clusterer
) -> list[tuple[str | None, Group]]:
    """Name each person after the nearest reference within the threshold. One name is one person."""
    faces = [Group((), seen.faces(r.face), frozenset()) for r in references if r.face]
    by_name: dict[str, list[Group]] = {}
    unnamed = dict(enumerate(people))
    for _, reference, index in clusterer.matches(faces, people):
        namesakes = by_name.setdefault(references[reference].name, [])
        if index in unnamed and not any(other.frames & people[index].frames for other in namesakes):
            namesakes.append(unnamed.pop(index))
    named = [(name, Group.join(groups)) for name, groups in by_name.items() if groups]
    return [*named, *((None, group) for group in unnamed.values())]
