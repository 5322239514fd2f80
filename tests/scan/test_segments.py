"""A video that is read in segments gives the shots of one that is read in one pass."""

from itertools import pairwise

import numpy as np
import pytest

from examples.make_demo import dissolve, encode
from tests.clips import frames_of
from vidannot.media import segments
from vidannot.media.fingerprints import fingerprint
from vidannot.media.segments import WHOLE, Segment, choose_entries, segments_of
from vidannot.scan.analyser import Part
from vidannot.scan.analysers.shots import Shots, joined_shots, meet
from vidannot.scan.decoding import scan_video
from vidannot.settings import ScanSettings


@pytest.fixture(scope="module")
def film():
    """Cuts at 4 and 13.4 s, and a dissolve from 7 to 8 s."""
    a, b, c, d = (
        frames_of(name, seconds=seconds, size=(176, 96))
        for name, seconds in [("rocket", 4), ("collins", 4), ("hopper", 6.4), ("rocket", 2.6)]
    )
    return a + dissolve(b, c, 25) + d


def read(path, segment=WHOLE):
    return scan_video(path, [Shots(ScanSettings(), None)], segment=segment)["shots"].record


def joined(records):
    assert meet(records)
    return Shots.join(list(map(Part, records, joined_shots(records)[1]))).record


def entries_of(path, monkeypatch):
    for name, seconds in {"SHORTEST": 1, "USUAL": 4}.items():
        monkeypatch.setattr(segments, name, seconds)
    return fingerprint(path, is_photo=False).entries


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", {"preset": "veryfast", "x264-params": "open-gop=1"}),
        ("a.mkv", "ffv1", {}),
        ("a.ts", "libx264", {"preset": "veryfast"}),
        ("a.mpg", "mpeg2video", {"bf": "2"}),
        ("a.mxf", "mpeg2video", {"bf": "2"}),
        ("a.avi", "mpeg4", {}),
        ("a.flv", "flv", {}),
        ("a.wmv", "wmv2", {}),
    ],
)
def test_each_container_can_be_entered(film, tmp_path, monkeypatch, name, codec, options):
    path = encode(tmp_path / name, film, codec=codec, options={"g": "12"} | options)
    parts = segments_of(entries_of(path, monkeypatch), 0, None)
    whole, found = read(path), joined([read(path, segment) for segment in parts])
    assert (len(parts), found.video, found.damage) == (4, whole.video, [])
    assert [shot.start_frame for shot in found.shots] == [0, 100, pytest.approx(187, abs=3), 335]
    assert (found.shots[1].start, found.shots[-1]) == (whole.shots[1].start, whole.shots[-1])


def test_a_joint_anywhere_in_a_transition_leaves_one_boundary(film, tmp_path):
    path = encode(tmp_path / "a.mkv", film[:280], codec="ffv1", options={"g": "1"})
    for joint in (99, 100, 101, 175, 183, 187, 188, 192, 200):
        entry = (joint - 63) / 25
        shots = joined([read(path, Segment(None, entry)), read(path, Segment(entry))]).shots
        assert [shot.start_frame for shot in shots] == [0, 100, pytest.approx(187, abs=3)]
        assert [shot.transition.kind for shot in shots[1:]] == ["cut", "dissolve"]
        assert all((a.end, a.end_frame) == (b.start, b.start_frame) for a, b in pairwise(shots))


def test_what_cannot_be_entered_has_one_segment(film, tmp_path, monkeypatch):
    reordered = encode(tmp_path / "a.avi", film, codec="mpeg4", options={"bf": "2"})
    tape = encode(tmp_path / "a.ts", film, codec="mpeg2video")
    tape.write_bytes(tape.read_bytes() * 2)
    assert entries_of(reordered, monkeypatch) == entries_of(tape, monkeypatch) == []


def test_damage_is_noted_once_by_the_segment_that_meets_it(film, tmp_path, monkeypatch):
    path = encode(tmp_path / "a.ts", film, codec="mpeg2video", options={"g": "12"})
    data = np.fromfile(path, np.uint8).reshape(-1, 188)
    lost = len(data) * 7 // 10
    np.delete(data, np.s_[lost : lost + 60], axis=0).tofile(path)
    parts = segments_of(entries_of(path, monkeypatch), 0, None)
    whole, found = read(path), joined([read(path, segment) for segment in parts])
    assert (len(parts), len(found.damage)) == (4, 1)
    assert (found.damage, found.shots[-1].end) == (whole.damage, whole.shots[-1].end)


@pytest.mark.parametrize("seed", range(20))
def test_segments_tile_any_range_and_none_is_tiny(seed):
    random = np.random.default_rng(seed)
    seconds = 10 ** random.uniform(1, 4.3)
    keyframes = np.arange(0, seconds, random.choice([0.5, 2, 10, 100])).round(6).tolist()
    entries = choose_entries(keyframes, seconds)
    start, end = sorted(random.uniform(0, seconds, 2))
    parts = segments_of(entries, start, end)
    edges = [start, *(each.start for each in parts[1:]), end]
    assert set(entries) <= set(keyframes)
    assert all(a.end == b.start for a, b in pairwise(parts))
    assert len(parts) == 1 or 15 < min(np.diff(edges)) <= max(np.diff(edges)) < 330
