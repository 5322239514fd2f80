"""The pictures of the output folder: keyframes, faces and the crops of captions."""

from collections.abc import Iterator
from functools import partial

from vidannot.paths import STORE_FOLDER
from vidannot.people.suggestions import Clue
from vidannot.publish.manifest import Output
from vidannot.publish.snapshot import Snapshot
from vidannot.results import (
    Evidence,
)
from vidannot.scan.observations import TrackId
from vidannot.store.records import File, Input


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


def keyframe_path(item: Input, file: File, number: int) -> str:
    """Named after its analysis, so that no browser shows that of an earlier scan."""
    return f"inputs/{item.id}/keyframes/{number:04}-{file.analyses['keyframes'][:10]}.jpg"


def thumbnail_path(item: Input, track: TrackId) -> str:
    return f"inputs/{item.id}/faces/{track.id}.jpg"


def evidence_of(snapshot: Snapshot, clue: Clue) -> Evidence:
    item, file = snapshot.owners[clue.scan]
    return Evidence(
        input=item.id,
        time=None if item.is_album else clue.line.start,
        photo=file.path if item.is_album else None,
        text=clue.line.text,
        picture=f"inputs/{item.id}/captions/{file.analyses['text'][:10]}-{clue.caption.picture}.jpg",
    )


def hidden_path(track: TrackId) -> str:
    """For `review`, which can restore it. It lies outside what users publish."""
    return f"{STORE_FOLDER}/hidden/{track.id}.jpg"
