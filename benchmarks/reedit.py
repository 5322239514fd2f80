"""Re-edit labelled clips into test videos whose boundaries and people are known.

    python benchmarks/reedit.py CLIPS OUT [EDIT...]

CLIPS holds videos, each with a NAME.labels.json. Every edit gets a folder OUT/EDIT of the same
form, in which a clip's labelled shots are altered and joined anew.
"""

import argparse
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, groupby, takewhile
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

# Frames are uint8 arrays (count, 3, height, width) of limited-range Y, U and V.
BLACK, WHITE = (np.array([y, 128, 128], np.uint8).reshape(3, 1, 1) for y in (16, 235))
SECONDS_READ = 70
MOVES = [(1, 1), (1, 1), (0, 1), (1, 0)]


def mix(a, b, share):
    return (a + np.float32(share) * (b.astype(np.float32) - a) + 0.5).astype(np.uint8)


def ramp(count):
    return np.linspace(0, 1, count + 2)[1:-1].reshape(-1, 1, 1, 1)


def moment(shot, count, rng):
    """A random slice of `count` frames well inside the shot; empty if the shot is too short."""
    if len(shot) < count + 16:
        return slice(0, 0)
    start = rng.integers(8, len(shot) - count - 7)
    return slice(start, start + count)


# Joins: the overlapping ends of two shots in, the frames of the transition out.


def dissolve(old, new, rng):
    return mix(old, new, ramp(len(old)))


def optical_dissolve(old, new, rng):
    """A double exposure, as on film: light adds up, and the shutter eases in and out."""
    shares = (1 - np.cos(np.pi * ramp(len(old)))) / 2
    frames = mix(old, new, shares)
    frames[:, :1] = ((1 - shares) * old[:, :1] ** 2.2 + shares * new[:, :1] ** 2.2) ** (1 / 2.2)
    return frames


def wipe(old, new, rng):
    y, x = np.meshgrid(*(np.linspace(0, 1, n) for n in old.shape[2:]), indexing="ij")
    orders = [x, 1 - x, y, (x + y) / 2, np.hypot(x - 0.5, y - 0.5) * 2**0.5]
    return np.where(orders[rng.integers(len(orders))] < ramp(len(old)), new, old)


def push(old, new, rng):
    """From any side, the new picture pushes the old out, slides over it, or is uncovered."""
    axis, way, (old_moves, new_moves) = rng.choice([1, 2]), rng.choice([-1, 1]), rng.choice(MOVES)
    size = old.shape[axis + 1]
    offsets = (size * (1 - np.cos(np.pi * ramp(len(old)).ravel())) / 2).round().astype(int)
    order = np.arange(size)[::way].reshape((-1, 1) if axis == 1 else -1)
    frames = old.copy()
    for frame, coming, offset in zip(frames, new, offsets, strict=True):
        going = np.roll(frame, way * offset * old_moves, axis)
        frame[:] = np.where(order < offset, np.roll(coming, way * offset * new_moves, axis), going)
    return frames


def zoom(old, new, rng):
    """Rush into the old picture, and out of the new."""
    height, width = old.shape[2:]
    frames, shares = old.copy(), ramp(len(old)).ravel()
    for frame, coming, share in zip(frames, new, shares, strict=True):
        scale = 1 + 12 * min(share, 1 - share) ** 2
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 0, scale)
        mixed = mix(frame, coming, np.clip(3 * share - 1, 0, 1))
        frame[:] = [cv2.warpAffine(plane, matrix, (width, height)) for plane in mixed]
    return frames


def fade(old, new, rng):
    colour = WHITE if rng.random() < 0.25 else BLACK
    hold = np.broadcast_to(colour, (rng.integers(1, 15), *old.shape[1:]))
    shares = ramp(len(old))
    return np.concatenate([mix(old, colour, shares), hold, mix(new, colour, 1 - shares)])


# Alterations of one shot. None of them makes a boundary.


def flashes(shot, rate, rng):
    for _ in range(2):
        lit = moment(shot, rng.integers(1, 4), rng)
        shot[lit, 0] = np.minimum(shot[lit, 0] * rng.uniform(1.2, 3) + rng.uniform(20, 120), 235)
    return shot


def flicker(shot, rate, rng, depth=0.25):
    for frame in shot:
        grain = rng.normal(0, 6, frame[0].shape)
        frame[0] = np.clip(frame[0] * rng.uniform(1 - depth, 1 + depth) + grain, 16, 235)
    return monochrome(shot, rate, rng)


