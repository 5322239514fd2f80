"""The boundary finder, on generated footage whose edits are known."""

import tracemalloc
from itertools import pairwise

import cv2
import numpy as np
import pytest

from benchmarks import reedit
from vidannot.media.video import Video
from vidannot.shots.boundaries import BoundaryFinder
from vidannot.shots.buffer import Boundary
from vidannot.shots.similarity import MINIATURE_SIZE

WIDTH, HEIGHT = MINIATURE_SIZE


def shot(seed, count, speed=0.1):
    """Frames of a camera that drifts over a random scene with detail of all sizes.

    `speed` is in pixels a frame.
    """
    rng = np.random.default_rng(seed)
    layers = (rng.normal(0, 0.55, (rows, 8 * rows, 3)) for rows in (3, 6, 12, 24))
    scene = sum(cv2.resize(layer, (5 * WIDTH, HEIGHT)) for layer in layers)
    scene = (128 + scene * [40, 10, 10]).clip(30, 230).astype(np.uint8)
    moves = (np.array([[1, 0, -speed * i], [0, 1, 0]], float) for i in range(count))
    views = [cv2.warpAffine(scene, m, MINIATURE_SIZE, borderMode=cv2.BORDER_WRAP) for m in moves]
    return np.array(views).transpose(0, 3, 1, 2).copy()


def plain(count, colour=(16, 128, 128)):
    return np.tile(np.array(colour, np.uint8).reshape(3, 1, 1), (count, 1, HEIGHT, WIDTH))


def fade_out(frames, count, colour=reedit.BLACK):
    faded = reedit.mix(frames[-count:], colour, reedit.ramp(count))
    return np.concatenate([frames[:-count], faded])


def fade_in(frames, count, colour=reedit.BLACK):
    return fade_out(frames[::-1], count, colour)[::-1]


def overlap(old, new, count, join, seed=0):
    joint = join(old[-count:], new[:count], np.random.default_rng(seed))
    return np.concatenate([old[:-count], joint, new[count:]])


def find(*parts, rate=25):
    finder = BoundaryFinder(rate)
    for frame in np.concatenate(parts):
        finder.push(frame)
    finder.finish()
    return finder.boundaries


def cuts(*frames):
    return [Boundary("cut", frame, frame, frame) for frame in frames]


def assert_one(found, kind, start, end, slack):
    assert [boundary.kind for boundary in found] == [kind]
    assert (found[0].start, found[0].end) == pytest.approx((start, end), abs=slack)


@pytest.mark.parametrize("speed", [0, 0.1, 3])
def test_cuts_are_found_to_the_frame_even_in_fast_motion(speed):
    assert find(*(shot(seed, 70, speed) for seed in range(5))) == cuts(70, 140, 210, 280)


def test_shots_of_a_few_frames_are_kept():
    assert find(shot(0, 30), shot(1, 2), shot(2, 5), shot(3, 4), shot(4, 30)) == cuts(
        30, 32, 37, 41
    )


@pytest.mark.parametrize("rate", [0.2, 1, 2])
def test_every_slide_is_a_shot_however_few_frames_show_it(rate):
    counts = [1, 1, 1, 3, 1, 2, 1, 1, 8, 1, 1, 1]
    slides = [shot(seed, count, 0.5) for seed, count in enumerate(counts)]
    assert find(*slides, rate=rate) == cuts(*np.cumsum(counts[:-1]))


def test_a_blended_frame_is_one_cut_and_belongs_to_neither_shot():
    found = find(overlap(shot(0, 31), shot(1, 31), 1, reedit.dissolve))
    assert_one(found, "cut", 30, 31, slack=0)


def test_plain_colours_are_shots():
    red, blue = (81, 90, 240), (81, 240, 110)
    assert find(plain(50, red), plain(50, blue), shot(0, 50)) == cuts(50, 100)


