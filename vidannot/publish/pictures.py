"""The pictures of the output folder: keyframes, faces and the crops of captions."""

from collections.abc import Iterator
from functools import partial

from vidannot.publish.collection import evidence_of, hidden_path, keyframe_path, thumbnail_path
from vidannot.publish.manifest import Output
from vidannot.publish.snapshot import Snapshot


def picture_files(snapshot: Snapshot) -> Iterator[Output]:
    """Each is named after its analysis, so only forgetting and the user's amendments change it."""
    seen = snapshot.seen
    bases = {key: (scan.erasures, scan.amendments) for key, scan in seen.scans.items()}
    for clue in (clue for each in snapshot.suggestions.values() for clue in each.clues):
        load = partial(seen.caption, clue.scan, clue.caption.picture)
        yield Output(evidence_of(snapshot, clue).picture, load, bases[clue.scan])
    for item in snapshot.inputs:
        for file in item.files:
            for number in range(len(seen.scans[file.scan].keyframe_times)):
                load = partial(seen.keyframe, file.scan, number)
                yield Output(keyframe_path(item, file, number), load, bases[file.scan])
            for track in seen.tracks_of(file.scan):
                is_hidden = track in snapshot.hidden
                path = hidden_path(track) if is_hidden else thumbnail_path(item, track)
                yield Output(path, partial(seen.thumbnail, track), bases[file.scan])
