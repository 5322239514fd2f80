"""A picture for each shot, and a photo's preview."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from vidannot.results import ShotSpan
from vidannot.scan.analyser import Analyser, Analysis, Joined, Part
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo, Sample

PREVIEW_SIDE = 960


class KeyframeTimes(Value):
    times: list[float]
    merits: list[float] = []
    """To choose between the two of a shot that segments share."""


class Keyframes(Analyser):
    name, version, Record = "keyframes", 1, KeyframeTimes
    needs = ("shots", "faces")

    def start(self) -> None:
        from vidannot.shots.keyframes import KeyframeChooser

        self._chooser = KeyframeChooser()
        self._chosen: list[tuple[float, float, bytes]] = []

    def take_sample(self, sample: Sample) -> None:
        if frames := sample.window.frames:
            self._chooser.offer(frames[0].time, sample.picture(frames[0]), sample.interest)
        else:
            stand_in = sample.window.stand_in
            self._chooser.offer_last_resort(stand_in.time, sample.picture(stand_in))

    def end_shot(self, shot: ShotSpan) -> None:
        self._chosen.append(self._chooser.take())

    def end_video(self, video: Video) -> Analysis:
        times, merits, pictures = zip(*self._chosen, strict=True)
        record = KeyframeTimes(times=[round(time, 6) for time in times], merits=list(merits))
        return Analysis(record, pictures)

    @classmethod
    def join(cls, parts: Iterator[Part]) -> Joined:
        offers: dict[int, list[tuple[float, float, tuple[int, int]]]] = {}
        for index, (record, shots) in enumerate(parts):
            for number, shot in enumerate(shots):
                offer = record.merits[number], record.times[number], (index, number)
                offers.setdefault(shot, []).append(offer)
        _, times, sources = zip(*map(max, offers.values()), strict=True)
        return Joined(KeyframeTimes(times=list(times)), sources)

    def take_photo(self, photo: Photo) -> Analysis:
        from vidannot.media.pixels import fit, jpeg

        return Analysis(KeyframeTimes(times=[0]), [jpeg(fit(photo.first.pixels, PREVIEW_SIDE))])
