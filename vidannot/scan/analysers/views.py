"""Pointsets by which a picture is found: one for a photo, and more for a shot as it changes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from vidannot.results import ShotSpan
from vidannot.scan.analyser import Analyser, Analysis, Joined, Part
from vidannot.settings import ScanSettings
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.media.pixels import Pixels
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo, Sample

CHANGED = 0.12
"""The share of the pixels that must change for another view to be kept."""
APART = 0.35
"""The least seconds between two views."""


class ViewTimes(Value):
    """The pointsets are stored in the place of pictures."""

    times: list[float]


class Views(Analyser):
    name, version, Record = "views", 1, ViewTimes

    @classmethod
    def basis(cls, settings: ScanSettings, is_photo: bool) -> object:
        return () if is_photo else float(settings.sample_rate)

    def start(self) -> None:
        self._times: list[float] = []
        self._views: list[bytes] = []
        self._last: Pixels | None = None

    def take_sample(self, sample: Sample) -> None:
        from vidannot.shots.content import share_changed
        from vidannot.shots.similarity import MINIATURE_SIZE
        from vidannot.shots.views import SIDE

        for frame, _, _ in sample.window.moments():
            if self._last is None or frame.time >= self._times[-1] + APART:
                small = frame.miniature(MINIATURE_SIZE)[0]
                if self._last is None or share_changed(self._last, small) > CHANGED:
                    self._last = small
                    self._keep(frame.time, frame.luma(SIDE))

    def end_shot(self, shot: ShotSpan) -> None:
        self._last = None

    def end_video(self, video: Video) -> Analysis:
        return Analysis(ViewTimes(times=self._times), self._views)

    def take_photo(self, photo: Photo) -> Analysis:
        from vidannot.media.pixels import grey, scaled
        from vidannot.shots.views import SIDE

        self._keep(0, scaled(grey(photo.first.pixels), SIDE))
        return Analysis(ViewTimes(times=self._times), self._views)

    @classmethod
    def join(cls, parts: Iterator[Part]) -> Joined:
        times = {
            (index, number): time
            for index, part in enumerate(parts)
            for number, time in enumerate(part.record.times)
        }
        return Joined(ViewTimes(times=list(times.values())), list(times))

    def _keep(self, time: float, luma: Pixels) -> None:
        from vidannot.shots.views import POINTS, describe, pack

        self._times.append(round(time, 6))
        self._views.append(pack(*describe(luma, POINTS)))
