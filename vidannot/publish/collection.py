"""Putting scans and people together as results."""

from collections import ChainMap, Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from vidannot.people.assignment import Identity
from vidannot.people.corrections import ShotNote
from vidannot.publish import lines
from vidannot.publish.looks import editing_of, looks_of
from vidannot.publish.pictures import evidence_of, hidden_path, keyframe_path, thumbnail_path
from vidannot.publish.screen_time import Span, Tally, seconds, union
from vidannot.publish.snapshot import Snapshot
from vidannot.results import (
    AlbumAnnotations,
    Collection,
    FirstAppearance,
    HiddenItem,
    Photo,
    PhotoFace,
    Shot,
    Track,
    VideoAnnotations,
    shot_id_of,
)
from vidannot.scan.observations import TrackId
from vidannot.store.records import File, Input
from vidannot.text.lines import Line


def build_collection(snapshot: Snapshot) -> Collection:
    builder, assignment = _Builder(snapshot), snapshot.assignment
    annotations = [builder.album(i) if i.is_album else builder.video(i) for i in snapshot.inputs]
    hidden = [builder.hidden(p.id, p.name, track) for p, track in builder.best.items() if p.hidden]
    hidden += [builder.hidden(track.id, None, track) for track in assignment.false_faces]
    notes = [note for note in snapshot.notes if not snapshot.is_secret(note)]
    missing = sum(file.missing for item in snapshot.inputs for file in item.files)
    if missing:
        files = "1 file is" if missing == 1 else f"{missing:,} files are"
        notes.append(f"{files} missing. The results stay until `vidannot remove OUT --missing`.")
    return Collection(
        folder=snapshot.folder,
        people=builder.overall.people(builder.names, builder.thumbnails),
        videos=[each for each in annotations if isinstance(each, VideoAnnotations)],
        albums=[each for each in annotations if isinstance(each, AlbumAnnotations)],
        failures=snapshot.failures,
        hidden=hidden,
        notes=[*filter(None, [snapshot.setup.fallback]), *notes, *assignment.notes],
        locations=builder.locations,
        enterable=frozenset(item.id for item in snapshot.inputs if item.files[0].can_enter),
    )


def _names(snapshot: Snapshot, person: Identity) -> dict[str, Any]:
    if not (suggestion := snapshot.suggestions.get(person.id)):
        return {"name": person.name}
    return {
        "name": person.name,
        "suggested_name": suggestion.name,
        "suggested_role": suggestion.role,
        "evidence": [evidence_of(snapshot, clue) for clue in suggestion.clues],
    }


