"""Fail if a score with default settings is under its floor.

    python -m benchmarks.floors DATA

See `benchmarks.accuracy` for DATA. A floor lies a few errors under the published score, since
processors round differently.
"""

import argparse
import runpy
import sys
import tempfile
from pathlib import Path

import vidannot

FLOORS = {  # (input, labels): the least of each figure
    ("clips", "clips"): {"boundary_f1": 0.985, "people_f1": 0.955, "people_precision": 0.94},
    ("news", "news"): {"boundary_f1": 0.905, "people_f1": 0.9, "people_precision": 0.85},
    ("photos/album", "photos"): {"album_f": 0.993},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    score, under = runpy.run_path(str(data / "bench/score.py"))["score"], []
    for (source, labels), floors in FLOORS.items():
        with tempfile.TemporaryDirectory() as out:
            figures = score(vidannot.annotate(data / source, out).folder, data / labels)
        print(source, figures)
        under += [f"{source}: {k} is under {low}" for k, low in floors.items() if figures[k] < low]
    sys.exit("\n".join(under) or None)
