"""A picture for each shot, and a photo's preview."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vidannot.results import ShotSpan
from vidannot.scan.analyser import Analyser, Analysis
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo, Sample

PREVIEW_SIDE = 960


class KeyframeTimes(Value):
    times: list[float]


class Keyframes(Analyser):
    name, version, Record = "keyframes", 1, KeyframeTimes
    needs = ("shots", "faces")

    def start(self) -> None:
        from vidannot.shots.keyframes import KeyframeChooser

        self._chooser = KeyframeChooser()
        self._chosen: list[tuple[float, bytes]] = []

    def take_sample(self, sample: Sample) -> None:
        if frames := sample.window.frames:
            self._chooser.offer(frames[0].time, sample.picture(frames[0]), sample.interest)
        else:
            stand_in = sample.window.stand_in
            self._chooser.offer_last_resort(stand_in.time, sample.picture(stand_in))

    def end_shot(self, shot: ShotSpan) -> None:
        self._chosen.append(self._chooser.take())

    def end_video(self, video: Video) -> Analysis:
        times, pictures = zip(*self._chosen, strict=True)
        return Analysis(KeyframeTimes(times=[round(time, 6) for time in times]), pictures)

    def take_photo(self, photo: Photo) -> Analysis:
        from vidannot.media.pixels import fit, jpeg

        return Analysis(KeyframeTimes(times=[0]), [jpeg(fit(photo.first.pixels, PREVIEW_SIDE))])
