import random

import pytest

from vidannot.sources.renditions import File, best_rendition, group_films


def file(name, height=None, size=None, **fields):
    return File.parse({"name": name, "height": height, "size": size} | fields)


def names(files):
    return [[rendition.name for rendition in film] for film in group_films(files)]


def test_renditions_group_into_films_in_any_order():
    files = [
        file("a.mpeg"),
        file("a.ogv", original="a.mpeg"),
        file("small.mp4", original=["a.ogv"]),
        file("a_edit.mp4"),
        file("a.gif", original="a.mpeg"),
        file("b.mkv", length="1:02:03"),
        file("b.mp4", length="3723.4"),
        file("c.mov", length="02:03"),
        file("c.mp4", length="61.2"),
        file("disc1.mp4", original="disc.iso"),
        file("disc2.mp4", original="disc.iso"),
        file("disc.iso"),
        file("empty.mp4", size="0"),
        file("reel/a.mp4"),
    ]
    for seed in range(20):
        random.Random(seed).shuffle(files)
        assert names(files) == [
            ["a.mpeg", "a.ogv", "small.mp4", "a_edit.mp4"],
            ["b.mkv", "b.mp4"],
            ["c.mov"],
            ["c.mp4"],
            ["disc1.mp4"],
            ["disc2.mp4"],
            ["reel/a.mp4"],
        ]


def test_files_that_claim_each_other_as_original_are_one_film():
    files = [file("x.mp4", original="y.mp4"), file("y.mp4", original="x.mp4")]
    assert names(files) == [["x.mp4", "y.mp4"]]


@pytest.mark.parametrize(
    ("best", "others"),
    [
        (file("b.mp4", 720, 50), [file("a.mp4", 1080, 90), file("c.mp4", 480, 20)]),
        (file("b.mp4", 480, 20), [file("a.mpeg", 576, 900), file("c.mp4", 240, 5)]),
        (file("b.MP4", 360, 20), [file("a.mpeg", 480, 900)]),
        (file("b.mp4", 1080, 90), [file("a.mpeg", 480, 900), file("a.ogv", 300, 9)]),
        (file("b.mkv", 720, 50), [file("c.mp4", 240, 5)]),
        (file("b.mp4", 1080, 50), [file("a.mp4", 2160, 900)]),
        (file("b.mp4", 1280, 50, width=720), [file("c.mp4", 480, 5, width=270)]),
        (file("b.mp4", 240, 5), [file("a.mp4", 720, 50, private="true")]),
        (file("b.mp4", size=20, format="h.264"), [file("c.mp4", 240, 5)]),
        (file("b.avi", size=20), [file("a.mov", "tall", "n/a")]),
    ],
)
def test_the_best_rendition(best, others):
    assert best_rendition([*others, best]) == best