class _Builder:
    def __init__(self, snapshot: Snapshot) -> None:
        assignment = snapshot.assignment
        self.names = {person.id: _names(snapshot, person) for person in assignment.people}
        self._snapshot, self._seen = snapshot, snapshot.seen
        self._person_of = {t: person.id for person in assignment.people for t in person.tracks}
        self.best = {p: self._seen.best_first(p.tracks)[0] for p in assignment.people if p.tracks}
        self.thumbnails = {
            p.id: thumbnail_path(snapshot.owners[t.scan][0], t) for p, t in self.best.items()
        }
        self.overall = Tally()
        self.locations: dict[str, Path] = {}
        self._counted: set[str] = set()

    def hidden(self, id: str, name: str | None, track: TrackId) -> HiddenItem:
        item, file = self._snapshot.owners[track.scan]
        time = None if item.is_album else self._seen.track(track).start
        place = FirstAppearance(
            input=item.id, time=time, photo=file.path if item.is_album else None
        )
        return HiddenItem(id=id, name=name, thumbnail=hidden_path(track), place=place)

    def video(self, item: Input) -> VideoAnnotations:
        [file] = item.files
        scan = self._seen.scans[file.scan]
        tracks = [
            Track(
                shot=record.shot,
                shot_id=shot_id_of(item.id, scan.structure.shots[record.shot]),
                start=record.start,
                end=record.end,
                boxes=record.boxes,
                **self._face(item, key),
            )
            for key in self._shown(file)
            for record in [scan.tracks[key.track]]
        ]
        tracks.sort(key=lambda track: (track.start, track.boxes[0].box))
        spans, times = scan.structure.shots, scan.keyframe_times
        present: list[dict[str, list[Span]]] = [{} for _ in spans]
        for track in tracks:
            if track.person:
                present[track.shot].setdefault(track.person, []).append((track.start, track.end))
        tally, shots, (text, fixed) = Tally(), [], lines.by_shot(self._lines(file), spans)
        false = {t.track for t in self._snapshot.assignment.false_faces if t.scan == file.scan}
        looks = looks_of(scan, (n for n in range(len(scan.tracks)) if n not in false))
        for number, (span, people, time) in enumerate(zip(spans, present, times, strict=True)):
            for person in self._snapshot.unseen.get((file.scan, number), []):
                people.setdefault(person, [])
            for each in (tally, self.overall):
                each.add_picture(people, item.id, start=span.start)
            path = keyframe_path(item, file, number)
            note, tags = ShotNote.joined(self._snapshot.shot_notes.get((file.scan, number), []))
            shots.append(
                Shot(
                    shot_id=shot_id_of(item.id, span),
                    keyframe=path,
                    keyframe_time=time,
                    people=list(people),
                    text=text[number],
                    note=None if self._snapshot.is_secret(note) else note or None,
                    tags=[tag for tag in tags if not self._snapshot.is_secret(tag)],
                    **vars(span),
                    **vars(looks[number]),
                )
            )
        place = file.place(self._snapshot.folder)
        if place and not file.missing and (not item.remote or place.exists()):
            self.locations[item.id] = place
        assert scan.structure.video
        return VideoAnnotations(
            missing=file.missing,
            origin=item.origin,
            video=scan.structure.video,
            unknown_seconds=seconds(union((t.start, t.end) for t in tracks if not t.person)),
            shots=shots,
            tracks=tracks,
            range=None if item.span == (0, None) else item.span,
            editing=editing_of(spans),
            fixed_text=fixed,
            **self._common(item, tally),
        )

    def album(self, item: Input) -> AlbumAnnotations:
        tally, photos, counted = Tally(), [], set[str]()
        namesakes = Counter(file.path for file in item.files)
        self.locations[item.id] = item.place(self._snapshot.folder) or Path()
        for file in item.files:
            is_replaced = file.missing and namesakes[file.path] > 1
            path = f"{file.path} ({file.fingerprint[:6]})" if is_replaced else file.path
            faces = [
                PhotoFace(box=self._seen.track(key).boxes[0].box, **self._face(item, key))
                for key in self._shown(file)
            ]
            for each, done in (tally, counted), (self.overall, self._counted):
                if file.fingerprint not in done:  # Copies of a photo count once.
                    each.add_picture({f.person: [] for f in faces if f.person}, item.id, path)
                    done.add(file.fingerprint)
            if not (file.missing or str(file.location).endswith(quote(path))):
                self.locations[f"{item.id}/{path}"] = file.place(self._snapshot.folder) or Path()
            info = self._seen.scans[file.scan].structure.photo
            preview = keyframe_path(item, file, 0)
            text = list(map(lines.published, self._lines(file)))
            photos.append(
                Photo(
                    path=path,
                    preview=preview,
                    faces=faces,
                    text=text,
                    missing=file.missing,
                    **vars(info),
                )
            )
        return AlbumAnnotations(photos=photos, **self._common(item, tally))

    def _lines(self, file: File) -> list[Line]:
        return [
            x for x in self._seen.scans[file.scan].lines if not self._snapshot.is_secret(x.text)
        ]

    def _shown(self, file: File) -> list[TrackId]:
        return [key for key in self._seen.tracks_of(file.scan) if key not in self._snapshot.hidden]

    def _face(self, item: Input, key: TrackId) -> dict[str, Any]:
        person = self._person_of.get(key)
        return {
            "id": key.id,
            "person": person,
            "thumbnail": thumbnail_path(item, key),
            "confidence": self._snapshot.assignment.confidence[key] if person else None,
            "linked_by": self._snapshot.assignment.links[key] if person else None,
        }

    def _common(self, item: Input, tally: Tally) -> dict[str, Any]:
        current, fallback = self._snapshot.setup.settings, self._snapshot.setup.fallback
        keys = self._seen.best_first(key for file in item.files for key in self._shown(file))
        best = {self._person_of[key]: key for key in reversed(keys) if key in self._person_of}
        faults = self._snapshot.faults(item)
        scanners = (self._seen.scans[file.scan].scanner for file in item.files)
        settings, notes = item.settings, [*faults, *filter(None, [fallback])]
        if settings.describes_like(current):
            settings = current.replace(scan=settings.scan)
        if not all((f.settings or item.settings).describes_like(current) for f in item.files):
            which = "Some of its photos" if item.is_album else "Its file"
            notes.append(
                f"{which} could not be scanned again with `{current.method}`, so its people are "
                "joined to those of other inputs only by your corrections."
            )
        return {
            "id": item.id,
            "source": item.source,
            "title": item.title,
            "method": settings.method,
            "settings": settings.model_dump(mode="json", exclude={"method"}, exclude_none=True),
            "scanned_with": list({repr(each): each for each in scanners if each}.values()),
            "complete": not faults,
            "notes": notes,
            "text_read": any("text" in file.analyses for file in item.files),
            "people": tally.people(
                self.names,
                ChainMap(
                    {p: thumbnail_path(item, key) for p, key in best.items()}, self.thumbnails
                ),
            ),
        }
