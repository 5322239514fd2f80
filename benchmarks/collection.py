"""Whole-process times of the commands that users wait for, on folders of 10 and 100 videos.

    python -m benchmarks.collection DATA

Each video is a different minute of the clips in DATA. See `benchmarks.speed` for DATA and --work.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import httpx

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


def in_process(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def time_review(out, video, person):
    """From the command to its first page, and then each kind of request."""
    start = time.perf_counter()
    command = [*VIDANNOT, "review", out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            client = httpx.Client(base_url=address.partition("?")[0], timeout=60)
            client.get(address).raise_for_status()
            times = {"`review`, until its first page": time.perf_counter() - start}
            edit = {"action": "rename", "person": person, "name": "Reviewed"}
            requests = {
                "`review`, a video's page": lambda: client.get(f"report/inputs/{video}.html"),
                "`review`, a doubt": lambda: client.get("api/doubts/1"),
                "`review`, a pair": lambda: client.get("api/pairs/1"),
                "`review`, naming": lambda: client.post("api/edit", json=edit),
            }
            for what, request in requests.items():
                times[what] = in_process(lambda ask=request: ask().raise_for_status())
            return times
        finally:
            server.terminate()


def time_commands(videos, out):
    """The median seconds of each."""
    first = measure([*VIDANNOT, "annotate", *videos, "-o", out])[0]
    found = vidannot.load(out)
    video, lead, face = found.videos[0], found.people[0].id, out / found.people[0].thumbnail
    render = ["render", out, "--force", "-o"]
    commands = {
        "`annotate`, with nothing changed": lambda _: ["annotate", *videos, "-o", out],
        "`people`": lambda _: ["people", out],
        "`people name`, for the person seen most": lambda n: ["people", out, "name", lead, f"N{n}"],
        "`shots split`": lambda n: ["shots", out, "split", video.id, str(10.3 + n)],
        "`find --name`": lambda _: ["find", out, "--name", lead],
        "`find --scale`": lambda _: ["find", out, "--scale", "wide"],
        "`find --photo`": lambda _: ["find", out, "--photo", face],
        "`find --picture`": lambda _: ["find", out, "--picture", out / video.shots[0].keyframe],
    }
    times = {"`annotate`": first}
    for what, words in commands.items():
        times[what] = statistics.median(measure([*VIDANNOT, *words(n)])[0] for n in range(3))
    calls = {
        "`load`, in a running process": lambda: vidannot.load(out),
        "`find`, likewise": lambda: vidannot.find(out, people=lead),
        "`correct`, likewise": lambda: vidannot.correct(out, Rename(person=lead, name="Other")),
    }
    times |= {what: in_process(call) for what, call in calls.items()}
    times |= time_review(out, video.id, lead)
    clips = "--input", video.id, "--clips", out / "clips"
    once = {
        "`render`, a clip of each shot of one 360p video": ["render", out, *clips],
        "`render`, a reel of one whole 360p video": [*render, out / "a.mp4", "--input", video.id],
        "`render`, a PDF of every shot": [*render, out / "a.pdf"],
        "`export`, as `otio`": ["export", out, "--format", "otio"],
        "`export`, as `eaf`": ["export", out, "--format", "eaf"],
        "`export`, as a `site`": ["export", out, "--format", "site"],
        "`people name`, with those three kept up": ["people", out, "name", lead, "Last"],
        "`repair`": ["repair", out],
        "`people forget`": ["people", out, "forget", lead, "--yes"],
        "`remove`, of half the videos": ["remove", out, *videos[::2]],
    }
    print(
        len(videos), "videos,", sum(len(each.shots) for each in found.videos), "shots", flush=True
    )
    return times | {what: measure([*VIDANNOT, *words])[0] for what, words in once.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("outputs/benchmark"))
    parser.add_argument("--output", type=Path, help="Keep the output folders here.")
    arguments = parser.parse_args()
    videos = sorted(make_videos(arguments.data, arguments.work).iterdir())
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.output or Path(scratch)
        few, many = (time_commands(videos[:count], root / str(count)) for count in (10, 100))
    print("| Command | 10 videos, s | 100 videos, s | Ratio |\n|---|---|---|---|")
    for what in few:
        print(f"| {what} | {few[what]:.2f} | {many[what]:.2f} | {many[what] / few[what]:.1f} |")
