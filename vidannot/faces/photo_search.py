"""Searching a photo at no more resolution than its faces need."""

import math
from collections.abc import Callable
from dataclasses import replace

from vidannot.faces.detection import Detection
from vidannot.faces.finder import FaceFinder
from vidannot.faces.observation import Observation
from vidannot.faces.upright import are_upright, best_turns, turned
from vidannot.media.photo import FIRST_SIDE, Picture

SECOND_SIDE, LAST_SIDE = 2000, 6000
ENOUGH_PIXELS = 48
"""A face smaller than this gains from a closer look."""
MIN_CONFIDENCE = 0.6


def search_photo(at: Callable[[int], Picture], finder: FaceFinder) -> tuple[list[Observation], int]:
    """The faces, and the quarter turns after which they were found.

    `at` decodes the photo with a long side of about so many pixels.
    """
    faces = _search(at, finder)
    turns = 0 if are_upright(faces) else best_turns(finder, at(FIRST_SIDE).pixels, faces, 0)
    if turns:
        faces = _search(lambda side: _turned(at(side), turns), finder)
    return faces, turns


def _turned(picture: Picture, turns: int) -> Picture:
    return replace(picture, pixels=turned(picture.pixels, turns))


def _search(at: Callable[[int], Picture], finder: FaceFinder) -> list[Observation]:
    picture = at(FIRST_SIDE)
    found = finder.in_photo(picture.pixels)
    # In a very large photo, faces of a useful size can vanish at the first scale.
    if picture.reduction > 6 or _needs_more(picture, found):
        picture = at(SECOND_SIDE)
        found = finder.in_photo(picture.pixels)
    if _needs_more(picture, found):
        searched, picture = picture, at(LAST_SIDE)
        found = [face.moved(searched.reduction / picture.reduction) for face in found]
        found = finder.placed_better(picture.pixels, found, math.inf)
    return finder.observe(picture.pixels, _sure(found))


def _needs_more(picture: Picture, found: list[Detection]) -> bool:
    return picture.reduction > 1.5 and any(face.size < ENOUGH_PIXELS for face in _sure(found))


def _sure(found: list[Detection]) -> list[Detection]:
    return [face for face in found if face.confidence >= MIN_CONFIDENCE]
