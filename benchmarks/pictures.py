"""Picture search: how often the right shot is first, what is found that is not there, and speed.

    python -m benchmarks.pictures OUT ABSENT... [--shots 100000]

OUT is an output folder whose videos are in place. ABSENT are videos that it does not hold. Each
query is a random frame of a shot, outside its transitions, captioned and saved as a poor JPEG.
"""

import argparse
import time
from collections import Counter
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

import vidannot
from vidannot.kernels import MeanKernel, SpectralKernel
from vidannot.media.pixels import fit
from vidannot.media.video import Video
from vidannot.scan.analysers.views import Views
from vidannot.scan.locations import shot_at
from vidannot.search.pictures import KERNEL, Query
from vidannot.store import views
from vidannot.store.analyses import table_of
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import open_store

KERNELS = {
    "sum, with positions": KERNEL,
    "sum": MeanKernel(KERNEL.sigma),
    "spectral, with positions": SpectralKernel(
        KERNEL.sigma, position_sigma=KERNEL.position_sigma, beta=0.2
    ),
    "spectral": SpectralKernel(KERNEL.sigma, beta=0.2),
}


def whole(pixels, random):
    return pixels.copy()


def cropped(pixels, random):
    height, width = (random.uniform(0.6, 0.85) * np.array(pixels.shape[:2])).astype(int)
    top, left = (
        random.integers(a - b) for a, b in zip(pixels.shape, (height, width), strict=False)
    )
    return pixels[top : top + height, left : left + width].copy()


def in_a_graphic(pixels, random):
    canvas = cv2.resize(random.integers(0, 256, (9, 16, 3), np.uint8), (960, 540), interpolation=0)
    small = cv2.resize(
        pixels, None, None, *[random.uniform(0.8, 1) * 460 / max(pixels.shape)] * 2, cv2.INTER_AREA
    )
    top, left = (
        random.integers(a - b) for a, b in zip(canvas.shape, small.shape[:2], strict=False)
    )
    canvas[top : top + small.shape[0], left : left + small.shape[1]] = small
    return canvas


def spoilt(pixels):
    height, width = pixels.shape[:2]
    cv2.rectangle(pixels, (0, int(0.84 * height)), (width, int(0.94 * height)), (110, 30, 20), -1)
    cv2.putText(
        pixels,
        "FROM THE ARCHIVE, 1987",
        (width // 20, int(0.92 * height)),
        0,
        min(height / 500, width / 450),
        (255,) * 3,
        2,
    )
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], 1)


def frames_at(path, times):
    converter, times = VideoReformatter(), sorted(times)
    with Video(path) as video:
        for frame in video.frames():
            while times and frame.time >= times[0] - 1e-4:
                yield times.pop(0), fit(frame.picture(converter), 960)


def stills(collection, random):
    """The input, shot and pixels of one frame of each shot that is a picture."""
    for video in collection.videos:
        ends = [shot.transition.start for shot in video.shots[1:]] + [video.shots[-1].end]
        times = {
            random.uniform(start, end - 0.05): number
            for number, (shot, end) in enumerate(zip(video.shots, ends, strict=True))
            if shot.content in ("picture", "still")
            and (start := shot.transition.end if shot.transition else shot.start) < end - 0.05
        }
        for at, pixels in frames_at(collection.locations[video.id], times):
            yield video.id, times[at], pixels


def accuracy(folder, absent, kernels, seed):
    random, collection = np.random.default_rng(seed), vidannot.load(folder)
    shots = {video.id: video.shots for video in collection.videos}
    queries = list(stills(collection, random))
    strangers = [pixels for path in absent for _, pixels in frames_at(path, range(0, 60, 3))]
    with open_store(folder) as store:
        inputs = {item.files[0].analyses["views"]: item.id for item in Catalogue(store).inputs}
        times, index = store.rows(table_of(Views)), list(views.indexes(store, inputs))

        def search(pixels, kernel):
            for hit in Query(spoilt(pixels), kernel).hits(index, partial(views.view, store)):
                starts = [shot.start for shot in shots[inputs[hit.key]]]
                yield inputs[hit.key], shot_at(starts, times[hit.key].times[hit.view])

        print(f"{len(queries)} shots, {sum(len(each.times) for each in times.values())} views")
        print("| Kernel | Query | First | Among the matches | Nothing found | Absent, yet found |")
        for name in kernels:
            for change in (whole, cropped, in_a_graphic):
                random, count = np.random.default_rng(seed), Counter()
                for *truth, pixels in queries:
                    found = list(search(change(pixels, random), KERNELS[name]))
                    count.update(
                        first=found[:1] == [tuple(truth)],
                        among=tuple(truth) in found,
                        nothing=not found,
                    )
                false = sum(
                    any(search(change(pixels, random), KERNELS[name])) for pixels in strangers
                )
                shares = " | ".join(f"{n / len(queries):.2f}" for n in count.values())
                print(
                    f"| {name} | {change.__name__} | {shares} | {false} of {len(strangers)} |",
                    flush=True,
                )


def speed(folder, shots):
    """The index is filled up with the folder's own words, each bit flipped with a chance of 1/4."""
    random, collection = np.random.default_rng(0), vidannot.load(folder)
    queries = [spoilt(pixels.copy()) for *_, pixels in stills(collection, random)][::10]
    with open_store(folder) as store:
        keys = [item.files[0].analyses["views"] for item in Catalogue(store).inputs]
        index = list(views.indexes(store, keys))
        for key, words in index * (shots // sum(len(video.shots) for video in collection.videos)):
            flips = np.bitwise_and(*random.integers(2**24, size=(2, len(words) // 4), dtype="<u4"))
            index.append((f"{key} copy", (np.frombuffer(words, "<u4") ^ flips).tobytes()))

        def view(key, number):
            return views.view(store, key.split()[0], number)[:: -1 if " " in key else 1]

        seconds, found = [], Counter()
        for pixels in queries:
            started = time.perf_counter()
            large = Query(pixels).hits(index, view)[:1]
            seconds.append(time.perf_counter() - started)
            found[large == Query(pixels).hits(index[: len(keys)], view)[:1]] += 1
    print(f"{shots:,} shots: {np.median(seconds):.2f} s, at most {max(seconds):.2f} s")
    print(f"The same first match as in the folder alone: {found[True]} of {len(queries)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("absent", type=Path, nargs="*")
    parser.add_argument("--kernels", nargs="+", choices=KERNELS, default=KERNELS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shots", type=int)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.shots:
        speed(arguments.folder, arguments.shots)
    else:
        accuracy(arguments.folder, arguments.absent, arguments.kernels, arguments.seed)
