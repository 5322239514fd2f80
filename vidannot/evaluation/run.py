"""Reading a dataset, measuring a kernel on it, and setting out the result."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vidannot.errors import InputError, UsageError
from vidannot.faces.crops import square
from vidannot.faces.detection import Cascades, Detector, detect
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
    """The record that a kernel expression reads."""

    pointset: Pointset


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
    """Measure a kernel on the pictures in `dataset`'s subfolders. See docs/recognition.md."""
    if vectors := preset.kernel.fields() - {"pointset"}:
        raise UsageError(f"evaluate compares pointsets, but the kernel reads {min(vectors)}")
    if min(splits, *training_images or [0]) < 1:
        raise UsageError("the numbers of splits and of training images must be at least 1")
    if threshold is not None and not 0 <= threshold < np.inf:
        raise UsageError(f"the threshold must be a distance, not {threshold}")
    notes: list[str] = []
    names, samples = [], []
    for name, face in _faces(dataset, Cascades(profiles=False) if crop else None, notes):
        names.append(name)
        samples.append(Sample(describe_points(face, preset.features)))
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


def _faces(
    dataset: Path, detector: Detector | None, notes: list[str]
) -> Iterator[tuple[str, Pixels]]:
    """Each usable picture's person and grey face. Adds to `notes` a line for each other file."""
    if not dataset.is_dir():
        raise UsageError(f"{dataset}: not a folder")
    seen: dict[bytes, Path] = {}
    for path in sorted(filter(Path.is_file, dataset.glob("[!.]*/[!.]*"))):
        try:
            face = read_face(path, detector)
        except InputError as error:
            notes.append(f"{path}: {error}")
            continue
        # A copy would be tested on what it was trained on.
        if (first := seen.setdefault(hashlib.sha256(face.tobytes()).digest(), path)) == path:
            yield path.parent.name, face
        else:
            notes.append(f"{path}: the same picture as {first}")


def read_face(path: Path, detector: Detector | None = None) -> Pixels:
    """The whole picture in grey or, with a detector, a square around its largest face."""
    pixels = read_photo(path, _SEARCH_SIDE).pixels
    if detector is None:
        if max(pixels.shape[:2]) > _MAX_ASPECT * min(pixels.shape[:2]):
            raise InputError("too long and narrow to be one face")
        return grey(pixels)
    faces = detect(detector, pixels, _SEARCH_SIDE, margin=16)
    if not faces:
        raise InputError("no face was found")
    face = max(faces, key=lambda face: face.size)
    return grey(square(pixels, face.centre, face.size, WIDTH))
