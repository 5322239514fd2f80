"""One long video: what a second core gives, what a kill costs, and how memory grows.

    python -m benchmarks.long_videos DATA

Each is the same two minutes of a music video, looped; for memory, at 5 frames a second.
See `benchmarks.speed` for DATA.
"""

import argparse
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.speed import FFMPEG, THIN, VIDANNOT, input_path, measure


def annotate(data, work, minutes, out, *more, name="music-360p.mp4"):
    path, source = work / f"{minutes}-minutes-{name}", input_path(name, data, work)
    if not path.exists():
        loop = ["-stream_loop", str(minutes // 2 - 1), "-i", source, "-c", "copy", path]
        subprocess.run([*FFMPEG, *loop], check=True)
    return [*VIDANNOT, "annotate", path, "-o", out, *more]


def cores(data, work, out):
    one, two = (measure(annotate(data, work, 30, out / n, "--jobs", n))[0] for n in "12")
    # Without its clusters, a second run repeats all but the scan.
    config = out / "again.yaml"
    config.write_text("identify: {video_threshold: 1.071}")
    for published in (out / "1/inputs").rglob("*.jpg"):
        published.unlink()
    serial = (
        measure(annotate(data, work, 30, out / "1", "--jobs", "1", "--config", config))[0] / one
    )
    print(f"30 minutes: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f}x")
    print(f"Outside the scan: {serial:.1%}; projected for 16 cores: {16 / (1 + 15 * serial):.1f}x")


def resume(data, work, out):
    whole = measure(annotate(data, work, 16, out / "whole"))[0]
    command = annotate(data, work, 16, out / "killed")
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, timeout=0.7 * whole)
    print(
        f"16 minutes: {whole:.1f} s; after a kill at 70%, {measure(command)[0] / whole:.2f} of it"
    )


def memory(data, work, out):
    short, long = (measure(annotate(data, work, n, out / str(n), name=THIN))[1] for n in (12, 240))
    print(f"Peak MB: {short:.0f} for 12 minutes, {long:.0f} for 4 hours: {long / short:.2f}x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cores, resume, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("outputs/benchmark"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](arguments.data, arguments.work, Path(scratch))
