"""Choosing shots and photos by who and what they show. Every condition must hold."""

from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from vidannot.paths import folded
from vidannot.results import Camera, Collection, Content, Match, Scale, Shot, TextLine
from vidannot.search.words import matcher
from vidannot.values import Value

T = TypeVar("T")


def _listed(value: Any) -> Any:
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [folded(each) if isinstance(each, str) else each for each in values if each is not None]


AnyOf = Annotated[list[T], BeforeValidator(_listed)]


class Wanted(Value):
    """The values that a shot's fields may have. Photos have none of these fields."""

    content: AnyOf[Content] = []
    camera: AnyOf[Camera] = []
    scale: AnyOf[Scale] = []
    monochrome: AnyOf[bool] = []
    setup: AnyOf[int] = []
    tags: AnyOf[str] = []

    def fit(self, shot: Shot) -> bool:
        own = {field: [getattr(shot, field)] for field in self.given} | {
            "tags": [*map(folded, shot.tags)]
        }
        return all(
            any(value in own[field] for value in values) for field, values in self.given.items()
        )

    @property
    def given(self) -> dict[str, list[object]]:
        return {field: values for field, values in self if values}


def with_fields(collection: Collection, matches: list[Match], wanted: Wanted) -> list[Match]:
    shots = {video.id: video.shots for video in collection.videos}
    return [m for m in matches if m.shot is not None and wanted.fit(shots[m.input][m.shot])]


def _as_line(shot: Shot, text: str) -> TextLine:
    return TextLine(text=text, start=shot.start, end=shot.end, box=(0, 0, 1, 1), confidence=1)


def with_words(collection: Collection, matches: list[Match], words: str) -> list[Match]:
    """Those whose text, note and tags hold all the words. Any that needed a slip come last."""
    find, found = matcher(words), []
    lines = {(a.id, photo.path): photo.text for a in collection.albums for photo in a.photos}
    videos = {video.id: video for video in collection.videos}
    for match in matches:
        if match.shot is None:
            own = lines[match.input, match.photo or ""]
        else:
            video = videos[match.input]
            shot = video.shots[match.shot]
            own = shot.text + [
                x for x in video.fixed_text if x.start < shot.end and shot.start < x.end
            ]
            own += [_as_line(shot, text) for text in (shot.note, *shot.tags) if text]
        if own and (hit := find(own)):
            found.append((hit[0], match.replace(text=hit[1])))
    return [match for _, match in sorted(found, key=lambda each: each[0])]
