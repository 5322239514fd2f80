"""What the decoding loop itself learns: the picture's facts, its shots and any damage."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from vidannot.results import PhotoInfo, ShotSpan, VideoInfo
from vidannot.scan.analyser import Analyser, Analysis, Joined, Part
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo


class Structure(Value):
    video: VideoInfo | None = None
    photo: PhotoInfo | None = None
    shots: list[ShotSpan] = []
    damage: list[str] = []
    joints: list[str] = []
    """Of a segment: checksums of its first frame, and of the one after its last."""


class Shots(Analyser):
    """Its version stands for `media`, `shots` and the sampling too."""

    name, version, Record = "shots", 2, Structure
    needs = ()

    def start(self) -> None:
        self._shots: list[ShotSpan] = []

    def end_shot(self, shot: ShotSpan) -> None:
        self._shots.append(shot)

    def end_video(self, video: Video) -> Analysis:
        return Analysis(
            Structure(video=video.info, shots=self._shots, damage=video.damage, joints=video.joints)
        )

    @classmethod
    def join(cls, parts: Iterator[Part]) -> Joined:
        records: list[Structure] = [part.record for part in parts]
        infos = [record.video for record in records if record.video]
        uneven = any(info.variable_rate for info in infos)
        first_of_its_kind: dict[str, str] = {}
        for note in (note for record in records for note in record.damage):
            first_of_its_kind.setdefault(re.sub(r"\d", "", note), note)
        return Joined(
            Structure(
                video=infos[0].replace(duration=infos[-1].duration, variable_rate=uneven),
                shots=joined_shots(records)[0],
                damage=list(first_of_its_kind.values()),
            )
        )

    def take_photo(self, photo: Photo) -> Analysis:
        first = photo.first
        (width, height), orientation = first.size, first.orientation
        info = PhotoInfo(
            width=width, height=height, orientation=orientation, recorded=first.recorded
        )
        return Analysis(Structure(photo=info, damage=list(first.notes)))


def meet(segments: list[Structure]) -> bool:
    """Whether each began on the very frame at which the one before it stopped."""
    return all(a.joints[1] and a.joints[1] == b.joints[0] for a, b in pairwise(segments))


def joined_shots(segments: list[Structure]) -> tuple[list[ShotSpan], list[list[int]]]:
    """The shots of the whole, and the number among them of each segment's shots."""
    shots: list[ShotSpan] = []
    numbers: list[list[int]] = []
    for segment in segments:
        # A segment can only estimate how many frames came before it.
        offset = shots[-1].end_frame - segment.shots[0].start_frame if shots else 0
        numbers.append([])
        for shot in segment.shots:
            start, end = shot.start_frame + offset, shot.end_frame + offset
            if shots and _goes_on(shots[-1], shot):
                shots[-1] = shots[-1].replace(end=shot.end, end_frame=end)
            else:
                shots.append(shot.replace(start_frame=start, end_frame=end))
            numbers[-1].append(len(shots) - 1)
    return shots, numbers


def _goes_on(before: ShotSpan, shot: ShotSpan) -> bool:
    """It begins with a segment, or with a transition that both segments saw."""
    earlier, own = before.transition, shot.transition
    return not own or bool(earlier and own.start < earlier.end)
