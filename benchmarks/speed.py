"""Whole-process times of vidannot, a baseline and bare decoding, in turn, from an empty folder.

    python -m benchmarks.speed DATA --baseline "uv run --no-project DATA/bench/peer.py"

DATA holds `clips/`, `odd/` and `photos/`. The baseline is called as `COMMAND INPUT -o OUT`.
Inputs are made once, with the `ffmpeg` program, and kept in --work.
"""

import argparse
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import psutil

VIDANNOT = [sys.executable, "-m", "vidannot"]
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
H264 = "-c:v libx264 -preset veryfast -crf 21 -bf 3 -refs 3"
MUSIC = ["clips/music_video_singer.mp4"]
DRAMA = [
    "clips/scifi_bridge.webm",
    "clips/sitcom_six.mp4",
    "clips/film_three_men.mp4",
    "clips/film_shot_reverse.mp4",
    "clips/tv_panel.ts",
    "clips/vfr_film.mp4",
]
OTHER = [
    "odd/rotated_selfie.mp4",
    "odd/crowd_1080p.mp4",
    "odd/megamind_animated.avi",
    "odd/bw_film_friday.mp4",
    "clips/tears_of_steel_battle.webm",
    "odd/theora_webcam.ogv",
]
THIN = "music-5fps.mp4"
VIDEOS = {  # name: clips, seconds, height, encoder options
    "music-360p.mp4": (MUSIC, 120, 360, H264),
    "music-720p.mp4": (MUSIC, 120, 720, H264),
    "drama-720p.mp4": (DRAMA, 120, 720, H264),
    "other-1080p.mp4": (OTHER, 120, 1080, H264),
    "drama-720p-hevc.mp4": (
        DRAMA,
        120,
        720,
        "-c:v libx265 -preset ultrafast -crf 22 -x265-params log-level=0",
    ),
    "other-720p-vp9.webm": (
        OTHER,
        120,
        720,
        "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 2M",
    ),
    THIN: (MUSIC, 120, 360, f"{H264} -r 5 -g 20"),
    "ten-seconds.mp4": (DRAMA[1:2], 10, 360, H264),
}


def make_video(data, path):
    clips, seconds, height, encoder = VIDEOS[path.name]
    scale = f"fps=25,scale={height * 16 // 9}:{height},setsar=1,format=yuv420p"
    graph = "".join(f"[{n}:v]{scale}[v{n}];" for n in range(len(clips)))
    graph += "".join(f"[v{n}]" for n in range(len(clips))) + f"concat=n={len(clips)}"
    inputs = [word for clip in clips for word in ("-i", data / clip)]
    options = ["-filter_complex", graph, "-an", "-t", str(seconds), *encoder.split()]
    subprocess.run([*FFMPEG, *inputs, *options, path], check=True, stderr=subprocess.DEVNULL)


def make_large_photos(data, folder):
    """200 different 12-megapixel JPEGs, with sensor-like noise so that their size is realistic."""
    folder.mkdir()
    random = np.random.default_rng(0)
    noise = random.integers(0, 9, (3000, 4000, 1), np.uint8).repeat(3, axis=2)
    portraits = sorted((data / "photos/album").glob("*.jpg"))
    for number in range(200):
        tiles = [cv2.imread(str(portraits[i])) for i in random.choice(len(portraits), 2)]
        canvas = cv2.copyMakeBorder(np.hstack(tiles), 100, 100, 50, 50, cv2.BORDER_REPLICATE)
        photo = cv2.add(cv2.resize(canvas, (4000, 3000)), noise)
        cv2.imwrite(str(folder / f"{number:03}.jpg"), photo, [cv2.IMWRITE_JPEG_QUALITY, 92])


def input_path(name, data, work):
    path = data / "photos/album" if name == "album" else work / name
    if not path.exists():
        partial = work / "partial" / name
        shutil.rmtree(partial.parent, ignore_errors=True)
        partial.parent.mkdir(parents=True)
        if name in VIDEOS:
            make_video(data, partial)
        else:
            make_large_photos(data, partial)
        partial.rename(path)
    return path


def measure(command):
    """Seconds, and the peak of resident megabytes summed over all of its processes."""
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    root = psutil.Process(process.pid)
    with ThreadPoolExecutor(1) as waiter:
        ended = waiter.submit(lambda: (process.wait(), time.perf_counter())[1])
        while not wait([ended], 0.25).done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in [root, *root.children(True)]))
    if process.returncode:
        raise SystemExit(f"failed: {shlex.join(map(str, command))}")
    return ended.result() - start, peak / 1e6


def compare(path, baseline, repeats, flags):
    times, peak = {"ours": [], "baseline": [], "decoding": []}, 0
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as out:
            seconds, megabytes = measure([*VIDANNOT, "annotate", path, "-o", f"{out}/ours", *flags])
            times["ours"].append(seconds)
            peak = max(peak, megabytes)
            if baseline:
                times["baseline"].append(measure([*baseline, path, "-o", f"{out}/peer"])[0])
            if path.is_file():
                times["decoding"].append(
                    measure([*FFMPEG, "-i", path, "-an", "-f", "null", "-"])[0]
                )
    ours, peer, bare = (statistics.median(each) if each else 0 for each in times.values())
    faster = f"{peer:.1f} | {peer / ours:.1f}x" if peer else " | "
    slower = f"{bare:.1f} | {ours / bare:.2f}x" if bare else " | "
    print(f"| {path.name} | {ours:.1f} | {faster} | {slower} | {peak:.0f} |", flush=True)


def main():
    everything = [*(name for name in VIDEOS if name != THIN), "album", "large-photos"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--baseline", type=shlex.split)
    parser.add_argument("--flags", type=shlex.split, default=[], help="for vidannot")
    parser.add_argument("--work", type=Path, default=Path("outputs/benchmark"))
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    parser.add_argument("--files", nargs="+", type=Path, help="Time these instead.")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    made = (input_path(name, arguments.data, arguments.work) for name in arguments.only)
    paths = arguments.files or list(made)
    print("| Input | vidannot, s | Baseline, s | Speed-up | Decoding, s | Cost over it | Peak MB |")
    print("|---" * 7 + "|")
    for path in paths:
        compare(path, arguments.baseline, arguments.repeats, arguments.flags)


if __name__ == "__main__":
    main()
