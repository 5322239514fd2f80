"""Subtitles are read back with FFmpeg's parser."""

import av

from tests.publish.exports import samples
from tests.publish.exports.samples import ADA, UNNAMED, collection, export, video


def cues(root, film):
    [path] = export(collection(root, film), ["vtt"])
    with av.open(path) as file:
        assert file.format.name == "webvtt"
        return [
            (packet.pts, packet.pts + packet.duration, text.dialogue.decode())
            for packet in file.demux()
            if packet.size
            for text in packet.decode()
        ]


def test_a_cue_for_each_shot_with_someone_in_it(tmp_path):
    film = video([0, 50, 75, 100_000], [[ADA, UNNAMED], [], [ADA]], picture_start=0.834)
    assert cues(tmp_path, film) == [(834, 2834, "Ada · Person 3"), (3834, 4_000_834, "Ada")]


def test_names_stay_text(tmp_path):
    assert [text for *_, text in cues(tmp_path, samples.awkward_video())] == samples.ON_ONE_LINE


def test_a_video_of_nobody_is_still_valid(tmp_path):
    assert cues(tmp_path, video([0, 50], [[]])) == []


def test_no_cue_ends_before_it_starts(tmp_path):
    film = video([0, 9, 10], [[ADA], [ADA]], times=[0, 2, 1.99], variable_rate=True)
    assert cues(tmp_path, film) == [(0, 2000, "Ada"), (2000, 2001, "Ada")]
