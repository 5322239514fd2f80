"""Correcting cuts, adding faces, people and notes, and taking any one edit back."""

import csv
import random
import shutil
from itertools import pairwise

import cv2
import numpy as np
import pytest

import vidannot
from tests.clips import cast, cli, holding, results
from tests.conftest import DEMO
from vidannot.config import Config
from vidannot.errors import UsageError
from vidannot.folder import closest_pairs
from vidannot.people.edits import (
    AddFace,
    AddPerson,
    Hide,
    Join,
    Merge,
    Move,
    Note,
    Nudge,
    Redo,
    Rename,
    Separate,
    Split,
    Undo,
)

VIDEO = {"input": "demo.mp4"}


def frames(found):
    return [shot.start_frame for shot in found.videos[0].shots[2:]]


def seconds(found):
    return {person.id: person.seconds for person in found.people}


def picture(found, path):
    return cv2.imread(str(found.folder / path)).astype(float)


def test_a_split_is_followed_by_tracks_keyframes_and_exports(out):
    before = vidannot.load(out)
    found = vidannot.correct(out, Split(**VIDEO, time="0:06.03"))
    first, second = found.videos[0].shots[2:4]
    assert (second.start, second.start_frame, second.transition.confirmed) == (6, 150, True)
    assert (first.people, second.people, seconds(found)) == (["p2"], ["p2"], seconds(before))
    assert first.keyframe_time < 6 <= second.keyframe_time
    assert 0 < np.abs(picture(found, first.keyframe) - picture(found, second.keyframe)).mean() < 20
    rows = list(csv.DictReader((out / "exports/shots.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[3]["start"]) == (7, "6.000")
    [piece] = (track for track in found.videos[0].tracks if track.shot == 3)
    assert cast(vidannot.correct(out, Move(faces=[piece.id], to="p1")).videos[0])[2:4] == [
        ["p2"],
        ["p1"],
    ]


def test_joins_and_nudges_outlive_a_rescan(out):
    assert "Joined shots 5 and 6" in cli("shots", out, "join", "demo.mp4", "13.2").stdout
    assert cli("shots", out, "nudge", "demo", "5", "--frames", "-2").returncode == 0
    found = vidannot.annotate(DEMO, out, config=Config(scan={"sample_rate": 2}))
    assert (frames(found), cast(found.videos[0])[-1]) == ([123, 200, 275], ["p1", "p2"])
    assert [t.start for t in found.videos[0].tracks if t.shot == 2 and t.person == "p2"] == [4.92]
    assert "4.920" in cli("shots", out).stdout
    assert frames(vidannot.correct(out, Nudge(**VIDEO, time=4.92, frames=2))) == [125, 200, 275]


@pytest.mark.parametrize("seed", range(2))
def test_any_cuts_leave_whole_shots_and_can_all_be_undone(out, seed):
    chance, before, made = random.Random(seed), results(out), 0
    model = {shot.start_frame for shot in vidannot.load(out).videos[0].shots}
    for _ in range(8):
        frame, new = chance.choice(sorted(model)[1:]), chance.randrange(1, 400)
        if chance.random() < 0.6:
            found, model = vidannot.correct(out, Split(**VIDEO, time=new / 25)), model | {new}
        else:
            found, model = vidannot.correct(out, Join(**VIDEO, time=frame / 25)), model - {frame}
        [video], made = found.videos, made + bool(found.step)
        assert [shot.start_frame for shot in video.shots] == sorted(model)
        assert all(
            a.end == b.start and a.start <= a.keyframe_time < a.end
            for a, b in pairwise(video.shots)
        )
        assert all(
            video.shots[t.shot].start <= t.start < t.end <= video.shots[t.shot].end
            for t in video.tracks
        )
    for _ in range(made):
        vidannot.correct(out, Undo())
    assert results(out) == before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Split(**VIDEO, time=99), "has no frame at 99 s"),
        (Split(**VIDEO, time=0), "first frame"),
        (Join(**VIDEO, time=6.5), "no shot begins near 6.5 s"),
        (Nudge(**VIDEO, time=5, frames=75), "leave a shot no frame"),
        (Split(input="dmeo.mp4", time=1), "did you mean"),
        (AddFace(**VIDEO, box=(100, 50, 30, 30)), "fractions"),
        (Rename(person="p1", name="person 2"), "unnamed people"),
    ],
)
def test_what_cannot_be_done_says_why(out, edit, cause):
    with pytest.raises(UsageError, match=cause):
        vidannot.correct(out, edit)
    assert not (out / "people.yaml").exists()


