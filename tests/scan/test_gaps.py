"""Nobody is on screen during a gap in the recording, but a slide is for as long as it is held."""

import pytest

from tests.clips import frames_of
from tests.media.test_video import write
from vidannot.scan.analysers.faces import Faces
from vidannot.scan.analysers.shots import Shots
from vidannot.scan.decoding import scan_video
from vidannot.settings import ScanSettings


def scan(path, span=(0, None)):
    settings = ScanSettings(detector="cascades")
    found = scan_video(path, [Shots(settings, None), Faces(settings, None)], span=span)
    seen = sum(track.end - track.start for track in found["faces"].record.tracks)
    return found["shots"].record, seen


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("second", ["collins", "hopper"])
@pytest.mark.parametrize("gap", [20, 3600])
def test_a_gap_is_nobodys_screen_time(tmp_path, name, second, gap):
    stamps = [n + 25 * gap * (n >= 100) for n in range(200)]
    path = write(tmp_path / name, frames_of("collins", second, seconds=4), stamps=stamps)
    structure, seen = scan(path)
    assert (structure.video.duration, seen) == pytest.approx((gap + 8, 8), abs=0.1)
    assert structure.damage == [f"There are no frames from 4.0 s to {gap + 4}.0 s."]
    assert scan(path, (0, 15))[1] == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize("moving", [1, 25])
def test_slides_count_for_as_long_as_they_are_held(tmp_path, moving):
    stamps = [750 * slide + n for slide in range(4) for n in range(moving)]
    path = write(tmp_path / "a.mkv", frames_of("collins")[:1] * len(stamps), stamps=stamps)
    structure, seen = scan(path)
    assert (seen, structure.damage) == (pytest.approx(structure.video.duration), [])
    assert seen > 90
