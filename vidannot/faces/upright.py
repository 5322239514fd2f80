"""Finding the way up of pictures that lie sideways or upside down with no tag to say so.

`turns` counts the quarter turns, anticlockwise, that set a picture upright. The detector often
finds an inverted face, with landmarks as if it were upright, but its embedding is then short.
"""

import math
from functools import cache, partial

from vidannot.faces.finder import SEARCH_SIDE, FaceFinder
from vidannot.faces.observation import Observation
from vidannot.media.pixels import Pixels, fit, turn

PROBE_SIDE = 384
SURE_CONFIDENCE, SURE_QUALITY = 0.97, 0.7
"""A face that reaches either is upright."""
MARGIN = 1.5
"""How many times better another way up must be than the present one."""
FIRST_WAIT, LATER_WAIT = 3, 10
"""Seconds between searches of the other ways up, before and after a face has confirmed one."""


def turned(pixels: Pixels, turns: int) -> Pixels:
    return turn(pixels, turns in (1, 3), turns in (2, 3), turns in (1, 2))


def are_upright(faces: list[Observation]) -> bool:
    """Whether any is too good to be seen the wrong way up."""
    return any(seen.face.confidence >= SURE_CONFIDENCE for seen in faces) or any(
        seen.prior_quality >= SURE_QUALITY and seen.quality >= SURE_QUALITY for seen in faces
    )


def best_turns(finder: FaceFinder, pixels: Pixels, faces: list[Observation], present: int) -> int:
    """The way up of a picture in which `faces` were found after the `present` turns."""
    evidence, fitted = {}, cache(partial(fit, pixels))
    for turns in {0, 1, 2, 3} - {present}:
        # Each new shape of picture costs a tenth of a second to load, so a half turn keeps its own.
        small = fitted(PROBE_SIDE if (turns - present) % 2 else SEARCH_SIDE)
        scale = max(pixels.shape[:2]) / max(small.shape[:2])
        found = finder.search(turned(small, turns))
        if likely := [face.moved(scale) for face in found if face.confidence >= SURE_QUALITY]:
            seen = finder.observe(turned(pixels, turns), likely)
            if any(each.quality >= SURE_QUALITY for each in seen):
                evidence[turns] = _evidence(seen)
    if not evidence or max(evidence.values()) < MARGIN * _evidence(faces):
        return present
    return max(evidence, key=evidence.__getitem__)


def _evidence(faces: list[Observation]) -> float:
    return sum(face.quality**2 for face in faces)


class WayUp:
    """The way up of a video. It holds until faces show another, as when a camera is turned."""

    def __init__(self, finder: FaceFinder) -> None:
        self.turns = 0
        self._finder = finder
        self._checked = -math.inf
        self._confirmed = self._had_faces = False

    def faces_in(self, pixels: Pixels, time: float) -> list[Observation]:
        """The faces of a sample, in the picture as it is after `turns`, which they may change."""
        faces = self._search(pixels)
        # The first faces are not left to wait, or they might be tracked upside down.
        arrived = bool(faces) and not (self._confirmed or self._had_faces)
        self._had_faces = bool(faces)
        wait = LATER_WAIT if self._confirmed else FIRST_WAIT
        if arrived or self.turns or time >= self._checked + wait:
            self._checked = time
            if are_upright(faces):
                self._confirmed = True
            elif (turns := best_turns(self._finder, pixels, faces, self.turns)) != self.turns:
                self.turns = turns
                return self._search(pixels)
        return faces

    def _search(self, pixels: Pixels) -> list[Observation]:
        upright = turned(pixels, self.turns)
        return self._finder.observe(upright, self._finder.in_frame(upright))