def test_a_drawn_face_and_an_unseen_person(out):
    found = vidannot.correct(
        out, AddFace(**VIDEO, time=1, box=(0.4, 0.3, 0.1, 0.2), name="Valentina")
    )
    [drawn] = (person for person in found.people if person.name == "Valentina")
    assert (cast(found.videos[0])[0], drawn.seconds) == ([drawn.id], found.videos[0].shots[0].end)
    assert picture(found, drawn.thumbnail).shape == (128, 128, 3)
    box = ["--box", "0.05", "0.8", "0.1", "0.1"]
    assert (
        cli("people", out, "add", "album", "hopper.jpg", "--to", "valentina", *box).returncode == 0
    )
    found = vidannot.correct(out, AddPerson(**VIDEO, time=6, person="p1"))
    assert (cast(found.videos[0])[2], seconds(found)["p1"]) == (
        ["p1", "p2"],
        pytest.approx(8, abs=0.1),
    )
    assert [m.photo or m.shot for m in vidannot.find(out, names="Valentina")] == [0, "hopper.jpg"]
    assert 2 in [m.shot for m in vidannot.find(out, names=["p1", "p2"])]
    found = vidannot.forget(out, "Valentina").collection
    assert (holding(out, "Valentina"), len(found.videos[0].tracks)) == ([], 6)


def test_a_split_needs_no_file(hybrid, tmp_path):
    video = shutil.copy(DEMO, tmp_path)
    vidannot.annotate(video, tmp_path / "out")
    (tmp_path / "demo.mp4").unlink()
    found = vidannot.correct(tmp_path / "out", Split(**VIDEO, time=6))
    assert all((found.folder / shot.keyframe).is_file() for shot in found.videos[0].shots)


def test_notes_and_tags_are_searched_and_exported(out):
    cli(
        "shots", out, "note", "demo.mp4", "6", "=At the Café", "--tag", "Navy", "--tag", "best take"
    )
    vidannot.correct(out, Note(**VIDEO, time=9, note="Together"))
    assert [m.shot for m in vidannot.find(out, text="cafe")] == [2]
    assert [m.shot for m in vidannot.find(out, tags="navy")] == [2]
    shot = vidannot.correct(out, Join(**VIDEO, time=8)).videos[0].shots[2]
    assert (shot.note, shot.tags) == ("=At the Café\nTogether", ["Navy", "best take"])
    with (out / "exports/shots.csv").open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file))[2]
    assert (row["note"][:4], row["tags"]) == ("'=At", "Navy; best take")


def test_one_edit_is_taken_back_and_later_ones_stay(out):
    def names(found):
        return sorted(filter(None, (person.name for person in found.people)))

    first = vidannot.correct(out, Rename(person="p1", name="Eileen")).step
    vidannot.correct(out, Rename(person="p2", name="Grace"))
    found = vidannot.correct(out, Undo(step=first.id))
    assert (names(found), found.step.summary) == (["Grace"], "Named Person 1 Eileen")
    assert names(vidannot.correct(out, Redo())) == ["Eileen", "Grace"]
    assert names(vidannot.correct(out, Merge(people=["p1", "p2"], name="Grace"))) == ["Grace"]
    with pytest.raises(UsageError, match="Named Person 1 Eileen: a later change"):
        vidannot.correct(out, Undo(step=first.id))


def test_a_restored_face_is_its_persons_again(out):
    face = next(track.id for track in vidannot.load(out).videos[0].tracks if track.person == "p1")
    before = cast(vidannot.correct(out, Move(faces=[face], to="p2")).videos[0])
    assert cast(vidannot.correct(out, Hide(items=[face])).videos[0])[1] == []
    assert cast(vidannot.correct(out, Hide(items=[face], hidden=False)).videos[0]) == before


def test_every_close_pair_is_asked_about(out, monkeypatch):
    from vidannot.search import matches

    monkeypatch.setattr(matches, "NEIGHBOURS", 1)
    tracks = [track for track in vidannot.load(out).videos[0].tracks if track.person == "p1"]
    for track in tracks:
        vidannot.correct(out, Move(faces=[track.id]))
    asked = []
    while pairs := closest_pairs(out, 1):
        asked.append(pairs[0])
        vidannot.correct(out, Separate(people=pairs[0]))
    assert len(set(asked)) == len(asked) == 6  # Among four of her.


def test_the_table_of_people_lines_up_in_any_script(out):
    for person, name in ("p1", "山田太郎"), ("p2", "Zoë"):
        vidannot.correct(out, Rename(person=person, name=name))
    rows = cli("people", out).stdout.replace("山田太郎", "wide1234").splitlines()[1:3]
    assert [row.index(".") for row in rows] == [16, 16]


def test_a_box_is_not_added_by_asking_to_remove_it(out):
    box = "--box", 0.1, 0.1, 0.2, 0.2
    done = cli("people", out, "add", "demo.mp4", 1, "--to", "p1", *box, "--remove")
    assert (done.returncode, (out / "people.yaml").exists()) == (2, False)
