"""Small real clips, and ways to look at results."""

import subprocess
import sys

from examples.make_demo import encode, shot

SMALL = (320, 180)
COMMAND = [sys.executable, "-m", "vidannot"]


def frames_of(*names, seconds=1, size=SMALL, rate=25, zoom=1.0):
    """A shot for each name. `collins+hopper` shows both."""
    return [f for name in names for f in shot(name.split("+"), seconds, size, rate, zoom)]


def clip(path, *names, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    return encode(path, frames_of(*names, **how), options={"preset": "ultrafast"})


def cast(video):
    return [sorted(each.people) for each in video.shots]


def results(folder):
    """Every published file that says who is where."""
    files = [folder / "people.json", *folder.glob("inputs/*/annotations.json")]
    pictures = {str(path.relative_to(folder)): "" for path in folder.glob("inputs/*/*/*.jpg")}
    tables = {path.name: path.read_bytes() for path in folder.glob("exports/*.csv")}
    return {str(path.relative_to(folder)): path.read_text() for path in files} | pictures | tables


def cli(*words, **options):
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
