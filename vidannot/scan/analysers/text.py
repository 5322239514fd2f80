"""The lines of text on screen, and a crop of each that holds a name."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from vidannot.faces.framing import in_pixels
from vidannot.results import Box, ShotSpan
from vidannot.scan.analyser import Analyser, Analysis, Joined, Part
from vidannot.settings import ScanSettings
from vidannot.text.lines import Line, merged
from vidannot.values import Value

if TYPE_CHECKING:
    from vidannot.media.pixels import Pixels
    from vidannot.media.video import Video
    from vidannot.scan.decoding import Photo, Sample

PHOTO_SIDE, CROP_SIDE = 960, 480


class Lines(Value):
    lines: list[Line]
    """In order of appearance. Those of a photo are at time 0."""
    erased: int = 0
    """How many held the name of someone who was forgotten."""


def crop_box(line: Box) -> Box:
    """What a caption's crop shows: its line, with room for a role above, below or beside it."""
    x, y, width, height = line
    left, top = max(0, x - 0.1), max(0, y - 1.3 * height)
    return left, top, min(1, x + max(width + 0.1, 0.55)) - left, min(1, y + 2.4 * height) - top


class Text(Analyser):
    name, version, Record = "text", 1, Lines

    @classmethod
    def basis(cls, settings: ScanSettings, is_photo: bool) -> object | None:
        return settings.ocr and (settings.ocr, None if is_photo else float(settings.sample_rate))

    def start(self) -> None:
        from vidannot.text.ocr import thread_ocr
        from vidannot.text.watching import Watcher

        self._ocr = partial(thread_ocr, self.text_models)
        self._watcher = Watcher(self._ocr, self._with_caption)
        self._crops: list[bytes] = []
        self._end = 0.0

    def take_sample(self, sample: Sample) -> None:
        from vidannot.text.watching import SIDE

        if sample.window.start == sample.window.end:  # A gap in the recording.
            self._watcher.interrupt()
        for frame, start, end in sample.window.moments():
            self._watcher.look(start, end, frame.luma(SIDE), partial(sample.picture, frame))

    def end_shot(self, shot: ShotSpan) -> None:
        self._end = shot.end

    def end_video(self, video: Video) -> Analysis:
        return self._result(self._watcher.finish(self._end))

    def take_photo(self, photo: Photo) -> Analysis:
        from vidannot.media.pixels import fit
        from vidannot.text.watching import read_line

        pixels, ocr = photo.first.pixels, self._ocr()
        small = fit(pixels, PHOTO_SIDE)
        found = [corners * (len(pixels) / len(small)) for corners in ocr.find(small)]
        lines = filter(None, (read_line(ocr, pixels, corners) for corners in found))
        return self._result([self._with_caption(line, pixels) for line in lines])

    @classmethod
    def join(cls, parts: Iterator[Part]) -> Joined:
        sources: list[tuple[int, int]] = []
        lines: list[Line] = []
        for index, (record, _) in enumerate(parts):
            own, pictures = _renumbered(record.lines, len(sources))
            lines += own
            sources += [(index, number) for number in pictures]
        lines, pictures = _renumbered(merged(lines))
        return Joined(Lines(lines=lines), [sources[number] for number in pictures])

    def _with_caption(self, line: Line, pixels: Pixels) -> Line:
        from vidannot.media.pixels import fit, jpeg
        from vidannot.text.wording import name_in

        if not (caption := name_in(line.text)):
            return line
        x, y, width, height = in_pixels(crop_box(line.box), pixels.shape[1::-1])
        crop = pixels[int(y) : int(y + height) + 1, int(x) : int(x + width) + 1]
        self._crops.append(jpeg(fit(crop, CROP_SIDE)))
        return line.replace(caption=caption.replace(picture=len(self._crops) - 1))

    def _result(self, readings: list[Line]) -> Analysis:
        from vidannot.text.layout import weighed

        lines, pictures = _renumbered(weighed(merged(readings)))
        return Analysis(Lines(lines=lines), [self._crops[number] for number in pictures])


def _renumbered(lines: list[Line], first: int = 0) -> tuple[list[Line], list[int]]:
    """With their crops numbered in order, and the number that each crop had."""
    old: list[int] = []
    renumbered = []
    for line in lines:
        if caption := line.caption:
            line = line.replace(caption=caption.replace(picture=first + len(old)))
            old.append(caption.picture)
        renumbered.append(line)
    return renumbered, old
