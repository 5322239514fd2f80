"""Whole-process times of commands on one shot with many tracks, against a tenth as many.

python -m benchmarks.growth
"""

import statistics
import tempfile
from pathlib import Path

import vidannot
from benchmarks.speed import VIDANNOT, measure
from vidannot.media.fingerprints import Fingerprint
from vidannot.pipeline.identifying import CLUSTERS, VIDEO_PEOPLE, identify
from vidannot.scan.analyser import Analysis
from vidannot.scan.analysers.faces import Tracks
from vidannot.scan.analysers.keyframes import KeyframeTimes
from vidannot.scan.analysers.looks import ShotLooks
from vidannot.store.analyses import save_analyses
from vidannot.store.database import open_store

DEMO = Path(__file__).parent.parent / "examples/demo.mp4"


def make_folder(out, count):
    """The demo's scan, remade as one shot in which its two people come and go."""
    vidannot.annotate(DEMO, out)
    with open_store(out) as store:
        snapshot = identify(store)
        [file], seen = snapshot.inputs[0].files, snapshot.seen
        scan, length = seen.scans[file.scan], count + 1
        pair = [key for key in seen.tracks_of(file.scan) if seen.track(key).shot == 3]
        tracks, thumbnails, faces = [], [], []
        for number in range(count):
            track = seen.track(key := pair[number % 2])
            boxes = [track.boxes[0].replace(time=number + 0.5)]
            tracks.append(
                track.replace(shot=0, start=number, end=number + 1.5, boxes=boxes, best=0)
            )
            thumbnails.append(seen.thumbnail(key))
            faces.append([seen.faces(key)[0].pack()])
        video, shot = scan.structure.video.replace(duration=length), scan.structure.shots[0]
        analyses = {
            "shots": Analysis(
                scan.structure.replace(video=video, shots=[shot.replace(end=length)])
            ),
            "faces": Analysis(Tracks(tracks=tracks), thumbnails, faces),
            "keyframes": Analysis(KeyframeTimes(times=[0])),
            "looks": Analysis(ShotLooks()),
        }
        keys = {name: file.analyses[name] for name in analyses}
        save_analyses(store, Fingerprint(content=file.fingerprint), keys, analyses)
        for table in (CLUSTERS, VIDEO_PEOPLE):
            store.replace(table, {})
    return vidannot.annotate(DEMO, out)


def times(count):
    with tempfile.TemporaryDirectory() as out:
        faces = [
            track.id for track in make_folder(out, count).videos[0].tracks if track.person == "p1"
        ]
        commands = {
            "people name": lambda n: ["name", "p1", f"Name {n}"],
            "people, after that": lambda _: [],
            "people move": lambda n: ["move", faces[n], "--to", "p2"],
            "people name, after that": lambda n: ["name", "p1", f"Other {n}"],
        }
        return {
            what: statistics.median(
                measure([*VIDANNOT, "people", out, *words(n)])[0] for n in range(3)
            )
            for what, words in commands.items()
        }


if __name__ == "__main__":
    few, many = times(300), times(3000)
    print("| Command | 300 tracks, s | 3,000 tracks, s | Ratio |\n|---|---|---|---|")
    for what in few:
        print(f"| {what} | {few[what]:.2f} | {many[what]:.2f} | {many[what] / few[what]:.1f}x |")
