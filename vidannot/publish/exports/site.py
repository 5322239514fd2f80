"""The report as a folder that stands alone, and holds only what its pages show."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from vidannot.errors import UsageError
from vidannot.paths import MEDIA_LINKS, SITE, STORE_FOLDER, folded
from vidannot.publish.collection import build_collection
from vidannot.publish.manifest import Copy, Manifest, Output
from vidannot.publish.pictures import picture_files
from vidannot.publish.report.media import media_files
from vidannot.publish.report.pages import pages
from vidannot.publish.snapshot import Snapshot
from vidannot.results import Collection
from vidannot.scan.analyser import Analysis
from vidannot.scan.erasure import erase, erase_text, mask_lines
from vidannot.scan.observations import Observations, TrackId
from vidannot.store.records import Input

BY_PERSON = False

log = logging.getLogger(__name__)


def export(collection: Collection, person: str | None) -> list[Path]:
    """Its files need more than the collection, and come from `site_files`."""
    site = collection.folder / SITE
    is_ours = f"{SITE}/index.html" in Manifest(collection.folder).entries
    if not is_ours and site.exists() and (not site.is_dir() or any(site.iterdir())):
        raise UsageError(f"{site} holds files that vidannot did not write; move them")
    return [site]


def site_files(snapshot: Snapshot) -> Iterator[Output]:
    inputs = [_unnamed(snapshot, item, number) for number, item in enumerate(snapshot.inputs, 1)]
    masks = sorted(snapshot.hidden), sorted(snapshot.secrets)
    snapshot = replace(snapshot, inputs=inputs, seen=_masked(snapshot))
    whole = build_collection(snapshot)
    collection = replace(
        whole,
        videos=[video.replace(notes=[]) for video in whole.videos],
        albums=[album.replace(notes=[]) for album in whole.albums],
        failures=[],
        notes=[],
    )
    files = [
        file._replace(basis=(*file.basis, masks))
        for file in picture_files(snapshot)
        if not file.path.startswith(STORE_FOLDER)
    ]
    addresses = {}
    for id, video in _videos(snapshot, collection).items():
        addresses[id] = f"{MEDIA_LINKS}/{id}{video.suffix.lower()}"
        basis = ascii((video, video.stat().st_size, video.stat().st_mtime_ns))
        files.append(Output(addresses[id], partial(Copy, video), (basis,)))
    for file in (*files, *pages(collection, addresses, snapshot.signatures)):
        yield file._replace(path=f"{SITE}/{file.path}")


def _videos(snapshot: Snapshot, collection: Collection) -> dict[str, Path]:
    """Moving pictures are not masked, so one that shows a hidden or forgotten person stays out."""
    if not snapshot.setup.site_videos:
        return {}
    private = {
        t.scan for person in snapshot.assignment.people if person.hidden for t in person.tracks
    }
    media, kept = media_files(collection), {}
    for item in (item for item in snapshot.inputs if item.id in media):
        scan = snapshot.seen.scans[key := item.files[0].scan]
        if key in private or scan.erasures or any(snapshot.is_secret(x.text) for x in scan.lines):
            log.warning(f"{item.source} shows a hidden person, so the site has only its keyframes.")
        elif (file := media[item.id][1]).is_file():
            kept[item.id] = file
    return kept


def _unnamed(snapshot: Snapshot, item: Input, number: int) -> Input:
    """With neutral names in place of any that holds a hidden person's."""

    def tells(*texts: object) -> bool:
        return any(_run_together(name) in _run_together(str(texts)) for name in snapshot.secrets)

    if tells(item.id, item.source, item.title, item.origin and item.origin.model_dump()):
        name = f"{'Album' if item.is_album else 'Video'} {number}"
        item = item.replace(id=f"input-{number}", source=name, title=name, origin=None)
    files = enumerate(item.files, 1)
    return item.replace(
        files=[f.replace(path=f"Photo {n}") if tells(f.path) else f for n, f in files]
    )


def _run_together(text: str) -> str:
    """File names part their words in many ways."""
    return re.sub(r"[\W_]+", "", folded(text))


def _masked(snapshot: Snapshot) -> Observations:
    """With hidden faces and names greyed out in every picture, as if they were forgotten."""
    seen = snapshot.seen
    hidden: dict[str, list[TrackId]] = {}
    for track in sorted(snapshot.hidden):
        hidden.setdefault(track.scan, []).append(track)

    @lru_cache(1)
    def analyses(key: str) -> dict[str, Analysis]:
        scan, marks = seen.scans[key], [seen.track(track) for track in hidden.get(key, [])]
        captions = {line.caption.picture for line in scan.lines if line.caption}
        pictures = {
            "keyframes": [seen.keyframe(key, n) for n in range(len(scan.keyframe_times))],
            "faces": [
                b"" if track.erased else seen.thumbnail(TrackId(key, n))
                for n, track in enumerate(scan.tracks)
            ],
            "text": [
                seen.caption(key, n) if n in captions else b""
                for n in range(max(captions, default=-1) + 1)
            ],
        }
        found = {
            name: Analysis(scan.records[name], pictures.get(name, ()))
            for name in ("shots", *pictures)
            if name in scan.records
        }
        found = erase(found, marks) if marks else found
        return (
            mask_lines(*erase_text(found, marks, snapshot.is_secret)) if "text" in found else found
        )

    return replace(
        seen,
        keyframe=lambda key, number: analyses(key)["keyframes"].pictures[number],
        thumbnail=lambda track: analyses(track.scan)["faces"].pictures[track.track],
        caption=lambda key, number: analyses(key)["text"].pictures[number],
    )
