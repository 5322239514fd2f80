"""The faces and boundaries that are likeliest to be wrong."""

from collections.abc import Iterator
from itertools import pairwise

from pydantic import JsonValue

from vidannot.publish.report import text, views
from vidannot.results import Collection, Shot, TransitionKind

BY_KIND: dict[TransitionKind, float] = {
    "cut": 0.97,
    "fade": 0.9,
    "dissolve": 0.79,
    "wipe": 0.7,
    "jump": 0.75,
}
"""A rough confidence, which only orders the questions."""
SHORT = 0.35
"""Seconds. A shorter shot is often a flash, or part of a transition."""

Doubt = tuple[float, dict[str, JsonValue]]


def doubts(collection: Collection, limit: int) -> list[dict[str, JsonValue]]:
    found = sorted([*_faces(collection), *_boundaries(collection)], key=lambda each: each[0])
    return [doubt for confidence, doubt in found[:limit] if text.is_doubtful(confidence)]


def boundary_confidence(before: Shot, after: Shot) -> float:
    if not after.transition or after.transition.confirmed:
        return 1
    is_short = min(shot.end - shot.start for shot in (before, after)) < SHORT
    is_same = before.setup is not None and before.setup == after.setup
    return BY_KIND[after.transition.kind] - 0.2 * is_short - 0.2 * is_same


def _faces(collection: Collection) -> Iterator[Doubt]:
    for person, inputs in views.appearances(collection).items():
        for place, face in [(each, face) for each in inputs for face in each.faces]:
            if face.confidence is not None and text.is_doubtful(face.confidence):
                where = f"{place.title} · {face.photo or text.clock(face.start)}"
                sure = text.certainty(face.confidence)
                doubt: dict[str, JsonValue] = {
                    "key": face.face,
                    "person": person,
                    "thumbnail": face.thumbnail,
                    "where": f"{where} · {sure}",
                }
                yield face.confidence, doubt


def _boundaries(collection: Collection) -> Iterator[Doubt]:
    for video in collection.videos:
        for before, after in pairwise(video.shots):
            confidence, change = boundary_confidence(before, after), after.transition
            if change and confidence < 1:
                times = max(before.start, change.start - 0.01), min(change.end, after.end - 0.01)
                frames = [f"api/frame/{video.id}/{time:.3f}" for time in times]
                is_there = video.id in collection.locations
                yield (
                    confidence,
                    {
                        "key": f"{video.id} {after.start}",
                        "input": video.id,
                        "time": after.start,
                        "pictures": [*frames] if is_there else [before.keyframe, after.keyframe],
                        "where": f"{video.title} · {text.clock(after.start)} · {change.kind}",
                    },
                )
