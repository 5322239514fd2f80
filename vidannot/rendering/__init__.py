"""The Python interface for reels, clips and contact sheets."""

import logging
from collections.abc import Iterable
from pathlib import Path

from vidannot.errors import InputError, UsageError
from vidannot.folder import load
from vidannot.progress import bar
from vidannot.rendering.sheets import write_sheet
from vidannot.results import Collection, Match
from vidannot.search.matches import together

REELS, SHEETS = (".mp4",), (".pdf", ".jpg", ".jpeg")

log = logging.getLogger(__name__)


def render(
    folder: str | Path,
    output: str | Path | None = None,
    matches: Iterable[Match] | None = None,
    *,
    clips: str | Path | None = None,
    force: bool = False,
    progress: bool = False,
) -> list[Path]:
    """Write what `find` gave, or everything, in the order of the footage. Returns the files.

    `output` is a reel (`.mp4`) or a contact sheet (`.pdf`, `.jpg`). The folder `clips` gets a file
    for each shot. Only with `force` is a file overwritten.

    >>> shots = vidannot.find("out", people="p1")
    >>> [path.name for path in vidannot.render("out", "reel.mp4", shots)]
    ['reel.mp4']
    """
    target = None if output is None else Path(output)
    if not (target.suffix.lower() in REELS + SHEETS if target else clips):
        raise UsageError("give a file that ends in .mp4, .pdf or .jpg, or a folder for clips")
    collection = load(folder)
    chosen = _in_order(collection, matches)
    sheet = target if target and target.suffix.lower() in SHEETS else None
    shots = [match for match in chosen if match.shot is not None]
    reels = {target: shots} if target and not sheet else {}
    if (reels or clips) and not shots:
        raise UsageError("only photos match; make a contact sheet of them")
    if clips:
        reels |= {Path(clips, f"{m.input}-{(m.shot or 0) + 1:03}.mp4"): [m] for m in shots}
    paths = [*filter(None, [sheet]), *reels]
    _check_free(collection, paths, force)
    if reels:
        _write_reels(collection, reels, progress)
    if sheet:
        write_sheet(collection, chosen, sheet)
    return paths


def _in_order(collection: Collection, matches: Iterable[Match] | None) -> list[Match]:
    everything = together(collection, [], [])
    if matches is not None:
        wanted = {(match.input, match.shot_id, match.photo) for match in matches}
        everything = [m for m in everything if (m.input, m.shot_id, m.photo) in wanted]
    if not everything:
        raise UsageError("nothing matches, so nothing was written")
    return everything


def _check_free(collection: Collection, paths: list[Path], force: bool) -> None:
    for path in filter(Path.exists, paths):
        place = path.resolve()
        is_photo = place.suffix.lower() != ".mp4" and any(
            collection.locations[album.id].resolve() / photo.path == place
            for album in collection.albums
            for photo in album.photos
        )
        if is_photo or any(place == each.resolve() for each in collection.locations.values()):
            raise UsageError(f"{path} is one of the inputs; choose another name")
        if not force:
            raise UsageError(f"{path} exists; choose another name, or force it with --force")


def _write_reels(collection: Collection, reels: dict[Path, list[Match]], progress: bool) -> None:
    from vidannot.rendering.reels import Cutter, Stretch

    videos = {video.id: video for video in collection.videos}
    shots = [match for matches in reels.values() for match in matches]
    for video in (videos[id] for id in dict.fromkeys(match.input for match in shots)):
        if video.id not in collection.locations or not collection.locations[video.id].is_file():
            raise InputError(f"{video.source}: its file is gone; annotate it where it is now")
        if not video.video.has_audio:
            log.warning(f"{video.source} has no sound, so its shots are silent.")
    total = sum((match.end or 0) - (match.start or 0) for match in shots)
    with (
        bar("Rendering", total, show=progress) as shown,
        Cutter(collection, lambda seconds: shown.update(min(seconds, total - shown.n))) as cutter,
    ):
        for path, matches in reels.items():
            cutter.write(
                [Stretch(videos[m.input], m.start or 0, m.end or 0) for m in matches], path
            )