@pytest.mark.parametrize("rate", [12, 25, 60])
@pytest.mark.parametrize("seconds", [0.5, 1, 2])
@pytest.mark.parametrize("join", [reedit.dissolve, reedit.wipe])
def test_gradual_transitions_have_their_kind_and_extent(join, seconds, rate):
    count = round(seconds * rate)
    old, new = (shot(seed, 3 * rate + count, 1 / rate) for seed in (0, 1))
    found = find(overlap(old, new, count, join, seed=rate), rate=rate)
    assert_one(found, join.__name__, 3 * rate, 3 * rate + count, slack=rate / 4)


@pytest.mark.parametrize("rate", [15, 25, 60])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("join", [reedit.push, reedit.zoom])
def test_pushes_slides_and_zooms_are_one_transition(join, seed, rate):
    count = round(rate * (0.45 + seed / 10))
    old, new = (shot(2 * seed + i, 2 * rate + count, 1 / rate) for i in (0, 1))
    [found] = find(overlap(old, new, count, join, seed), rate=rate)
    assert 2 * rate < found.frame < 2 * rate + count
    assert found.is_abrupt or found.frame == pytest.approx(2 * rate + count / 2, abs=rate / 6)


def test_a_slow_push():
    frames = overlap(shot(0, 110, 0), shot(1, 110, 0), 40, reedit.push, seed=1)
    [found] = find(frames)
    assert (found.kind, found.frame) == ("wipe", pytest.approx(90, abs=7))


@pytest.mark.parametrize("widths", [0.5, 0.75, 1, 1.5])
def test_a_whip_pan_is_no_push_even_by_exactly_the_width(widths):
    swing = shot(3, 13, widths * WIDTH / 12)
    assert find(swing[[0] * 50], swing, swing[[-1] * 50]) == []


def test_a_long_dissolve_is_parted_at_its_middle_though_one_shot_is_bolder():
    bold, dim = shot(0, 175, 0.05), reedit.mix(shot(1, 175, 0.02), reedit.BLACK, 0.6)
    [found] = find(overlap(bold, dim, 100, reedit.dissolve))
    assert (found.kind, found.frame) == ("dissolve", pytest.approx(125, abs=6))


@pytest.mark.parametrize("lead_in", range(50, 110, 12))
def test_a_light_that_sweeps_in_and_out_is_one_transition(lead_in):
    light = reedit.mix(shot(9, 14, 0), reedit.WHITE, 0.7)
    covered = overlap(shot(0, lead_in + 6), light, 6, reedit.wipe, seed=11)
    [found] = find(overlap(covered, shot(1, 80), 6, reedit.wipe, seed=11))
    assert lead_in <= found.frame <= lead_in + 14


def test_dissolves_in_quick_succession_stay_apart():
    first = overlap(shot(0, 60, 0), shot(1, 24, 0), 10, reedit.dissolve)
    found = find(overlap(first, shot(2, 60, 0), 10, reedit.dissolve))
    assert [boundary.frame for boundary in found] == pytest.approx([55, 69], abs=2)


def talking(count):
    """A figure that sways before a background that stays."""
    frames, figure = shot(0, count, 0), shot(1, 1)[0, :, :28, :24]
    outline = cv2.circle(np.zeros(figure.shape[1:], np.uint8), (12, 14), 11, 1, -1)
    layers = np.dstack([*figure * outline, outline]).astype(np.float32)
    for index, frame in enumerate(frames):
        move = np.array([[1, 0, 20 + 3 * np.sin(index / 25)], [0, 1, 8]])
        *planes, cover = cv2.warpAffine(layers, move, MINIATURE_SIZE).transpose(2, 0, 1)
        frame[:] = frame * (1 - cover) + planes
    return frames


def test_a_stretch_cut_out_of_one_take_is_a_jump_and_lost_frames_are_not():
    take = talking(220)
    assert find(take[:60], take[90:]) == [Boundary("jump", 60, 60, 60)]
    assert find(take[:78], take[81:]) == []
    assert find(take) == []


