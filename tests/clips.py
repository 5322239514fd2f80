"""Small real clips, and ways to look at results."""

import json
import subprocess
import sys
import time

import av
import cv2

from examples.make_demo import encode, shot, view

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


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def photos(folder, *names, first=0):
    """IMG_0.jpg and so on, each a different picture of that name."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(names):
        cv2.imwrite(
            str(folder / f"IMG_{number}.jpg"), view(name, (300 + 2 * (first + number), 340))
        )
    return folder


def remux(source, target, **tags):
    """The same picture stream in a new file, as tagging programs leave it."""
    with av.open(str(source)) as old, av.open(str(target), "w") as new:
        new.metadata.update(tags)
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in old.demux(video=0):
            if packet.size:
                packet.stream = stream
                new.mux(packet)
    return target


def contents(folder):
    """The bytes of every file, by path."""
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def holding(folder, text):
    """The files whose name or bytes hold the text, in any of its forms."""
    forms = [text.encode(), json.dumps(text)[1:-1].encode()]
    return sorted(
        n for n, data in contents(folder).items() if text in n or any(f in data for f in forms)
    )


def long_clip(path):
    """Two segments, which meet in Collins's second shot."""
    lengths = [("collins", 10), ("hopper", 15), ("collins", 15), ("rocket", 24)]
    frames = [view(name, SMALL) for name, _ in lengths]
    held = [f for f, (_, seconds) in zip(frames, lengths, strict=True) for _ in range(5 * seconds)]
    return encode(path, held, 5, options={"preset": "ultrafast", "g": "10"})
