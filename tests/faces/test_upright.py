"""Pictures that lie sideways or upside down, with no tag to say so."""

import cv2
import numpy as np
import pytest

from examples.make_demo import view
from tests.clips import frames_of
from tests.faces.test_tracking import tracks_of
from vidannot.faces import upright
from vidannot.faces.framing import turned_box
from vidannot.scan.analysers.faces import Faces
from vidannot.scan.analysers.shots import Shots
from vidannot.scan.decoding import scan_photo
from vidannot.scan.erasure import erase
from vidannot.settings import ScanSettings


def lying(pixels, turns):
    return np.rot90(pixels, -turns).copy()


def cut_out(pixels, box):
    x, y, width, height = np.multiply(box, pixels.shape[1::-1] * 2).round().astype(int)
    return pixels[y : y + height, x : x + width]


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("detector", ["yunet", "cascades"])
def test_a_photo_gives_the_same_faces_any_way_up(tmp_path, models, turns, detector):
    both = np.hstack([view(name, (320, 360)) for name in ("collins", "hopper")])
    found = []
    for pixels in (both, lying(both, turns)):
        cv2.imwrite(str(tmp_path / "a.png"), pixels)
        analyser = Faces(ScanSettings(detector=detector), models)
        found.append(scan_photo(tmp_path / "a.png", [analyser])["faces"])
    straight, turned = found
    assert turned.pictures == straight.pictures
    assert [track.turns for track in turned.record.tracks] == [turns] * 2
    for one, other in zip(straight.record.tracks, turned.record.tracks, strict=True):
        face = lying(cut_out(both, one.boxes[0].box), turns)
        shown = cut_out(lying(both, turns), other.boxes[0].box)
        assert shown.shape == face.shape
        assert shown.mean() == pytest.approx(face.mean(), abs=2)


@pytest.mark.parametrize("turns", range(4))
def test_a_video_gives_the_same_tracks_any_way_up(tmp_path, models, turns):
    frames = [lying(frame, turns) for frame in frames_of("collins", "rocket", "hopper", seconds=2)]
    found = [(t.start, t.end, t.turns) for t in tracks_of(frames, tmp_path, models)]
    assert found == [(0, 2, turns), (4, 6, turns)]


def test_the_way_up_may_change_within_a_video(tmp_path, models):
    frames = frames_of("collins", "hopper", seconds=2, size=(240, 240))
    frames[:50] = [lying(frame, 1) for frame in frames[:50]]
    found = [(t.start, t.end, t.turns) for t in tracks_of(frames, tmp_path, models)]
    assert found == [(0, 2, 1), (2, 4, 0)]


@pytest.mark.parametrize(("name", "probes"), [("collins", 0), ("rocket", 2)])
def test_upright_video_is_seldom_searched_another_way(tmp_path, models, monkeypatch, name, probes):
    calls = []
    monkeypatch.setattr(upright, "best_turns", lambda *given: calls.append(given) or 0)
    tracks_of(frames_of(name, seconds=5), tmp_path, models)
    assert len(calls) == probes


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_an_erased_neighbour_is_masked_in_an_upright_thumbnail(tmp_path, models, turns):
    masks = []
    for way in (0, turns):
        cv2.imwrite(str(tmp_path / "a.png"), lying(view("collins"), way))
        analysers = [kind(ScanSettings(), models) for kind in (Shots, Faces)]
        found = scan_photo(tmp_path / "a.png", analysers)
        [track] = found["faces"].record.tracks
        x, y, width, height = turned_box(track.boxes[0].box, way)
        beside = track.boxes[0].replace(box=turned_box((x + width, y, width, height), -way))
        [jpeg] = erase(found, [track.replace(boxes=[beside])])["faces"].pictures
        masks.append(abs(cv2.imdecode(np.frombuffer(jpeg, "B"), 0).astype(int) - 128) < 3)
    assert all(mask[30:100, -12:].all() for mask in masks)
