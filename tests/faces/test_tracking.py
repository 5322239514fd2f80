"""A track stays on its own face, for as long as that face is seen."""

import cv2
import numpy as np
import pytest
from skimage import data

from examples.make_demo import encode, view
from vidannot.faces.detection import Detection
from vidannot.faces.finder import FaceFinder
from vidannot.faces.runtimes import opencv
from vidannot.scan.analysers.faces import Faces
from vidannot.scan.decoding import scan_video
from vidannot.settings import ScanSettings


def scene(seconds, *visits):
    """One shot. A visit is a name, a left edge, and the times at which it comes and goes."""
    frames = [cv2.resize(data.coffee(), (480, 270)) for _ in range(25 * seconds)]
    for name, left, start, end in visits:
        for frame in frames[round(25 * start) : round(25 * end)]:
            frame[60:150, left : left + 90] = view(name, (90, 90), zoom=1.6)
    return frames


def tracks_of(frames, folder, models, rate=1):
    path = encode(folder / "a.mp4", frames, options={"preset": "ultrafast"})
    found = scan_video(path, [Faces(ScanSettings(sample_rate=rate), models)], rate)
    return found["faces"].record.tracks


def test_a_closer_look_never_takes_the_neighbour(models):
    finder = FaceFinder("yunet", models, opencv)
    pixels = view("collins")
    [face] = finder.in_frame(pixels)
    beside = face.moved(1, 0.9 * face.size)
    assert finder.again(pixels, beside, []).centre == pytest.approx(face.centre, abs=15)
    assert finder.again(pixels, beside, [face]) is None


def test_a_closer_look_takes_the_nearest_face(models):
    finder = FaceFinder("yunet", models, opencv)
    boxes = [Detection(np.array([left, 40, 40, 40], "f"), 1) for left in (8, 44)]
    finder._detector = lambda pixels: boxes
    assert finder.again(view("rocket"), boxes[1].moved(1, -4), []).box[0] == 44


@pytest.mark.parametrize("rate", [1, 2, 5])
@pytest.mark.parametrize("visit", [(1.4, 3.6), (0.7, 4.3), (0, 2.6), (2.3, 5)])
def test_a_tracks_ends_are_true(tmp_path, models, visit, rate):
    [track] = tracks_of(scene(5, ("collins", 40, *visit)), tmp_path, models, rate)
    assert (track.start, track.end) == pytest.approx(visit, abs=0.25)


@pytest.mark.parametrize("rate", [1, 2, 5])
def test_a_face_that_is_hidden_for_a_moment_keeps_its_track(tmp_path, models, rate):
    frames = scene(4, ("collins", 40, 0, 1.2), ("collins", 40, 1.9, 4))
    assert [(t.start, t.end) for t in tracks_of(frames, tmp_path, models, rate)] == [(0, 4)]
