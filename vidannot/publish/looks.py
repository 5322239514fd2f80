"""What follows from a video's shots and faces together: each shot's scale, and its editing."""

from collections.abc import Iterable
from statistics import fmean, median

from vidannot.results import Editing, Look, Scale, ShotSpan
from vidannot.scan.observations import Scan

CLOSE_UP, MEDIUM = 0.3, 0.12
"""The least share of the picture's height that the largest face takes."""


def looks_of(scan: Scan, faces: Iterable[int]) -> list[Look]:
    """`faces` are the numbers of the tracks that count."""
    shots, info = scan.structure.shots, scan.structure.video
    assert info
    largest = [0.0] * len(shots)
    # A tall picture shows more of the body at any one distance.
    tallness = max(1, 0.75 * info.height / info.width)
    for track in (scan.tracks[number] for number in faces):
        height = tallness * median(seen.box[3] for seen in track.boxes)
        largest[track.shot] = max(largest[track.shot], height)
    looks = scan.looks.looks or [Look()] * len(shots)
    return [look.replace(scale=_scale(face)) for look, face in zip(looks, largest, strict=True)]


def _scale(face: float) -> Scale | None:
    return (
        "close-up" if face >= CLOSE_UP else "medium" if face >= MEDIUM else "wide" if face else None
    )


def editing_of(shots: list[ShotSpan]) -> Editing:
    lengths = [shot.end - shot.start for shot in shots]
    return Editing(
        shots=len(shots),
        mean_length=round(fmean(lengths), 3),
        median_length=round(median(lengths), 3),
    )
