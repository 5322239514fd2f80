"""Faces: followed through each shot, and described by their best views."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from vidannot.faces.framing import area, shared_area, turned_box
from vidannot.faces.model_files import MODELS
from vidannot.media.timing import MOVING_STEP
from vidannot.results import Box, Scanner, ShotSpan, Sighting
from vidannot.scan.analyser import Analyser, Analysis, Joined, Part
from vidannot.settings import ScanSettings
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.faces.description import PackedFace
    from vidannot.faces.tracking import Moment, Tracklet
    from vidannot.media.frame import Frame
    from vidannot.media.pixels import Pixels
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo, Sample

SAME_PLACE = 0.3
"""The share of their area that the boxes of one face have in common, a moment apart."""


class TrackRecord(Value):
    """A face in a photo is a track of one sighting, at time 0."""

    shot: int
    start: float
    end: float
    boxes: list[Sighting]
    best: int
    """The sighting that the thumbnail shows."""
    quality: float
    erased: bool = False
    """Whether its person was forgotten. It keeps its number, so that other tracks keep theirs."""
    turns: int = 0
    """The quarter turns, anticlockwise, that set the face upright, as its thumbnail is."""

    def box_at(self, time: float) -> Box:
        """That of its nearest sighting."""
        return min(self.boxes, key=lambda seen: abs(seen.time - time)).box

    def leads_into(self, later: TrackRecord) -> float:
        """Positive if a track of the next segment is the same face; larger is surer."""
        alike = (self.shot, self.turns, self.erased) == (later.shot, later.turns, later.erased)
        if not alike or later.start - self.end > MOVING_STEP:
            return 0
        last, first = self.boxes[-1].box, later.boxes[0].box
        shared = shared_area(last, first)
        return shared / (area(last) + area(first) - shared) - SAME_PLACE

    def followed_by(self, later: TrackRecord) -> TrackRecord:
        """One track over both, shown by the better one's views."""
        whole = self.replace(end=later.end, boxes=self.boxes + later.boxes)
        if later.quality > self.quality:
            return whole.replace(best=len(self.boxes) + later.best, quality=later.quality)
        return whole


class Tracks(Value):
    tracks: list[TrackRecord]
    scanner: Scanner | None = None


class Faces(Analyser):
    name, version, Record = "faces", 2, Tracks

    @classmethod
    def basis(cls, settings: ScanSettings, is_photo: bool) -> object:
        models = [model.sha256 for model in MODELS if settings.detector == "yunet"]
        sampling = None if is_photo else (float(settings.sample_rate), settings.faces_per_track)
        return settings.detector, settings.features, models, sampling

    def start(self) -> None:
        from vidannot.faces.finder import thread_finder
        from vidannot.faces.tracking import Tracker
        from vidannot.faces.upright import WayUp

        self._finder = thread_finder(self.settings.detector, self.models)
        self._tracker, self._shot = Tracker(self._finder, self.settings.faces_per_track), 0
        self._way_up, self._turns = WayUp(self._finder), 0
        self._tracks: list[TrackRecord] = []
        self._faces: list[list[PackedFace]] = []
        self._thumbnails: list[bytes] = []

    def take_sample(self, sample: Sample) -> None:
        window = sample.window
        if window.frames:
            self._follow(sample)
        elif window.start == window.end:  # A gap in the recording.
            self._keep(self._tracker.finish())

    def end_shot(self, shot: ShotSpan) -> None:
        self._keep(self._tracker.finish(), shot.end)
        self._shot += 1

    def end_video(self, video: Video) -> Analysis:
        return self._result()

    @classmethod
    def join(cls, parts: Iterator[Part]) -> Joined:
        tracks: list[TrackRecord] = []
        sources: list[tuple[int, int]] = []
        scanner = None
        for index, (record, shots) in enumerate(parts):
            scanner = scanner or record.scanner
            own = {
                n: track.replace(shot=shots[track.shot]) for n, track in enumerate(record.tracks)
            }
            joint = min((track.start for track in own.values()), default=math.inf)
            pairs = [
                (track.leads_into(later), earlier, number)
                for earlier, track in enumerate(tracks)
                if track.shot == shots[0] and joint - track.end <= MOVING_STEP
                for number, later in own.items()
            ]
            for _, earlier, number in sorted((p for p in pairs if p[0] > 0), reverse=True):
                if number in own and tracks[earlier].boxes[-1].time < own[number].boxes[0].time:
                    if own[number].quality > tracks[earlier].quality:
                        sources[earlier] = index, number
                    tracks[earlier] = tracks[earlier].followed_by(own.pop(number))
            tracks += own.values()
            sources += [(index, number) for number in own]
        return Joined(Tracks(tracks=tracks, scanner=scanner), sources)

    def take_photo(self, photo: Photo) -> Analysis:
        from vidannot.faces.photo_search import search_photo
        from vidannot.faces.tracking import Moment

        moment = Moment(0, 0, 0, lambda: photo.first.pixels)
        faces, self._turns = search_photo(photo.at, self._finder)
        self._tracker.add(moment, faces, [])
        self._keep(self._tracker.finish())
        return self._result()

    def _result(self) -> Analysis:
        record = Tracks(tracks=self._tracks, scanner=self._finder.scanner)
        return Analysis(record, self._thumbnails, self._faces)

    def _follow(self, sample: Sample) -> None:
        frame = sample.window.frames[0]
        faces = self._way_up.faces_in(sample.picture(frame), frame.time)
        sample.interest += sum(face.prior_quality for face in faces)
        if self._way_up.turns != self._turns:
            self._keep(self._tracker.finish())
            self._turns = self._way_up.turns
        around = self._moments(sample)
        searched = next(moment for moment in around if moment.time == frame.time)
        self._keep(self._tracker.add(searched, faces, around))

    def _moments(self, sample: Sample) -> list[Moment]:
        from vidannot.faces.tracking import Moment
        from vidannot.faces.upright import turned

        def upright(frame: Frame) -> Pixels:
            return turned(sample.picture(frame), turns)

        turns = self._turns
        return [
            Moment(frame.time, start, end, cache(partial(upright, frame)))
            for frame, start, end in sample.window.moments()
        ]

    def _keep(self, tracklets: list[Tracklet], shot_end: float = math.inf) -> None:
        for tracklet in filter(lambda tracklet: tracklet.is_a_face, tracklets):
            views = sorted(tracklet.best, key=lambda view: -view.quality)
            boxes = sorted(tracklet.sightings, key=lambda sighting: sighting.time)
            faces = [face.describe(self.settings.features).pack() for face in views]
            self._faces.append(faces)
            self._thumbnails.append(views[0].thumbnail())
            self._tracks.append(
                TrackRecord(
                    shot=self._shot,
                    start=round(tracklet.start, 6),
                    end=round(min(tracklet.end, shot_end), 6),
                    boxes=[seen.replace(box=turned_box(seen.box, -self._turns)) for seen in boxes],
                    best=[sighting.box for sighting in boxes].index(views[0].box),
                    quality=round(faces[0].quality, 3),
                    turns=self._turns,
                )
            )
