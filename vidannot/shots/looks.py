"""What a shot is like, summed up from its frames."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from pydantic import Field

from vidannot.media.frame import Frame
from vidannot.media.pixels import Pixels, shrink
from vidannot.results import Content, Look
from vidannot.shots import camera, colours, content, setups
from vidannot.shots.similarity import MINIATURE_SIZE
from vidannot.shots.window import BLACK, inside_bars
from vidannot.values import Value

SIDE = 160
STEP = 0.35
"""The least seconds between the frames that show motion, unless the shot ends first."""
MOSTLY = 0.75
"""The share of a shot's samples that must agree."""
MIN_STILL = 0.4
"""Seconds without change that make a still."""


class Sums(Value):
    """They add up, so that a shot can be put together from its parts in two segments."""

    samples: dict[Content, int] = {}
    monochrome: int = 0
    colours: list[float] = Field(default_factory=lambda: [0.0] * (4 * colours.LEVELS**3))
    layout: list[float] = Field(default_factory=lambda: [0.0] * (3 * int(np.prod(setups.GRID))))
    moves: camera.Moves = camera.Moves()
    still_seconds: float = 0
    changes: int = 0

    def __add__(self, other: "Sums") -> "Sums":
        return self.replace(
            samples=dict(Counter(self.samples) + Counter(other.samples)),
            monochrome=self.monochrome + other.monochrome,
            colours=np.add(self.colours, other.colours).tolist(),
            layout=np.add(self.layout, other.layout).tolist(),
            moves=self.moves + other.moves,
            still_seconds=self.still_seconds + other.still_seconds,
            changes=self.changes + other.changes,
        )

    def look(self) -> tuple[Look, bytes]:
        """With its signature, if it is a picture."""
        count, counts = sum(self.samples.values()), np.reshape(self.colours, (-1, 4))
        kind: Content | None = max(self.samples, key=self.samples.__getitem__)
        if kind and self.samples[kind] < MOSTLY * count:
            kind = "picture" if self.samples.get("picture", 0) > (1 - MOSTLY) * count else None
        is_frozen = self.still_seconds >= max(MIN_STILL, MOSTLY * self.moves.seconds)
        if kind == "picture" and is_frozen and not self.changes:
            kind = "still"
        is_picture, share = kind in ("picture", "still"), self.monochrome / count
        look = Look(
            content=kind,
            camera="static" if kind == "still" else self.moves.camera if is_picture else None,
            colours=colours.palette(counts),
            brightness=colours.brightness(counts),
            monochrome=share >= MOSTLY if is_picture and not 1 - MOSTLY < share < MOSTLY else None,
        )
        return look, setups.signature(np.divide(self.layout, count)) if is_picture else b""


class Looker:
    """Takes the frames of one shot after another."""

    def __init__(self) -> None:
        self._sums = Sums()
        self._last: tuple[float, Pixels] | None = None
        self._skipped: Frame | None = None

    def follow(self, frames: list[Frame]) -> None:
        for frame in frames:
            self._skipped = frame
            if not self._last or frame.time >= self._last[0] + STEP:
                self._step()

    def sample(self, frame: Frame, picture: Callable[[Frame], Pixels]) -> None:
        small: Any = shrink(np.asarray(cv2.resize(picture(frame), (192, 128))), (48, 32))
        small = small[inside_bars(small.max(axis=2) > BLACK - 12)]  # BGR's black is 0, not 16.
        self._sums += Sums.model_construct(
            samples={content.content_of(frame.miniature(MINIATURE_SIZE)[0], small): 1},
            monochrome=colours.is_monochrome(small),
            colours=colours.count_colours(small).ravel().tolist(),
            layout=setups.layout_of(small).tolist(),
        )

    def end_shot(self) -> Sums:
        if self._skipped and self._last and self._sums.moves.seconds < 1:
            self._step()
        sums, self._sums, self._last, self._skipped = self._sums, Sums(), None, None
        return sums

    def _step(self) -> None:
        assert self._skipped
        time, luma, sums = self._skipped.time, self._skipped.luma(SIDE), self._sums
        if self._last and luma.shape == self._last[1].shape:
            seconds, before = time - self._last[0], self._last[1]
            change = content.change_of(before, luma)
            is_same = change == "none"
            move = camera.Moves(seconds=seconds) if is_same else camera.step(before, luma, seconds)
            self._sums = sums.replace(
                moves=sums.moves + move,
                still_seconds=sums.still_seconds + seconds * is_same,
                changes=sums.changes + (change == "some"),
            )
        self._last, self._skipped = (time, luma), None
