"""Contact sheets: keyframes with their timecodes and names."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont, ImageOps

from vidannot.errors import UsageError
from vidannot.files import whole_file
from vidannot.results import Collection, Match
from vidannot.results.timecode import timecode_at
from vidannot.wording import one_line

PICTURE, LINE, GAP = (384, 216), 22, 24
CELL = PICTURE[0] + GAP, PICTURE[1] + 3 * LINE + 6 + GAP
COLUMNS, ON_A_PAGE, DOTS_AN_INCH = 4, 28, 200
"""Such a page fits on A4 and on Letter."""
MOST_IN_A_PICTURE = 500
COLOURS = "black", "#666", "black"
FONTS = "Arial Unicode.ttf", "DejaVuSans.ttf", "segoeui.ttf", "NotoSans-Regular.ttf"
"""On macOS, Linux and Windows. Pillow looks for them in the system's folders."""


class _Cell(NamedTuple):
    picture: Path
    lines: tuple[str, str, str]


def write_sheet(collection: Collection, matches: list[Match], path: Path) -> None:
    cells, is_pdf = list(_cells(collection, matches)), path.suffix.lower() == ".pdf"
    if len(cells) > MOST_IN_A_PICTURE and not is_pdf:
        raise UsageError(
            f"{path}: it holds at most {MOST_IN_A_PICTURE} pictures, not {len(cells):,}; make a PDF"
        )
    with whole_file(path) as partial:
        if is_pdf:
            options = {"resolution": DOTS_AN_INCH, "quality": 88, "title": path.stem}
            _Book(cells).save(partial, "PDF", save_all=True, **options)
        else:
            columns = min(len(cells), max(COLUMNS, math.isqrt(len(cells))))
            _page(cells, columns, -(-len(cells) // columns)).save(partial, "JPEG", quality=88)


class _Book(Image.Image):
    """Pages as frames, each drawn when Pillow comes to it. Appending would reread all before."""

    def __init__(self, cells: list[_Cell]) -> None:
        super().__init__()
        self._cells, self.n_frames, self._shown = cells, -(-len(cells) // ON_A_PAGE), -1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame >= self.n_frames:
            raise EOFError
        if frame != self._shown:
            cells = self._cells[frame * ON_A_PAGE : (frame + 1) * ON_A_PAGE]
            page = _page(cells, COLUMNS, ON_A_PAGE // COLUMNS)
            self.im, self._mode, self._size, self._shown = page.im, page.mode, page.size, frame

    def tell(self) -> int:
        return self._shown


def _cells(collection: Collection, matches: list[Match]) -> Iterator[_Cell]:
    labels = {person.id: person.label for person in collection.people}
    videos = {video.id: video for video in collection.videos}
    photos = {(a.id, photo.path): (a, photo) for a in collection.albums for photo in a.photos}
    for match in matches:
        if match.shot is None:
            album, photo = photos[match.input, match.photo or ""]
            people = [face.person for face in photo.faces if face.person]
            place, title = photo.path, album.title
        else:
            video = videos[match.input]
            shot = video.shots[match.shot]
            span = (timecode_at(video.video, time) for time in (shot.start, shot.end))
            people, place = shot.people, " to ".join(span)
            title = f"Shot {match.shot + 1} of {video.title}"
        names = ", ".join(labels[person] for person in people)
        yield _Cell(collection.folder / match.picture, (place, title, names))


def _page(cells: list[_Cell], columns: int, rows: int) -> Image.Image:
    page = Image.new("RGB", (GAP + columns * CELL[0], GAP + rows * CELL[1]), "white")
    corners = [(GAP + x * CELL[0], GAP + y * CELL[1]) for y in range(rows) for x in range(columns)]
    with ThreadPoolExecutor() as threads:
        pictures = threads.map(_padded, (cell.picture for cell in cells))
        for (left, top), cell, picture in zip(corners, cells, pictures, strict=False):
            page.paste(picture, (left, top))
            for row, (line, colour) in enumerate(zip(cell.lines, COLOURS, strict=True)):
                place = left, top + PICTURE[1] + 6 + row * LINE
                ImageDraw.Draw(page).text(place, _fitted(one_line(line)), colour, _font())
    return page


def _padded(picture: Path) -> Image.Image:
    with Image.open(picture) as image:
        return ImageOps.pad(image, PICTURE, Image.Resampling.BILINEAR, "#eee")


def _fitted(text: str) -> str:
    kept = text[:100]
    while _font().getlength(f"{kept}...") > PICTURE[0]:
        kept = kept[:-1]
    return text if kept == text else f"{kept}..."


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, LINE - 5)
    return ImageFont.load_default(LINE - 5)