def test_a_blended_frame_that_is_held_is_one_cut():
    frames = overlap(shot(0, 31), shot(1, 31), 1, reedit.dissolve)
    assert_one(find(frames[:31], frames[30:]), "cut", 30, 32, slack=0)


@pytest.mark.parametrize("window", [np.s_[12:24, :], np.s_[:, 22:42], np.s_[4:28, 24:60]])
@pytest.mark.parametrize("surround", [plain(1, reedit.WHITE), shot(9, 1)], ids=["white", "picture"])
def test_only_the_picture_inside_a_fixed_surround_is_judged(window, surround):
    before = np.concatenate([shot(0, 60, 1), shot(1, 85, 0.03)])
    inner = overlap(before, shot(2, 85, 0.03), 25, reedit.dissolve)
    frames = surround[[0] * len(inner)]
    frames[..., *window] = inner[..., *window]
    first, *rest = find(frames)
    assert [first] == cuts(60)
    assert_one(rest, "dissolve", 120, 145, slack=6)


@pytest.mark.parametrize("count", [25, 60, 300])
def test_snow_between_recordings_is_a_shot(count):
    snow = plain(count)
    snow[:, 0] = np.random.default_rng(0).integers(60, 200, snow[:, 0].shape)
    assert find(shot(0, 60), snow, shot(1, 60)) == cuts(60, 60 + count)


def lettered(frames, text, height):
    for frame in frames:
        large = cv2.resize(frame[0], (640, 360), interpolation=cv2.INTER_NEAREST)
        cv2.putText(large, text, (150, round(360 * height)), 0, 1.2, 235, 3)
        frame[0] = cv2.resize(large, MINIATURE_SIZE, interpolation=cv2.INTER_AREA)
    return frames


@pytest.mark.parametrize("height", [0.3, 0.5, 0.7])
def test_each_title_card_is_a_shot_but_a_line_over_a_still_is_not(height):
    lines = ("The next morning", "A letter arrives", "Three years later")
    assert find(*(lettered(plain(50), line, height) for line in lines)) == cuts(50, 100)
    assert find(*(lettered(shot(0, 50, 0), line, height) for line in lines)) == []


def test_a_cut_between_pictures_that_are_nearly_black():
    assert find(*(reedit.mix(shot(seed, 150), reedit.BLACK, 0.94) for seed in (0, 1))) == cuts(150)


def test_a_cut_from_black_at_the_start_though_the_picture_drops_out_again():
    frames = shot(0, 60)
    frames[3] = plain(1)
    assert find(plain(70), frames) == cuts(70)


@pytest.mark.parametrize("lead_in", range(40, 160, 7))
@pytest.mark.parametrize("join", [reedit.dissolve, reedit.wipe, reedit.fade])
def test_a_transition_is_found_once_wherever_the_batches_fall(join, lead_in):
    found = find(overlap(shot(0, lead_in + 25, 0.03), shot(1, 200, 0.03), 25, join))
    assert [boundary.kind for boundary in found] == [join.__name__]
    assert found[0].start == pytest.approx(lead_in, abs=6)


@pytest.mark.parametrize("colour", [reedit.BLACK, reedit.WHITE])
def test_a_fade_out_and_in_is_one_boundary_even_under_a_logo(colour):
    out, back = fade_out(shot(0, 70), 20, colour), fade_in(shot(1, 70), 20, colour)
    frames = np.concatenate([out, plain(15, colour.ravel()), back])
    frames[:, 0, 2:6, -10:-3] = 128
    assert_one(find(frames), "fade", 50, 105, slack=2)


def test_a_long_blank_is_a_shot():
    found = find(fade_out(shot(0, 70), 20), plain(500), fade_in(shot(1, 70), 20))
    assert_one(found[:1], "fade", 50, 70, slack=2)
    assert_one(found[1:], "fade", 570, 590, slack=2)