def pan(shot, rate, rng):
    """Swing by about a picture's width and stay there, over a mirrored world, with motion blur."""
    swing, width = moment(shot, round(rate * rng.uniform(0.4, 0.8)), rng), shot.shape[3]
    if swing.stop:
        eased = (1 - np.cos(np.linspace(0, np.pi, swing.stop - swing.start + 1))) / 2
        offsets = np.pad(width * rng.uniform(0.5, 2) * eased, (0, len(shot)), mode="edge")
        for frame, left, step in zip(shot[swing.start :], offsets, np.diff(offsets), strict=False):
            view = np.dstack([frame, frame[..., ::-1], frame])[..., round(left) :][..., :width]
            frame[:] = [cv2.blur(plane, (1 + int(step / 2), 1)) for plane in view]
    return shot


def passer_by(shot, rate, rng):
    """Walk a dark, mottled figure across the lens."""
    passing = shot[moment(shot, round(rate * rng.uniform(0.4, 1)), rng)]
    height, width = shot.shape[2:]
    coat = cv2.resize(rng.integers(25, 70, (6, 6), np.uint8), (width, height))
    y, x = np.mgrid[:height, :width]
    reach = width * rng.uniform(0.25, 0.55)
    centres = np.linspace(-reach, width + reach, len(passing))
    for frame, centre in zip(passing, centres, strict=True):
        hidden = np.hypot((x - centre) / reach, y / height - 0.6) < 1
        frame[0, hidden], frame[1:, hidden] = np.roll(coat, round(centre), axis=1)[hidden], 128
    return shot


