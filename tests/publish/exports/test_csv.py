import csv

import pytest

from tests.publish.exports import samples
from tests.publish.exports.samples import (
    ADA,
    BOB,
    UNNAMED,
    album,
    collection,
    export,
    person,
    track,
    video,
)


def tables(root, *inputs):
    found = {}
    for path in export(collection(root, *inputs), ["csv"]):
        with path.open(encoding="utf-8-sig", newline="") as file:
            found[path.stem] = list(csv.DictReader(file, strict=True))
    return found


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_tables_cover_the_whole_folder(tmp_path):
    first = video([0, 50, 75], [[ADA, UNNAMED], []])
    second = video([0, 10], [[ADA]], id="other")
    second.tracks.append(track(None, 0, 0.1, 0.3))
    found = tables(tmp_path, first, second, album({"a/b.jpg": [(BOB, (0.1, 0.2, 0.3, 0.4))]}))

    assert columns(found["shots"], "input", "shot", "start", "end", "end_frame", "people") == [
        ("film", "1", "0.000", "2.000", "50", "Ada; Person 3"),
        ("film", "2", "2.000", "3.000", "75", ""),
        ("other", "1", "0.000", "0.400", "10", "Ada"),
    ]
    assert columns(found["appearances"], "input", "shot", "person", "duration") == [
        ("film", "1", "p1", "2.000"),
        ("film", "1", "p3", "2.000"),
        ("other", "1", "p1", "0.400"),
        ("other", "1", "", "0.200"),
    ]
    assert columns(found["screen_time"], "input", "name", "label", "seconds", "share") == [
        ("film", "Ada", "Ada", "1.500", "0.5"),
        ("film", "", "Person 3", "1.500", "0.5"),
        ("other", "Ada", "Ada", "1.500", "3.75"),
        ("album", "Bob", "Bob", "1.500", ""),
    ]
    assert columns(found["people"], "person") == [("p1",), ("p3",), ("p2",)]
    assert columns(found["photo_faces"], "photo", "name", "x", "height") == [
        ("a/b.jpg", "Bob", "0.1", "0.4")
    ]


def test_names_come_back_whole(tmp_path):
    found = tables(tmp_path, samples.awkward_video())
    expected = [name.replace("=", "'=") for name in samples.AWKWARD_NAMES]
    assert [row["name"] for row in found["appearances"]] == expected
    assert [row["people"] for row in found["shots"]] == expected


def test_excel_is_told_that_the_text_is_utf_8(tmp_path):
    paths = export(collection(tmp_path), ["csv"])
    assert {path.read_bytes()[:3] for path in paths} == {b"\xef\xbb\xbf"}


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1", "\r=1", "＝1"])
def test_no_cell_is_a_formula(tmp_path, text):
    someone = person(1, text)
    photos = album({text: [(someone, (0, 0, 1, 1))]})
    found = tables(tmp_path, video([0, 5], [[someone]], id=text), photos)
    cells = [cell for rows in found.values() for row in rows for cell in row.values()]
    assert f"'{text}" in cells
    assert not [cell for cell in cells if cell.startswith(text)]