def test_opening_and_closing_fades_and_a_black_first_frame_part_nothing():
    assert find(plain(10), fade_out(fade_in(shot(0, 300), 20), 20), plain(10)) == []
    assert find(plain(1), shot(0, 50)) == []


def test_a_dropout_is_no_boundary():
    frames = shot(0, 60)
    frames[30:33] = plain(3)
    assert find(frames) == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "name", [name for name, edit in reedit.EDITS.items() if edit.overlap == (0, 0)]
)
def test_disturbances_neither_add_nor_hide_cuts(name, seed):
    rng = np.random.default_rng(seed)
    shots = [reedit.EDITS[name].alter(shot(3 * seed + i, 90, 0.03), 25, rng) for i in range(3)]
    assert find(*shots) == cuts(len(shots[0]), len(shots[0]) + len(shots[1]))


@pytest.mark.parametrize("count", range(5))
def test_the_shortest_videos_settle(count):
    finder = BoundaryFinder(25)
    for frame in shot(0, 5)[:count]:
        finder.push(frame)
    finder.finish()
    assert (finder.boundaries, finder.settled) == ([], count)


def jumble(rng):
    """Shots, blanks, fades, dissolves and noise of any length, with no regard for sense."""
    for seed in rng.integers(1000, size=25):
        count = int(rng.choice([2, 3, 8, 30, 90]))
        frames = shot(seed, count, rng.choice([0, 0.2, 6]))
        yield from [
            frames,
            plain(2 * count),
            fade_in(frames, count // 2),
            fade_out(frames, count // 2),
            overlap(frames, shot(seed + 1, count), count, reedit.dissolve),
            rng.integers(256, size=frames.shape, dtype=np.uint8),
        ][rng.integers(6)]


@pytest.mark.parametrize("rate", [0.2, 1, 5, 12, 24, 30, 60, 240])
def test_what_is_settled_is_recent_ordered_and_final(rate):
    finder = BoundaryFinder(rate)
    for count, frame in enumerate(jumble(np.random.default_rng(int(rate))), 1):
        known, settled = list(finder.boundaries), finder.settled
        finder.push(frame)
        assert max(settled, count - max(6 * rate, 6)) <= finder.settled <= count
        assert finder.boundaries[: len(known)] == known
        assert all(boundary.start >= settled for boundary in finder.boundaries[len(known) :])
    finder.finish()
    assert finder.settled == count
    assert finder.boundaries
    assert all(b.start <= b.frame <= b.end and 0 < b.frame < count for b in finder.boundaries)
    assert all(a.end <= b.start and a.frame < b.frame for a, b in pairwise(finder.boundaries))


def test_memory_does_not_grow_with_length():
    frames, finder, held = np.concatenate([shot(0, 56), shot(1, 56)]), BoundaryFinder(25), []
    tracemalloc.start()
    for _ in range(30):
        for frame in frames:
            finder.push(frame)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] < 1.2 * held[4]


def test_a_re_edited_file_has_the_boundaries_of_its_labels(tmp_path):
    people = {"people": ["A"], "maybe": [], "crowd": False}
    shots, labels = [(people, shot(seed, 100, 0.03)) for seed in range(3)], {}
    frames = reedit.assemble(shots, reedit.EDITS["dissolves"], 25, np.random.default_rng(0), labels)
    reedit.write_video(tmp_path / "edit.mp4", frames, 25, crf=23)
    with Video(tmp_path / "edit.mp4") as video:
        found = find([frame.miniature(MINIATURE_SIZE) for frame in video.frames()])
    spans = np.array([(boundary.start, boundary.end) for boundary in found]) / 25
    assert spans == pytest.approx(np.array(labels["boundaries"]), abs=0.2)
    assert [label["people"] for label in labels["shots"]] == [["A"]] * 3
