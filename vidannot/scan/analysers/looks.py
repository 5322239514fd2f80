"""What each shot is: its content, its camera's move, its colours and its set-up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import groupby
from operator import add, itemgetter
from typing import TYPE_CHECKING, Any

from vidannot.results import Look, ShotSpan
from vidannot.scan.analyser import Analyser, Analysis, Joined, Part
from vidannot.settings import ScanSettings
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo, Sample
    from vidannot.shots.looks import Sums


class ShotLooks(Value):
    looks: list[Look] = []
    signatures: list[str] = []
    """In hexadecimal; empty for a shot that is no picture."""
    sums: list[dict[str, Any]] = []
    """Of a segment, in place of the rest."""


class Looks(Analyser):
    name, version, Record = "looks", 1, ShotLooks

    @classmethod
    def basis(cls, settings: ScanSettings, is_photo: bool) -> object | None:
        return None if is_photo else float(settings.sample_rate)

    def start(self) -> None:
        from vidannot.shots.looks import Looker

        self._looker = Looker()
        self._sums: list[Sums] = []

    def take_sample(self, sample: Sample) -> None:
        self._looker.follow([frame for frame, _, _ in sample.window.moments()])
        self._looker.sample((sample.window.frames or [sample.window.stand_in])[0], sample.picture)

    def end_shot(self, shot: ShotSpan) -> None:
        self._sums.append(self._looker.end_shot())

    def end_video(self, video: Video) -> Analysis:
        if any(video.joints):
            return Analysis(ShotLooks(sums=[each.model_dump() for each in self._sums]))
        return Analysis(_described(self._sums))

    def take_photo(self, photo: Photo) -> Analysis:
        return Analysis(ShotLooks())

    @classmethod
    def join(cls, parts: Iterator[Part]) -> Joined:
        from vidannot.shots.looks import Sums

        pieces = (each for part in parts for each in zip(part.shots, part.record.sums, strict=True))
        shots = (own for _, own in groupby(pieces, itemgetter(0)))
        return Joined(_described(reduce(add, (Sums(**sums) for _, sums in own)) for own in shots))


def _described(sums: Iterable[Sums]) -> ShotLooks:
    from vidannot.shots.setups import number_setups

    looks, signatures = zip(*(each.look() for each in sums), strict=True)
    setups = number_setups(signatures)
    return ShotLooks(
        looks=[look.replace(setup=setup) for look, setup in zip(looks, setups, strict=True)],
        signatures=[each.hex() for each in signatures],
    )