def caption(shot, rate, rng):
    height, width = shot.shape[2:]
    banner = np.full((height // 5, width), rng.choice([30, 110]), np.uint8)
    cv2.putText(banner, "Breaking news", (width // 20, height // 7), 0, height / 220, 235, 2)
    shot[moment(shot, len(shot) // 2, rng), 0, height * 3 // 4 :][:, : len(banner)] = banner
    return shot


def shoulder_graphic(shot, rate, rng):
    """Show a still in an upper corner for a while, as beside a newsreader."""
    height, width = shot.shape[2:]
    corner = shot[
        moment(shot, len(shot) // 2, rng), :, height // 10 : height // 2, -width * 2 // 5 :
    ]
    corner[:] = [cv2.resize(plane[::-1], corner.shape[:1:-1]) for plane in shot[0]]
    return shot


def lose_frames(shot, rate, rng):
    for _ in range(2):
        shot = np.delete(shot, moment(shot, rng.integers(1, 3), rng), axis=0)
    return shot


def shorten(shot, rate, rng):
    return shot[: rng.integers(3, 10)] if rng.random() < 0.6 else shot


def repeat(shot, rate, rng):
    return shot[np.arange(len(shot)) // 3 * 3]


def inset(shot, surround):
    """Shrink the picture to 60% inside a fixed surround."""
    framed = np.broadcast_to(surround, shot.shape).copy()
    top, left = (size // 5 for size in shot.shape[2:])
    for frame, window in zip(shot, framed[..., top:-top, left:-left], strict=True):
        window[:] = [cv2.resize(p, window.shape[:0:-1], None, 0, 0, cv2.INTER_AREA) for p in frame]
    return framed


def bars(shot, rate, rng):
    return inset(shot, BLACK)


def studio_graphic(shot, rate, rng):
    pattern = np.random.default_rng(0).integers(40, 220, (3, 9, 16), np.uint8)
    return inset(shot, np.array([cv2.resize(plane, shot.shape[:1:-1]) for plane in pattern]))


def noise_band(shot, rate, rng):
    """Roll a band of tape noise down the picture."""
    height = shot.shape[2]
    for index, frame in enumerate(shot):
        band = frame[0, int(index / rate * 0.45 * height) % height :][: height // 7]
        band[:] = cv2.resize(rng.integers(16, 235, (20, 80), np.uint8), band.shape[::-1])
    return shot


def monochrome(shot, rate, rng):
    shot[:, 1:] = 128
    return shot


def darken(shot, rate, rng):
    return np.stack([mix(frame, BLACK, 0.7) for frame in shot])


@dataclass(frozen=True)
class Edit:
    alter: Callable = lambda shot, rate, rng: shot
    join: Callable = dissolve
    overlap: tuple[float, float] = (0, 0)
    """The range of seconds by which shots overlap. With none, they are cut together."""
    width: int = 640
    crf: int = 23


EDITS = {
    "dissolves": Edit(overlap=(0.2, 1.5)),
    "old_dissolves": Edit(partial(flicker, depth=0.05), optical_dissolve, (0.5, 2)),
    "wipes": Edit(join=wipe, overlap=(0.3, 1.2)),
    "pushes": Edit(join=push, overlap=(0.25, 1)),
    "zooms": Edit(join=zoom, overlap=(0.3, 0.8)),
    "fades": Edit(join=fade, overlap=(0.2, 1)),
    "blended_cuts": Edit(overlap=(0.04, 0.04)),
    "short_shots": Edit(shorten),
    "flashes": Edit(flashes),
    "flicker": Edit(flicker),
    "repeated_frames": Edit(repeat),
    "fast_pans": Edit(pan),
    "passers_by": Edit(passer_by),
    "captions": Edit(caption),
    "shoulder_graphics": Edit(shoulder_graphic),
    "lost_frames": Edit(lose_frames),
    "black_bars": Edit(bars),
    "studio_graphic": Edit(studio_graphic),
    "noise_band": Edit(noise_band),
    "black_and_white": Edit(monochrome),
    "dark": Edit(darken),
    "rescaled": Edit(width=256),
    "compressed": Edit(crf=42),
}


def assemble(shots: Iterable, edit: Edit, rate: float, rng, labels: dict) -> Iterator:
    """Yield the frames of (label, frames) shots edited together, and fill in `labels`."""
    labels.update(frame_seconds=1 / rate, boundaries=[], unsure=[], shots=[])
    held, count = None, 0
    for label, whole in shots:
        shot = edit.alter(whole, rate, rng)
        if len(shot) < len(whole):  # Its people may have been in the part that was dropped.
            label = label | {"people": [], "maybe": label["people"] + label["maybe"]}
        if held is not None:
            overlap = round(rate * rng.uniform(*edit.overlap))
            overlap = min(overlap, len(held) // 2, len(shot) // 3)
            kept = len(held) - overlap
            joint = edit.join(held[kept:], shot[:overlap], rng)
            yield from chain(held[:kept], joint)
            start, count = count + kept, count + kept + len(joint)
            labels["shots"][-1]["end"] = start / rate
            labels["boundaries"].append([start / rate, count / rate])
            shot = shot[overlap:]
        held = shot
        labels["shots"].append(label | {"start": count / rate, "end": (count + len(held)) / rate})
    yield from held


def read_shots(path: Path, labels: dict, width: int) -> Iterator:
    """Yield (label, frames) for the labelled shots that surely hold no boundary."""
    sure = [
        shot
        for shot in labels["shots"]
        if shot["end"] <= SECONDS_READ
        and not any(a < shot["end"] and shot["start"] < b for a, b in labels["unsure"])
    ]
    with av.open(path) as container:
        stream = container.streams.video[0]
        aspect = stream.width * (stream.sample_aspect_ratio or 1) / stream.height
        width = min(width, stream.width) // 2 * 2
        height = round(width / aspect / 2) * 2
        scale = partial(VideoReformatter().reformat, width=width, height=height, format="yuv444p")
        origin = (container.start_time or 0) / av.time_base

        def label_of(frame):
            time = frame.time - origin + 0.005  # Labels are rounded.
            return next((s for s in sure if s["start"] <= time < s["end"]), None)

        early = takewhile(lambda f: f.time - origin < SECONDS_READ, container.decode(stream))
        for label, frames in groupby(early, label_of):
            if label:
                shot = np.stack([scale(frame).to_ndarray() for frame in frames])
                if len(shot) > 4:
                    yield label, shot[1:-1]  # An end frame may be blended with the next shot.


def write_video(path: Path, frames: Iterator, rate: Fraction, crf: int) -> None:
    first = next(frames)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate, {"crf": str(crf), "preset": "ultrafast"})
        stream.codec_context.height, stream.codec_context.width = first.shape[1:]
        for planes in chain([first], frames):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv444p")))
        container.mux(stream.encode())


def labelled_videos(folder: Path) -> Iterator[tuple[Path, dict]]:
    for path in sorted(folder.iterdir()):
        if (label_file := path.with_suffix(".labels.json")).exists():
            yield path, json.loads(label_file.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("edits", nargs="*", help=f"default: all of {', '.join(EDITS)}")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.edits or EDITS:
        edit, folder = EDITS[name], arguments.out / name
        rng = np.random.default_rng(arguments.seed)
        folder.mkdir(parents=True, exist_ok=True)
        for path, known in labelled_videos(arguments.clips):
            if known["shots"]:
                rate, labels = Fraction(1 / known["frame_seconds"]).limit_denominator(100), {}
                shots = read_shots(path, known, edit.width)
                frames = assemble(shots, edit, float(rate), rng, labels)
                write_video(folder / f"{path.stem}.mp4", frames, rate, edit.crf)
                (folder / f"{path.stem}.labels.json").write_text(json.dumps(labels))
        print(folder)


if __name__ == "__main__":
    main()
