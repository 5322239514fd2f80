"""Putting scans and people together as results."""

from typing import Any

from vidannot.people.assignment import Assignment
from vidannot.people.screen_time import Span, Tally, seconds, union
from vidannot.results import (
    AlbumAnnotations,
    Collection,
    HiddenItem,
    Photo,
    PhotoFace,
    Shot,
    Track,
    VideoAnnotations,
)
from vidannot.store.contents import Contents
from vidannot.store.places import TrackKey
from vidannot.store.records import File, Input


def keyframe_path(item: Input, scan: str, number: int) -> str:
    """Named after its scan, so a file that exists is never out of date."""
    return f"inputs/{item.id}/keyframes/{number:04}-{scan[:10]}.jpg"


def thumbnail_path(item: Input, track: TrackKey) -> str:
    return f"inputs/{item.id}/faces/{track.id}.jpg"


def build_collection(contents: Contents, assignment: Assignment) -> Collection:
    builder = _Builder(contents, assignment)
    annotations = [builder.album(i) if i.is_album else builder.video(i) for i in contents.inputs]
    overall = Tally()
    for person in (person for each in annotations for person in each.people):
        overall.add_person(person)
    seen = [person for person in assignment.people if person.tracks]
    thumbnails = {p.id: builder.thumbnail(contents.best_first(p.tracks)[0]) for p in seen}
    hidden = [
        HiddenItem(id=p.id, name=p.name, thumbnail=thumbnails[p.id]) for p in seen if p.hidden
    ]
    hidden += [
        HiddenItem(id=t.id, name=None, thumbnail=builder.thumbnail(t))
        for t in assignment.false_faces
    ]
    preferences, store = contents.preferences, contents.store
    locations = {i.id: store.recall_path(i.location) for i in contents.inputs if i.location}
    links = {item.id for item in contents.inputs if item.remote}
    return Collection(
        folder=store.folder,
        people=overall.people(builder.names, thumbnails),
        videos=[each for each in annotations if isinstance(each, VideoAnnotations)],
        albums=[each for each in annotations if isinstance(each, AlbumAnnotations)],
        failures=preferences.failures,
        hidden=hidden,
        notes=[
            *filter(None, [preferences.fallback]),
            *preferences.reference_notes,
            *assignment.notes,
        ],
        locations={
            key: path for key, path in locations.items() if key not in links or path.exists()
        },
    )


class _Builder:
    def __init__(self, contents: Contents, assignment: Assignment) -> None:
        self.names = {person.id: person.name for person in assignment.people}
        self._contents = contents
        self._person_of = {t: person.id for person in assignment.people for t in person.tracks}
        self._hidden = {t for person in assignment.people if person.hidden for t in person.tracks}
        self._hidden.update(assignment.false_faces)

    def thumbnail(self, track: TrackKey) -> str:
        return thumbnail_path(self._contents.owners[track.scan][0], track)

    def video(self, item: Input) -> VideoAnnotations:
        [file] = item.files
        scan = self._contents.scans[file.scan]
        tracks = [
            Track(
                shot=record.shot,
                start=record.start,
                end=record.end,
                boxes=record.boxes,
                **self._face(item, key),
            )
            for key in self._shown(file)
            for record in [scan.tracks[key.track]]
        ]
        tracks.sort(key=lambda track: (track.start, track.boxes[0].box))
        scenes: list[dict[str, list[Span]]] = [{} for _ in scan.shots]
        for track in tracks:
            if track.person:
                scenes[track.shot].setdefault(track.person, []).append((track.start, track.end))
        tally, shots = Tally(), []
        for number, (record, scene) in enumerate(zip(scan.shots, scenes, strict=True)):
            tally.add_scene(scene, item.id)
            keyframe = keyframe_path(item, file.scan, number)
            shots.append(Shot(keyframe=keyframe, people=list(scene), **vars(record)))
        assert scan.video
        return VideoAnnotations(
            origin=item.origin,
            video=scan.video,
            unknown_seconds=seconds(union((t.start, t.end) for t in tracks if not t.person)),
            shots=shots,
            tracks=tracks,
            **self._common(item, tally),
        )

    def album(self, item: Input) -> AlbumAnnotations:
        tally, photos = Tally(), []
        for file in item.files:
            faces = [
                PhotoFace(box=self._contents.track(key).boxes[0].box, **self._face(item, key))
                for key in self._shown(file)
            ]
            tally.add_scene({face.person: [] for face in faces if face.person}, item.id, file.path)
            info, preview = self._contents.scans[file.scan].photo, keyframe_path(item, file.scan, 0)
            photos.append(Photo(path=file.path, preview=preview, faces=faces, **vars(info)))
        return AlbumAnnotations(photos=photos, **self._common(item, tally))

    def _shown(self, file: File) -> list[TrackKey]:
        return [key for key in self._contents.tracks_of(file.scan) if key not in self._hidden]

    def _face(self, item: Input, key: TrackKey) -> dict[str, Any]:
        return {
            "id": key.id,
            "person": self._person_of.get(key),
            "thumbnail": thumbnail_path(item, key),
        }

    def _common(self, item: Input, tally: Tally) -> dict[str, Any]:
        current, fallback = self._contents.preferences.settings, self._contents.preferences.fallback
        keys = self._contents.best_first(key for file in item.files for key in self._shown(file))
        best = {self._person_of[key]: key for key in reversed(keys) if key in self._person_of}
        settings, notes = item.settings, [*item.notes, *filter(None, [fallback])]
        if settings.describes_like(current):
            settings = current.model_copy(update={"scan": settings.scan})
        else:
            notes.append(
                f"Its file could not be scanned again with `{current.method}`, so its people are "
                "joined to those of other inputs only by your corrections."
            )
        return {
            "id": item.id,
            "source": item.source,
            "title": item.title,
            "method": settings.method,
            "settings": settings.model_dump(mode="json", exclude={"method"}, exclude_none=True),
            "complete": not item.notes,
            "notes": notes,
            "people": tally.people(
                self.names, {p: thumbnail_path(item, key) for p, key in best.items()}
            ),
        }
