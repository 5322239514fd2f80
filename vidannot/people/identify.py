"""Phase two, before corrections: tracks into people within each video, then across the folder."""

from collections.abc import Sequence

from vidannot.people.clustering import REPRESENTATIVES, Clusterer, Group, in_parallel
from vidannot.people.ids import Ids
from vidannot.settings import IdentifySettings, Settings
from vidannot.store.contents import Contents
from vidannot.store.fingerprints import digest
from vidannot.store.places import TrackKey
from vidannot.store.scans import load_faces
from vidannot.values import Value


class Cluster(Value):
    id: str
    name: str | None
    """From a reference photo."""
    tracks: list[TrackKey]


class Clustering(Value):
    basis: str
    """A digest of everything that the clusters depend on."""
    clusters: list[Cluster]


def identify(contents: Contents, ids: Ids, jobs: int) -> list[Cluster]:
    """The machine's view of who is who. It is worked out again only when its basis changes."""
    store, preferences = contents.store, contents.preferences
    basis = digest(sorted(contents.scans), preferences.settings, preferences.references)
    if (known := store.get_record(Clustering)) and known.basis == basis:
        return known.clusters
    found: list[tuple[str | None, list[TrackKey]]] = []
    for settings, scans in _comparable_scans(contents):
        clusterer = across_files(settings.identify, jobs)
        people = clusterer.cluster(_groups(contents, scans, settings.identify, jobs))
        is_current = settings is preferences.settings
        found += (
            _named(contents, people, clusterer)
            if is_current
            else [(None, list(p.tracks)) for p in people]
        )
    position = {key: index for index, key in enumerate(contents.scans)}

    def appearance(track: TrackKey) -> tuple[int, float, int]:
        return position[track.scan], contents.track(track).start, track.track

    found = [(name, sorted(tracks, key=appearance)) for name, tracks in found]
    found.sort(key=lambda person: appearance(person[1][0]))
    clusters = [
        Cluster(id=person, name=name, tracks=tracks)
        for person, (name, tracks) in zip(ids.assign([t for _, t in found]), found, strict=True)
    ]
    store.put_record(Clustering(basis=basis, clusters=clusters))
    store.commit()
    return clusters


def within_video(settings: IdentifySettings, jobs: int = 1) -> Clusterer:
    """A poor face is most likely one of the video's few people, so it need not come as close."""
    kernel, threshold = settings.video_kernel, settings.video_threshold
    return Clusterer(kernel, threshold, settings.min_quality, jobs, caution=-0.12)


def across_files(settings: IdentifySettings, jobs: int = 1) -> Clusterer:
    """Most faces in other files are strangers, and poor faces resemble one another."""
    return Clusterer(settings.kernel, settings.threshold, settings.min_quality, jobs, caution=0.15)


def represent(contents: Contents, tracks: Sequence[TrackKey]) -> Group:
    """The tracks as one group. Only the best few are read from the store."""
    best = contents.best_first(tracks)[:REPRESENTATIVES]
    faces = Group.best_faces([load_faces(contents.store, track) for track in best])
    return Group(tuple(tracks), faces, contents.frames(tracks))


def is_comparable(contents: Contents, track: TrackKey) -> bool:
    """Whether the track has a usable face, described as the folder's present method does."""
    settings = contents.owners[track.scan][0].settings
    return contents.track(track).quality > 0 and settings.describes_like(
        contents.preferences.settings
    )


def _comparable_scans(contents: Contents) -> list[tuple[Settings, list[str]]]:
    """An input whose file was away when the method changed keeps its scan, and stands apart."""
    kinds: list[tuple[Settings, list[str]]] = [(contents.preferences.settings, [])]
    for key in sorted(contents.scans):
        settings = contents.owners[key][0].settings
        alike = next((scans for known, scans in kinds if known.describes_like(settings)), None)
        if alike is None:
            kinds.append((settings, alike := []))
        alike.append(key)
    return kinds


def _groups(
    contents: Contents, scans: list[str], settings: IdentifySettings, jobs: int
) -> list[Group]:
    """Each video's people, and each photo's faces."""
    store = contents.store
    basis = digest(settings.video_kernel, settings.video_threshold, settings.min_quality)

    def singles(scan: str) -> list[Group]:
        usable = (track for track in contents.tracks_of(scan) if contents.track(track).quality)
        return [represent(contents, [track]) for track in usable]

    def cluster_video(scan: str, jobs: int) -> list[list[int]]:
        people = within_video(settings, jobs).cluster(singles(scan))
        return [[key.track for key in person.tracks] for person in people]

    known = {scan: store.get("video people", scan) for scan in scans if contents.scans[scan].video}
    stale = [scan for scan, memo in known.items() if not memo or memo["basis"] != basis]
    for scan, people in zip(stale, in_parallel(cluster_video, stale, jobs), strict=True):
        known[scan] = {"basis": basis, "people": people}
        store.put("video people", scan, known[scan])
    groups = []
    for scan in scans:
        if scan in known:
            people = known[scan]["people"]
            groups += [
                represent(contents, [TrackKey(scan, i) for i in person]) for person in people
            ]
        else:
            groups += singles(scan)
    return groups


def _named(
    contents: Contents, people: list[Group], clusterer: Clusterer
) -> list[tuple[str | None, list[TrackKey]]]:
    """Name each person after the nearest reference within the threshold. One name is one person."""
    references = contents.preferences.references
    faces = [load_faces(contents.store, TrackKey(r.scan, r.track)) for r in references]
    matches = clusterer.matches([Group((), face, frozenset()) for face in faces], people)
    by_name: dict[str, list[Group]] = {}
    unnamed = dict(enumerate(people))
    for _, reference, index in matches:
        namesakes = by_name.setdefault(references[reference].name, [])
        if index in unnamed and not any(other.frames & people[index].frames for other in namesakes):
            namesakes.append(unnamed.pop(index))
    named = [
        (name, [t for g in groups for t in g.tracks]) for name, groups in by_name.items() if groups
    ]
    return [*named, *((None, list(group.tracks)) for group in unnamed.values())]
