"""Shot fields on footage with known answers: camera moves over stills, and test signals.

    python -m benchmarks.looks PICTURES... [--seed 1]

Each shot is a camera move over one of the pictures, as H.264 with sensor noise. In two of three, a
figure made of another picture walks or sways in front, and a caption or black bars may lie on top.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from examples.make_demo import encode
from vidannot.scan.analysers.looks import Looks
from vidannot.scan.decoding import scan_video
from vidannot.settings import ScanSettings

SIZE, RATE = (320, 180), 25
MOVES = {  # Of the camera: across, down, and zoom.
    "static": (0, 0, 0),
    "pan-left": (-1, 0, 0),
    "pan-right": (1, 0, 0),
    "tilt-up": (0, -0.6, 0),
    "tilt-down": (0, 0.6, 0),
    "zoom-in": (0, 0, 1.3),
    "zoom-out": (0, 0, -1.3),
    "moving": (0, 0, 0),
}
BARS = [
    (191, 191, 191),
    (0, 191, 191),
    (191, 191, 0),
    (0, 191, 0),
    (191, 0, 191),
    (0, 0, 191),
    (191, 0, 0),
]


def camera_move(name, scene, other, random):
    count, reach = random.integers(RATE, 3 * RATE), random.uniform(0.08, 0.4)
    scene, size = cv2.resize(scene, (640, 360), interpolation=cv2.INTER_AREA), np.array(SIZE)
    shake = (
        cv2.GaussianBlur(random.normal(size=(count, 2)), (1, 0), 0, sigmaY=3)
        * 12
        * (name == "moving")
    )
    figure, kind, extra = cv2.resize(other, SIZE), random.integers(3), random.integers(4)
    width, start = random.uniform(25, 55), random.uniform(100, 220)
    for n, progress in enumerate(np.linspace(-0.5, 0.5, count)):
        x, y, zoom = np.multiply(MOVES[name], reach * progress)
        corner = np.exp(zoom) * (size + size[0] * np.array([x, y]) + shake[n]) - size / 2
        frame = cv2.warpAffine(scene, np.c_[np.exp(zoom) * np.eye(2), -corner], SIZE)
        if kind:
            at = start + (120 * progress if kind == 1 else 8 * np.sin(n / 6))
            mask = cv2.ellipse(
                np.zeros(SIZE[::-1], np.uint8), ((at, 170), (2 * width, 200), 0), 1, -1
            )
            cv2.circle(mask, (int(at), 52), int(width / 2), 1, -1)
            frame = np.where(mask[..., None], np.roll(figure, int(at), axis=1), frame)
        if extra == 0:
            frame[:22] = frame[-22:] = 0
        elif extra == 1:
            frame[145:168, 15:200] = 110, 30, 20
            cv2.putText(frame, "A caption here", (20, 162), 0, 0.6, (255, 255, 255), 2)
        yield noisy(frame, random, 3)


def noisy(frame, random, level):
    return (
        (frame + level * random.standard_normal((*frame.shape[:2], 1), np.float32))
        .clip(0, 255)
        .astype(np.uint8)
    )


def signal(name, scene, random):
    frame, level = np.zeros((*SIZE[::-1], 3), np.uint8), random.choice([0, 3])
    if name == "blank":
        frame[:] = random.permutation([random.integers(60, 256), *random.integers(256, size=2)])
    elif name == "bars":
        frame[:135] = cv2.resize(np.uint8([BARS]), (SIZE[0], 135), interpolation=cv2.INTER_NEAREST)
        cv2.putText(frame, "REEL 2" * random.integers(2), (110, 60), 0, 0.8, (255, 255, 255), 2)
    elif name == "snow":
        frame[:], level = 120, random.uniform(30, 70)
    elif name == "still":
        frame, level = cv2.resize(scene, SIZE, interpolation=cv2.INTER_AREA), 0
    return [noisy(frame, random, level) for _ in range(2 * RATE)]


def look_of(frames, path):
    """That of the first shot, which is all of it unless a false boundary is found."""
    encode(path, list(frames), options={"preset": "veryfast", "crf": "26"})
    return scan_video(path, [Looks(ScanSettings(), None)])["looks"].record.looks[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random, results = np.random.default_rng(arguments.seed), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "shot.mp4")
        for number in range(120):
            scene, other = (cv2.imread(str(each)) for each in random.choice(arguments.pictures, 2))
            move, content = (
                [*MOVES][number % 8],
                ["black", "blank", "bars", "snow", "still"][number % 5],
            )
            look = look_of(camera_move(move, scene, other, random), path)
            results.update([("camera", move, look.camera), ("content", "picture", look.content)])
            if number < 50:
                results[
                    "content", content, look_of(signal(content, scene, random), path).content
                ] += 1
    for field in ("camera", "content"):
        own = {key[1:]: count for key, count in results.items() if key[0] == field}
        wrong = {key: count for key, count in own.items() if key[0] != key[1]}
        print(f"{field}: {sum(own.values()) - sum(wrong.values())} of {sum(own.values())}", wrong)
