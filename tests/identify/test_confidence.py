"""How sure each face's person is, from the measure to the published files."""

import csv
import json

import cv2
import numpy as np
import pytest

import vidannot
from examples.make_demo import encode
from tests.clips import frames_of
from tests.identify.test_crowd import groups
from vidannot.identify.clustering import Clusterer
from vidannot.identify.confidence import confidences
from vidannot.kernels.expression import KernelSpec
from vidannot.people.edits import Move
from vidannot.publish.report.text import certainty

CLUSTERER = Clusterer(KernelSpec.model_validate({"linear": "embedding"}), 1, 0)


def judged(*degrees):
    """Faces on a circle, where the threshold is 60 degrees."""
    faces = groups([np.array([np.cos(angle), np.sin(angle)]) for angle in np.radians(degrees)])
    found = confidences(faces, CLUSTERER.cluster(faces), CLUSTERER)
    return [found[face.tracks[0]] for face in faces]


def test_a_close_match_is_sure_and_one_at_the_threshold_is_even():
    assert judged(0, 30) == pytest.approx([1, 1], abs=0.001)
    assert judged(0, 59.9) == pytest.approx([0.5, 0.5], abs=0.02)


def test_a_face_between_two_people_is_even():
    assert judged(0, 0, 45, 90.1, 90.1) == pytest.approx([1, 1, 0.5, 1, 1], abs=0.02)


def test_someone_seen_once_is_doubted_only_if_another_is_near():
    assert judged(0) == [1]
    assert judged(0, 61, 200) == pytest.approx([0.95, 0.95, 1], abs=0.01)


def test_only_the_users_word_is_certain_in_every_result(out):
    def faces(found):
        shown = [face for photo in found.albums[0].photos for face in photo.faces]
        return {face.id: face.confidence for face in [*found.videos[0].tracks, *shown]}

    before = faces(found := vidannot.load(out))
    assert all(0.9 < value < 1 for value in before.values())
    moved = next(track.id for track in found.videos[0].tracks if track.person == "p1")
    after = faces(found := vidannot.correct(out, Move(faces=[moved], to="p2")))
    assert after[moved] == 1
    assert sum(value == 1 for value in after.values()) == 3  # And the two people's thumbnails.
    rows = [
        row
        for name in ("appearances", "photo_faces")
        for row in csv.DictReader((out / f"exports/{name}.csv").read_text("utf-8").splitlines())
    ]
    assert {row["face"]: float(row["confidence"]) for row in rows} == after
    written = json.loads((out / found.videos[0].directory / "annotations.json").read_text("utf-8"))
    assert all(track["confidence"] == after[track["id"]] for track in written["tracks"])
    assert (out / "report/people/p2.html").read_text("utf-8").count("Confirmed") == 2


def test_an_unknown_face_has_none(tmp_path, hybrid):
    blurred = [cv2.GaussianBlur(frame, (0, 0), 5) for frame in frames_of("hopper")]
    video = encode(tmp_path / "a.mp4", frames_of("collins") + blurred)
    tracks = vidannot.annotate(video, tmp_path / "out", jobs=1).videos[0].tracks
    assert [(track.person, track.confidence) for track in tracks] == [("p1", 0.999), (None, None)]


def test_the_report_rounds_down():
    assert list(map(certainty, [0.29, 0.999, 1])) == ["29% sure", "99% sure", "Confirmed"]
