"""One person twice in a picture, and twins."""

import cv2
import pytest

import vidannot
from examples.make_demo import view
from tests.clips import clip, photos

pytestmark = pytest.mark.usefixtures("hybrid")


def strip(path, copies=2, width=320):
    cv2.imwrite(str(path), cv2.hconcat([view("collins", (width, 360))] * copies))


@pytest.mark.parametrize("copies", [2, 4])
def test_a_collage_splits_nobody_and_counts_once(tmp_path, copies):
    album = photos(tmp_path / "album", *["collins"] * 6)
    strip(album / "strip.jpg", copies)
    found = vidannot.annotate(album, tmp_path / "out", jobs=1)
    [person] = found.people
    assert (person.photos, person.appears_with) == (7, [])
    assert [face.person for face in found.albums[0].photos[-1].faces] == [person.id] * copies


def test_twins_who_are_often_together_stay_two(tmp_path):
    album = photos(tmp_path / "album", *["collins"] * 6)
    for number in range(3):
        strip(album / f"twins{number}.jpg", width=320 + 2 * number)
    first, second = vidannot.annotate(album, tmp_path / "out", jobs=1).people
    assert [(each.person, each.photos) for each in first.appears_with] == [(second.id, 3)]


def test_a_video_with_a_mirror_is_one_occasion_and_its_time_counts_once(tmp_path):
    album = photos(tmp_path / "album", *["collins"] * 5)
    video = clip(tmp_path / "a.mp4", "collins+collins", seconds=4, size=(640, 360))
    found = vidannot.annotate([album, video], tmp_path / "out", jobs=1)
    [person] = found.people
    assert (person.seconds, person.shots, person.appears_with) == (4, 1, [])
    assert found.videos[0].shots[0].people == [person.id]


def test_different_people_who_meet_once_stay_two(tmp_path, own_album):
    photos(own_album, *["collins", "hopper"] * 3)
    found = vidannot.annotate(own_album, tmp_path / "out", jobs=1)
    assert [person.photos for person in found.people] == [5, 5]
