"""Accuracy on labelled clips: each method, each kernel term, and with each clip left out.

    python -m benchmarks.accuracy DATA
    python -m benchmarks.accuracy DATA --edits FOLDER    # what `benchmarks/reedit.py` made

DATA holds `clips/`, with a NAME.labels.json for each, and the scorer `bench/score.py`.
"""

import argparse
import contextlib
import io
import json
import runpy
import tempfile
from collections import Counter
from pathlib import Path

import vidannot
from vidannot.settings import IdentifySettings

APPEARANCE = IdentifySettings().video_kernel.sum[-1]
ALONE = {"linear": "embedding"}
VARIANTS = {
    "hybrid": {},
    "embedding alone": {"kernel": ALONE, "video_kernel": ALONE},
    "embedding and spectral": {"video_kernel": IdentifySettings().kernel},
    "embedding and appearance": {"video_kernel": {"sum": [ALONE | {"weight": 0.9}, APPEARANCE]}},
}
THRESHOLDS = [1.0, 1.02, 1.04, 1.07, 1.1, 1.12]


def row(name, scorer, out, clips, *more):
    with contextlib.redirect_stdout(io.StringIO()):
        figures = scorer["score"](out, clips)
    print("| " + " | ".join(map(str, [name, *[*figures.values()][:4], *more])) + " |", flush=True)


def people_counts(scorer, clips, out, identify):
    found = vidannot.annotate(clips, out, config=vidannot.Config(identify=identify))
    return {
        video.title: scorer["count_people"](
            [shot.model_dump() for shot in video.shots],
            json.loads((clips / f"{video.title}.labels.json").read_text()),
        )
        for video in found.videos
    }


def left_out_f1(scorer, clips, out, identify):
    """Score each clip at the threshold that is best for the others; ties share the clip."""
    grid = [
        people_counts(scorer, clips, out, identify | {"video_threshold": t}) for t in THRESHOLDS
    ]
    total = Counter()
    for clip in grid[0]:
        scores = [
            scorer["f1"](sum((c for name, c in counts.items() if name != clip), Counter()))
            for counts in grid
        ]
        best = [
            counts[clip] for counts, score in zip(grid, scores, strict=True) if score == max(scores)
        ]
        for counts in best:
            total.update({key: value / len(best) for key, value in counts.items()})
    return round(scorer["f1"](total), 3)


def compare_methods(scorer, clips, work):
    for name, identify in VARIANTS.items():
        left_out = left_out_f1(scorer, clips, work / "hybrid", identify)
        people_counts(scorer, clips, work / "hybrid", identify)
        row(name, scorer, work / "hybrid", clips, left_out)
    for method in ("classic", "paper"):
        row(method, scorer, vidannot.annotate(clips, work / method, method=method).folder, clips)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--edits", type=Path)
    arguments = parser.parse_args()
    scorer = runpy.run_path(str(arguments.data / "bench/score.py"))
    print("| | boundary_f1 | people_f1 | people_precision | people_in_two_clips | left out |")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.edits:
            for edit in sorted(arguments.edits.iterdir()):
                row(
                    edit.name,
                    scorer,
                    vidannot.annotate(edit, Path(scratch, edit.name)).folder,
                    edit,
                )
        else:
            compare_methods(scorer, arguments.data / "clips", Path(scratch))
