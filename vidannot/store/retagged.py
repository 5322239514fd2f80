"""Format 1 knew a file by all its bytes. If it was tagged since, its keyframes tell."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vidannot.media.fingerprints import is_of_format_1
from vidannot.store.analyses import load_observations
from vidannot.store.database import Store
from vidannot.store.records import File, Input

MAX_DIFFERENCE = 12
"""Grey levels, anywhere in two small pictures. A new encoder gives a few, another shot far more."""


def retagged(store: Store, old: list[Input], new: list[Input]) -> Iterator[tuple[Path, str]]:
    """Each place whose new file shows what its old one did, with the old fingerprint."""
    earlier = {
        file.location: (item, file)
        for item in old
        for file in item.files
        if is_of_format_1(file.fingerprint) and not file.missing
    }
    for item, file in ((each, file) for each in new for file in each.files):
        if (before := earlier.get(file.location)) and before[1].fingerprint != file.former:
            ours, theirs = _keyframes(store, item, file), _keyframes(store, *before)
            alike = [
                np.abs(ours[t] - theirs[t]).max() <= MAX_DIFFERENCE for t in ours.keys() & theirs
            ]
            if alike and all(alike) and (place := file.place(store.folder)):
                yield place, before[1].fingerprint


def _keyframes(store: Store, item: Input, file: File) -> dict[object, np.ndarray]:
    """By time, and by all else that two scans of one picture agree on."""
    from PIL import Image

    seen = load_observations(store, [item.replace(files=[file])])
    scan = seen.scans[file.scan]
    pictures: dict[object, np.ndarray] = {}
    info = scan.structure.photo or (
        scan.structure.video and round(scan.structure.video.duration, 1)
    )
    for number, time in enumerate(scan.keyframe_times):
        jpeg = seen.keyframe(file.scan, number)
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            pictures[info, round(time, 2)] = np.asarray(image.convert("L").resize((48, 48)), int)
    return pictures
