"""The tables of docs/recognition.md.

    python benchmarks/recognition.py orl ORL
    python benchmarks/recognition.py yale YALE
    python benchmarks/recognition.py covered YALE

Each folder has one subfolder a person. Yale's files are named after their condition, as in
subject01/normal.gif.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from vidannot.evaluation import PRESETS, Preset
from vidannot.evaluation.measures import album_score, classify, recognition
from vidannot.evaluation.run import Sample, face_in
from vidannot.faces.cascades import Cascades
from vidannot.faces.pointsets import describe_points
from vidannot.kernels import gram
from vidannot.kernels.expression import KernelSpec
from vidannot.media.photo import read_photo

SPLITS = 50
SCARF_TOP = 60  # In pixels of a 100×100 face: just under the nose.


def on_fine_sift(**kind):
    return Preset("fine-sift", KernelSpec.model_validate({"normalise": True, **kind}))


COMPARED = {
    **{name: PRESETS[name] for name in ("sum", "neighbourhood", "spectral", "quick")},
    "fine sum": on_fine_sift(mean={"sigma": 0.3, "position_sigma": 25}),
    "fine neighbourhood": on_fine_sift(neighbourhood={"sigma": 0.42, "k": 5, "position_sigma": 35}),
    "best": PRESETS["best"],
}


def row(*cells):
    texts = (f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def read(folder, detector=None):
    paths = sorted(folder.glob("*/*"))
    labels = np.unique([path.parent.name for path in paths], return_inverse=True)[1]
    faces = [face_in(read_photo(path).pixels, detector) for path in paths]
    return faces, labels, np.array([path.stem for path in paths])


def matrix_of(preset, faces, n_jobs):
    samples = [Sample(describe_points(face, preset.features)) for face in faces]
    return gram(preset.kernel.build(), samples, n_jobs=n_jobs)


def orl(folder, n_jobs):
    faces, labels, _ = read(folder)
    schemes = [(pairwise, count) for pairwise in (False, True) for count in (1, 3, 5)]
    titles = (f"{count}, one vs {'one' if pairwise else 'rest'}" for pairwise, count in schemes)
    row("Kernel", *titles, "Clusters", "Identified", "False positive")
    for name, preset in COMPARED.items():
        matrix = matrix_of(preset, faces, n_jobs)
        scores = [recognition(matrix, labels, n, SPLITS, one_vs_one=way) for way, n in schemes]
        album = album_score(matrix, labels)
        row(name, *scores, album.clusters, album.identified, album.false_positive)


def read_yale(folder):
    """Faces, labels, conditions, and the training and test indices. Copies are not tested."""
    faces, labels, conditions = read(folder, Cascades(as_published=True))
    train = np.flatnonzero(conditions == "normal")
    trained_on = {faces[index].tobytes() for index in train}
    test = np.flatnonzero([face.tobytes() not in trained_on for face in faces])
    return faces, labels, conditions, train, test


def yale(folder, n_jobs):
    faces, labels, conditions, train, test = read_yale(folder)
    right = [
        classify(matrix_of(preset, faces, n_jobs), labels, train, test) == labels[test]
        for preset in COMPARED.values()
    ]
    row("Condition", "Pictures", *COMPARED)
    for condition in np.unique(conditions[test]):
        chosen = conditions[test] == condition
        row(condition, chosen.sum(), *(each[chosen].mean() for each in right))
    row("all", len(test), *(each.mean() for each in right))


def with_scarf(face, random):
    """The lower face behind blotchy cloth, different each time."""
    cloth = random.integers(0, 256, (8, 20), dtype=np.uint8)
    covered = face.copy()
    covered[SCARF_TOP:] = cv2.resize(cloth, covered[SCARF_TOP:].shape[::-1])
    return covered


def with_mask(preset, lower_weight):
    """The kernel apart on the eye region and on the lower face, each normalised."""
    split = {
        "region": {"bottom": 50},
        "inside": preset.kernel,
        "outside": preset.kernel.model_copy(update={"weight": lower_weight}),
    }
    return Preset(preset.features, KernelSpec(normalise=True, changepoint=split))


def covered(folder, n_jobs):
    faces, labels, _, train, test = read_yale(folder)
    random = np.random.default_rng(0)
    scarved = [with_scarf(face, random) if i in test else face for i, face in enumerate(faces)]
    row("Kernel", "Lower face's weight", "Uncovered", "Covered")
    for name in ("spectral", "best"):
        for weight in (None, 1, 0.25, 0):
            preset = PRESETS[name] if weight is None else with_mask(PRESETS[name], weight)
            guesses = (
                classify(matrix_of(preset, each, n_jobs), labels, train, test)
                for each in (faces, scarved)
            )
            title = "no mask" if weight is None else str(weight)
            row(name, title, *(np.mean(each == labels[test]) for each in guesses))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (orl, yale, covered)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    tables[arguments.table](arguments.folder, arguments.jobs)
