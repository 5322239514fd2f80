"""Reading a dataset, measuring a kernel on it, and setting out the result."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vidannot.errors import InputError, UsageError, needs_extra
from vidannot.faces import runtimes
from vidannot.faces.cascades import Cascades
from vidannot.faces.crops import square
from vidannot.faces.description import Description
from vidannot.faces.detection import Detector, detect
from vidannot.faces.finder import FaceFinder
from vidannot.faces.pointsets import WIDTH, describe_points
from vidannot.kernels import Pointset, gram
from vidannot.media.photo import read_photo
from vidannot.media.pixels import Pixels, grey

from .measures import AlbumScore, Recognition, album_score, recognition
from .presets import PRESETS, Preset

_SEARCH_SIDE = 400
_MAX_ASPECT = 4


@dataclass(frozen=True)
class Sample:
    """All that a kernel on pointsets alone reads."""

    pointset: Pointset


Record = Sample | Description


@dataclass(frozen=True)
class Evaluation:
    pictures: int
    people: int
    recognition: tuple[Recognition, ...]
    album: AlbumScore
    notes: tuple[str, ...]
    """What was left out, and why."""

    def table(self) -> str:
        album = self.album
        lines = [f"{self.pictures} pictures of {self.people} people", ""]
        lines.append("Training images  People  Splits  Accuracy, %")
        lines += [
            f"{row.training_images:15}  {row.people:6}  {len(row.accuracies):6}  {row!s:>11}"
            for row in self.recognition
        ]
        lines += ["", "Threshold  Clusters  Identified, %  False positive, %"]
        lines.append(
            f"{album.threshold:9.3f}  {album.clusters:8}"
            f"  {100 * album.identified:13.1f}  {100 * album.false_positive:17.1f}"
        )
        return "\n".join(lines)


def evaluate(
    dataset: Path,
    preset: Preset = PRESETS["best"],
    *,
    training_images: Sequence[int] = (1, 3, 5),
    splits: int = 20,
    seed: int = 0,
    one_vs_one: bool = False,
    threshold: float | None = None,
    crop: bool = False,
    n_jobs: int = 1,
) -> Evaluation:
    """Measure a kernel on the pictures in `dataset`'s subfolders. See docs/recognition.md.

    >>> print(evaluate(Path("faces"), PRESETS["quick"], training_images=[1]).recognition[0])
    100.0 ± 0.0
    """
    if min(splits, *training_images or [0]) < 1:
        raise UsageError("the numbers of splits and of training images must be at least 1")
    if threshold is not None and not 0 <= threshold < np.inf:
        raise UsageError(f"the threshold must be a distance, not {threshold}")
    if not dataset.is_dir():
        raise UsageError(f"{dataset}: not a folder")
    with needs_extra("evaluate", "Evaluation"):
        import sklearn  # noqa: F401 - Before the slow part.
    names, samples, notes = _read_dataset(dataset, _describer(preset, crop=crop))
    _, labels, totals = np.unique(names, return_inverse=True, return_counts=True)
    possible = [count for count in training_images if (totals > count).sum() > 1]
    shortage = "training on {0} needs two subfolders, one a person, with over {0} pictures each"
    if not possible:
        example = f" ({len(notes)} left out, such as {notes[0]})" if notes else ""
        raise UsageError(f"{dataset}: {shortage.format(min(training_images))}{example}")
    notes += [shortage.format(count) for count in training_images if count not in possible]
    matrix = gram(preset.kernel.build(), samples, n_jobs=n_jobs)
    rows = [recognition(matrix, labels, n, splits, seed, one_vs_one=one_vs_one) for n in possible]
    album = album_score(matrix, labels, threshold)
    return Evaluation(len(samples), len(totals), tuple(rows), album, tuple(notes))


def _read_dataset(
    dataset: Path, describe: Callable[[Pixels], Record]
) -> tuple[list[str], list[Record], list[str]]:
    """Each usable picture's person and record, and a note on each other file."""
    names, records, notes = [], [], []
    seen: dict[bytes, Path] = {}
    for path in sorted(filter(Path.is_file, dataset.glob("[!.]*/[!.]*"))):
        try:
            pixels = read_photo(path, _SEARCH_SIDE).pixels
            # A copy would be tested on what it was trained on.
            first = seen.setdefault(hashlib.sha256(pixels.tobytes()).digest(), path)
            if first != path:
                raise InputError(f"the same picture as {first}")
            records.append(describe(pixels))
            names.append(path.parent.name)
        except InputError as error:
            notes.append(f"{path}: {error}")
    return names, records, notes


def _describer(preset: Preset, *, crop: bool) -> Callable[[Pixels], Record]:
    """A kernel that reads more than pointsets gets its faces as it does in the pipeline."""
    fields = preset.kernel.fields()
    if fields == {"pointset"}:
        detector = Cascades(as_published=True) if crop else None
        return lambda pixels: Sample(describe_points(face_in(pixels, detector), preset.features))
    finder = FaceFinder("yunet" if "embedding" in fields else "cascades", None, runtimes.opencv)

    def describe(pixels: Pixels) -> Description:
        seen = [
            each for each in finder.observe(pixels, finder.in_photo(pixels)) if each.prior_quality
        ]
        if not seen:
            raise InputError("no usable face was found")
        return max(seen, key=lambda each: each.face.size).describe(preset.features)

    return describe


def face_in(pixels: Pixels, detector: Detector | None = None) -> Pixels:
    """The whole picture in grey or, with a detector, a square around its largest face."""
    if detector is None:
        if max(pixels.shape[:2]) > _MAX_ASPECT * min(pixels.shape[:2]):
            raise InputError("too long and narrow to be one face")
        return grey(pixels)
    faces = detect(detector, pixels, _SEARCH_SIDE, margin=16)
    if not faces:
        raise InputError("no face was found")
    face = max(faces, key=lambda face: face.size)
    return grey(square(pixels, face.centre, face.size, WIDTH))
