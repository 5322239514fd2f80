"""The results, regrouped as the pages show them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from pydantic import JsonValue
from pydantic_core import to_json

from vidannot.results import Annotations, Collection, Face, Shot, Track, VideoAnnotations

T = TypeVar("T")
F = TypeVar("F", bound=Face)


class Appearance(NamedTuple):
    """One face of a person, and the keyframe or photo that it is in."""

    face: str
    thumbnail: str
    picture: str
    confidence: float | None
    start: float = 0
    end: float = 0
    seen: float = 0
    """When the face is first sighted."""
    photo: str = ""


class Appearances(NamedTuple):
    """Where a person is in one input."""

    input: str
    title: str
    duration: float | None
    """None for an album."""
    faces: list[Appearance]


def appearances(collection: Collection) -> dict[str, list[Appearances]]:
    """Every appearance of every person, by their id."""
    found = defaultdict(list)
    for video in collection.videos:
        own: dict[str, list[Appearance]] = defaultdict(list)
        thumbnails = {person.id: person.thumbnail for person in video.people}
        for shot, tracks in zip(video.shots, by_shot(video), strict=True):
            for t in (track for track in tracks if track.person):
                times = t.start, t.end, t.boxes[0].time
                own[t.person or ""].append(
                    Appearance(t.id, t.thumbnail, shot.keyframe, t.confidence, *times)
                )
            for person in set(shot.people).difference(track.person for track in tracks):
                times = shot.start, shot.start, shot.start
                own[person].append(Appearance("", thumbnails[person], shot.keyframe, 1, *times))
        for person, faces in own.items():
            found[person].append(Appearances(video.id, video.title, video.video.duration, faces))
    for album in collection.albums:
        in_album = defaultdict(list)
        for photo in album.photos:
            for face in photo.faces:
                if face.person:
                    seen = Appearance(
                        face.id, face.thumbnail, photo.preview, face.confidence, photo=photo.path
                    )
                    in_album[face.person].append(seen)
        for person, faces in in_album.items():
            found[person].append(Appearances(album.id, album.title, None, faces))
    return found


def by_person(faces: Iterable[F]) -> dict[str | None, list[F]]:
    """Faces by their person's id. The unidentified come last, under None."""
    found: dict[str | None, list[F]] = {}
    for face in faces:
        found.setdefault(face.person, []).append(face)
    if None in found:
        found[None] = found.pop(None)
    return found


def by_shot(video: VideoAnnotations) -> list[list[Track]]:
    found: list[list[Track]] = [[] for _ in video.shots]
    for track in video.tracks:
        found[track.shot].append(track)
    return found


def by_settings(inputs: Iterable[Annotations]) -> list[list[Annotations]]:
    found: dict[bytes, list[Annotations]] = {}
    for item in inputs:
        found.setdefault(to_json([item.method, item.settings]), []).append(item)
    return list(found.values())


def bars(spans: Iterable[Track | Appearance]) -> str:
    """An SVG path with one bar a span, in a view box that is 1 high and counts seconds across."""
    return "".join([f"M{span.start:.2f} 0H{span.end:.2f}V1H{span.start:.2f}z" for span in spans])


def player_data(video: VideoAnnotations) -> str:
    """JSON for the page's scripts, safe inside a `<script>` element."""
    shots = [
        (
            shot.start,
            shot.end,
            shot.keyframe_time,
            (shot.start_frame, shot.end_frame),
            shot.people,
            [(t.person, t.start, t.end, [(s.time, s.box) for s in t.boxes]) for t in tracks],
            [(colour.hex, colour.share) for colour in shot.colours],
        )
        for shot, tracks in zip(video.shots, by_shot(video), strict=True)
    ]
    return to_json(shots).decode().replace("<", "\\u003c")


def text_index(collection: Collection) -> str:
    """JSON: each input's id and title, and the place, picture and lines of each shot or photo."""
    inputs: list[object] = []
    for video in collection.videos:
        shots = [(s.start, s.keyframe, [x.text for x in s.text]) for s in video.shots if s.text]
        inputs.append((video.id, video.title, shots))
    for album in collection.albums:
        photos = [(p.path, p.preview, [x.text for x in p.text]) for p in album.photos if p.text]
        inputs.append((album.id, album.title, photos))
    return to_json(inputs).decode()


def shot_index(collection: Collection, signatures: Mapping[str, list[str]]) -> str:
    """A script: each video's id and title, and the start, keyframe and signature of its shots."""
    videos = [
        (
            video.id,
            video.title,
            [
                (shot.start, shot.keyframe, sign)
                for shot, sign in zip(video.shots, signatures.get(video.id, ()), strict=False)
            ],
        )
        for video in collection.videos
    ]
    return f"const everyShot = {to_json(videos).decode()};"


def values_of(shots: Sequence[Shot], field: str) -> list[tuple[str, int]]:
    """Each value that a field has, with the number of its shots. Commonest first."""
    values = (getattr(shot, field) for shot in shots)
    return Counter(str(value).lower() for value in values if value is not None).most_common()


def sample(items: Sequence[T], limit: int, prefer: str) -> list[T]:
    """At most `limit` items, spread evenly. Each stretch gives one that has `prefer`, if it can."""
    count = min(limit, len(items))
    stretches = (
        items[n * len(items) // count : (n + 1) * len(items) // count] for n in range(count)
    )
    return [next((item for item in part if getattr(item, prefer)), part[0]) for part in stretches]


def flattened(settings: Mapping[str, JsonValue], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested settings as dotted keys and their values."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value if isinstance(value, str) else to_json(value).decode()
