"""Putting scans and people together as results."""

from typing import Any, cast

from vidannot.paths import recalled_path
from vidannot.publish.screen_time import Span, Tally, seconds, union
from vidannot.publish.snapshot import Snapshot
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
from vidannot.scan.analysers.keyframes import KeyframeTimes
from vidannot.scan.observations import TrackId
from vidannot.store.records import File, Input


def keyframe_path(item: Input, file: File, number: int) -> str:
    """Named after its analysis, so a file that exists is never out of date."""
    return f"inputs/{item.id}/keyframes/{number:04}-{file.analyses['keyframes'][:10]}.jpg"


def thumbnail_path(item: Input, track: TrackId) -> str:
    return f"inputs/{item.id}/faces/{track.id}.jpg"


def build_collection(snapshot: Snapshot) -> Collection:
    builder, assignment, setup = _Builder(snapshot), snapshot.assignment, snapshot.setup
    annotations = [builder.album(i) if i.is_album else builder.video(i) for i in snapshot.inputs]
    overall = Tally()
    for person in (person for each in annotations for person in each.people):
        overall.add_person(person)
    seen = [person for person in assignment.people if person.tracks]
    thumbnails = {p.id: builder.thumbnail(snapshot.seen.best_first(p.tracks)[0]) for p in seen}
    hidden = [
        HiddenItem(id=p.id, name=p.name, thumbnail=thumbnails[p.id]) for p in seen if p.hidden
    ]
    hidden += [
        HiddenItem(id=t.id, name=None, thumbnail=builder.thumbnail(t))
        for t in assignment.false_faces
    ]
    locations = {
        i.id: recalled_path(i.location, snapshot.folder) for i in snapshot.inputs if i.location
    }
    links = {item.id for item in snapshot.inputs if item.remote}
    return Collection(
        folder=snapshot.folder,
        people=overall.people(builder.names, thumbnails),
        videos=[each for each in annotations if isinstance(each, VideoAnnotations)],
        albums=[each for each in annotations if isinstance(each, AlbumAnnotations)],
        failures=setup.failures,
        hidden=hidden,
        notes=[
            *filter(None, [setup.fallback]),
            *snapshot.reference_notes,
            *assignment.notes,
        ],
        locations={
            key: path for key, path in locations.items() if key not in links or path.exists()
        },
    )


class _Builder:
    def __init__(self, snapshot: Snapshot) -> None:
        assignment = snapshot.assignment
        self.names = {person.id: person.name for person in assignment.people}
        self._snapshot, self._seen = snapshot, snapshot.seen
        self._owners = {file.scan: item for item in snapshot.inputs[::-1] for file in item.files}
        self._person_of = {t: person.id for person in assignment.people for t in person.tracks}
        self._hidden = {t for person in assignment.people if person.hidden for t in person.tracks}
        self._hidden.update(assignment.false_faces)

    def thumbnail(self, track: TrackId) -> str:
        return thumbnail_path(self._owners[track.scan], track)

    def video(self, item: Input) -> VideoAnnotations:
        [file] = item.files
        scan = self._seen.scans[file.scan]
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
        spans, times = scan.structure.shots, cast(KeyframeTimes, scan.records["keyframes"]).times
        present: list[dict[str, list[Span]]] = [{} for _ in spans]
        for track in tracks:
            if track.person:
                present[track.shot].setdefault(track.person, []).append((track.start, track.end))
        tally, shots = Tally(), []
        for number, (span, people, time) in enumerate(zip(spans, present, times, strict=True)):
            tally.add_picture(people, item.id)
            path = keyframe_path(item, file, number)
            shots.append(Shot(keyframe=path, keyframe_time=time, people=list(people), **vars(span)))
        assert scan.structure.video
        return VideoAnnotations(
            origin=item.origin,
            video=scan.structure.video,
            unknown_seconds=seconds(union((t.start, t.end) for t in tracks if not t.person)),
            shots=shots,
            tracks=tracks,
            **self._common(item, tally),
        )

    def album(self, item: Input) -> AlbumAnnotations:
        tally, photos = Tally(), []
        for file in item.files:
            faces = [
                PhotoFace(box=self._seen.track(key).boxes[0].box, **self._face(item, key))
                for key in self._shown(file)
            ]
            tally.add_picture(
                {face.person: [] for face in faces if face.person}, item.id, file.path
            )
            info, preview = (
                self._seen.scans[file.scan].structure.photo,
                keyframe_path(item, file, 0),
            )
            photos.append(Photo(path=file.path, preview=preview, faces=faces, **vars(info)))
        return AlbumAnnotations(photos=photos, **self._common(item, tally))

    def _shown(self, file: File) -> list[TrackId]:
        return [key for key in self._seen.tracks_of(file.scan) if key not in self._hidden]

    def _face(self, item: Input, key: TrackId) -> dict[str, Any]:
        return {
            "id": key.id,
            "person": self._person_of.get(key),
            "thumbnail": thumbnail_path(item, key),
        }

    def _common(self, item: Input, tally: Tally) -> dict[str, Any]:
        current, fallback = self._snapshot.setup.settings, self._snapshot.setup.fallback
        keys = self._seen.best_first(key for file in item.files for key in self._shown(file))
        best = {self._person_of[key]: key for key in reversed(keys) if key in self._person_of}
        faults = self._snapshot.faults(item)
        settings, notes = item.settings, [*faults, *filter(None, [fallback])]
        if settings.describes_like(current):
            settings = current.replace(scan=settings.scan)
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
            "complete": not faults,
            "notes": notes,
            "people": tally.people(
                self.names, {p: thumbnail_path(item, key) for p, key in best.items()}
            ),
        }
