"""A shot's fields, on real video files whose answers are known."""

import csv
import json

import cv2
import numpy as np
import pytest
from pympi import Elan

import vidannot
from benchmarks.looks import MOVES, camera_move, look_of, signal
from examples.make_demo import photo, view
from tests.clips import SMALL, cli
from vidannot.errors import UsageError
from vidannot.shots.camera import Moves


@pytest.mark.parametrize("move", MOVES)
def test_a_move_is_named_for_the_camera(tmp_path, move):
    frames = camera_move(move, photo("collins"), photo("hopper"), np.random.default_rng(3))
    look = look_of(frames, tmp_path / "a.mp4")
    assert (look.camera, look.monochrome) == (move, False)


@pytest.mark.parametrize("content", ["black", "blank", "bars", "snow", "still"])
def test_what_is_no_moving_picture(tmp_path, content):
    look = look_of(signal(content, photo("rocket"), np.random.default_rng(0)), tmp_path / "a.mp4")
    rest = ("static", 1) if content == "still" else (None, None)
    assert (look.content, look.camera, look.setup) == (content, *rest)


def test_a_pan_there_and_back_is_no_pan():
    there = Moves(net=(0.2, 0, 0), path=(0.2, 0, 0), seconds=1)
    back = there.replace(net=(-0.15, 0, 0))
    assert [each.camera for each in (there, there + back, Moves())] == ["pan-left", "moving", None]


def test_colours_leave_out_black_bars(tmp_path):
    flag = np.zeros((180, 320, 3), np.uint8)
    flag[24:-24, :240], flag[24:-24, 240:] = (200, 0, 0), (0, 0, 250)
    look = look_of([flag] * 25, tmp_path / "a.mp4")
    shown = [(*bytes.fromhex(colour.hex[1:]), 100 * colour.share) for colour in look.colours]
    assert shown == [pytest.approx(each, abs=6) for each in ((0, 0, 200, 75), (250, 0, 0, 25))]
    assert look.brightness == pytest.approx(0.14, abs=0.02)


@pytest.mark.parametrize("tone", [(1, 1, 1), (0.7, 0.88, 1)])
def test_grey_and_sepia_are_monochrome(tmp_path, tone):
    grey = cv2.cvtColor(view("collins", SMALL), cv2.COLOR_BGR2GRAY)[..., None]
    assert look_of([(grey * tone).astype(np.uint8)] * 25, tmp_path / "a.mp4").monochrome


def test_the_fields_reach_search_and_every_export(out):
    [video] = vidannot.load(out).videos
    assert [shot.scale for shot in video.shots][:3] == [None, "close-up", "close-up"]
    assert (video.shots[2].setup, len({shot.setup for shot in video.shots[:4]})) == (
        video.shots[5].setup,
        4,
    )
    assert (video.editing.shots, video.editing.median_length) == (6, pytest.approx(3, abs=0.03))
    assert [m.shot for m in vidannot.find(out, names="p2", setup=video.shots[2].setup)] == [2, 5]
    found = json.loads(cli("find", out, "--name", "p1", "--scale", "Close-Up", "--json").stdout)
    assert {m["shot"] for m in found} == {
        n for n in (1, 3, 4) if video.shots[n].scale == "close-up"
    }
    with pytest.raises(UsageError, match="close-up"):
        vidannot.find(out, scale="closeup")
    eaf, otio = vidannot.export(out, ["eaf", "otio"])
    rows = list(csv.DictReader((out / "exports/shots.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[1]["scale"], rows[1]["colours"][:7]) == ("close-up", video.shots[1].colours[0].hex)
    assert Elan.Eaf(str(eaf)).get_annotation_data_for_tier("Shot scale")[0][2] == "close-up"
    clips = json.loads(otio.read_text())["tracks"]["children"][0]["children"]
    assert clips[1]["metadata"]["vidannot"]["camera"] == video.shots[1].camera
