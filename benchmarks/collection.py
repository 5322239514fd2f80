"""Whole-process times of the commands that users wait for, on a folder of 100 videos.

    python -m benchmarks.collection DATA

Each video is a different minute of the clips in DATA. See `benchmarks.speed` for DATA and --work.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import vidannot
from benchmarks.speed import FFMPEG, VIDANNOT, input_path, measure
from vidannot.people.edits import Rename


def make_videos(data, work):
    folder = work / "hundred"
    folder.mkdir(parents=True, exist_ok=True)
    sources = [input_path(name, data, work) for name in ("music-360p.mp4", "drama-720p.mp4")]
    for number in range(100):
        if not (path := folder / f"{number:03}.mp4").exists():
            cut = ["-ss", str(number // 2), "-i", sources[number % 2], "-t", "60", "-c", "copy"]
            subprocess.run([*FFMPEG, *cut, path], check=True)
    return folder


def report(what, times):
    print(f"| {what} | {statistics.median(times):.2f} |", flush=True)


def time_commands(videos, out):
    subprocess.run([*VIDANNOT, "annotate", videos, "-o", out], check=True)
    person = vidannot.load(out).people[0]
    lead, photo = person.id, out / person.thumbnail
    commands = {
        "--help": lambda _: ["--help"],
        "annotate, nothing changed": lambda _: ["annotate", videos, "-o", out],
        "people": lambda _: ["people", out],
        "people name, for the most seen": lambda n: ["people", out, "name", lead, f"Name {n}"],
        "find --name": lambda _: ["find", out, "--name", lead],
        "find --photo": lambda _: ["find", out, "--photo", photo],
    }
    print("| Command | Seconds |\n|---|---|")
    for what, words in commands.items():
        report(what, [measure([*VIDANNOT, *words(n)])[0] for n in range(3)])
    times = []
    for number in range(3):
        start = time.perf_counter()
        vidannot.correct(out, Rename(person=lead, name=f"Other {number}"))
        times.append(time.perf_counter() - start)
    report("the same edit in a running process, as in review", times)
    for name in ("edl", "otio", "eaf"):
        report(
            f"export --format {name}", [measure([*VIDANNOT, "export", out, "--format", name])[0]]
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("outputs/benchmark"))
    parser.add_argument("--output", type=Path, help="Keep the output folder here.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.output or Path(scratch)
        time_commands(make_videos(arguments.data, arguments.work), out)
