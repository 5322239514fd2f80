import json
import pickle
from itertools import pairwise

import cv2
import jsonschema
import numpy as np
import pytest
from skimage import data

import vidannot
from examples.make_demo import dissolve, encode, view
from tests.clips import cast, cli, clip, frames_of
from vidannot.faces.finder import FaceFinder
from vidannot.faces.runtimes import opencv
from vidannot.faces.tracking import STEADY_LOOK, Moment, Tracker
from vidannot.media.video import Video
from vidannot.scan import sampling
from vidannot.scan.analysers.faces import Faces
from vidannot.scan.decoding import scan_video
from vidannot.scan.sampling import Sampler
from vidannot.settings import METHODS


@pytest.mark.parametrize("method", ["classic", "hybrid"])
def test_the_demo(method, request):
    [video] = vidannot.load(
        request.getfixturevalue("demo_output" if method == "classic" else "out")
    ).videos
    collins, hopper = video.shots[1].people + video.shots[2].people
    assert collins != hopper
    assert cast(video) == [[], [collins], [hopper], sorted([collins, hopper]), [collins], [hopper]]
    assert [shot.start_frame for shot in video.shots[2:]] == [125, 200, 275, 325]
    assert (video.shots[-1].end, video.shots[-1].end_frame) == (16, 400)
    assert [shot.transition.kind for shot in video.shots[1:]] == ["dissolve", *["cut"] * 4]
    assert not 1.7 < video.shots[1].keyframe_time < 2.3
    assert {p.id: p.seconds for p in video.people} == pytest.approx(
        {collins: 8, hopper: 9}, abs=0.1
    )


def test_the_papers_method_finds_the_faces(tmp_path):
    [video] = vidannot.annotate(
        clip(tmp_path / "a.mp4", "collins", "rocket", "collins"), tmp_path / "out", method="paper"
    ).videos
    assert cast(video) == [["p1"], [], ["p1"]]
    assert video.settings["scan"]["features"] == "sift"


def test_a_scan_holds_few_bytes_a_face_since_a_long_video_has_thousands(tmp_path):
    path = clip(tmp_path / "a.mp4", "collins", "rocket", "collins")
    result = scan_video(path, [Faces(METHODS["classic"].scan, None)])["faces"]
    faces = [face for track in result.faces for face in track]
    assert len(faces) >= 2
    assert len(pickle.dumps(faces)) < 8_000 * len(faces)


def test_results_follow_their_schema(demo_output):
    files = {"annotations": "inputs/*/annotations.json", "people": "people.json", "run": "run.json"}
    for name, pattern in files.items():
        schema = json.loads(cli("schema", name).stdout)
        [first, *others] = (json.loads(path.read_text()) for path in demo_output.glob(pattern))
        for document in (first, *others):
            jsonschema.validate(document, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(first | {"format_version": "one"}, schema)


def test_a_very_short_shot_is_sampled(tmp_path, hybrid):
    frames = frames_of("rocket") + frames_of("hopper", seconds=0.24) + frames_of("collins")
    [video] = vidannot.annotate(encode(tmp_path / "a.mp4", frames), tmp_path / "out").videos
    assert cast(video) == [[], ["p1"], ["p2"]]


def test_screen_time_is_the_faces_not_the_shots(tmp_path, hybrid):
    frames = [cv2.resize(data.coffee(), (320, 180)) for _ in range(250)]
    for frame in frames[100:150]:
        frame[40:130, 20:110] = view("collins", (90, 90), zoom=1.6)
    [video] = vidannot.annotate(encode(tmp_path / "a.mp4", frames), tmp_path / "out").videos
    [person] = video.people
    assert (len(video.shots), person.seconds, person.first_appearance.time) == (1, 2, 4)


def test_two_faces_in_one_frame_are_two_people(tmp_path, hybrid):
    twins = clip(tmp_path / "a.mp4", "collins+collins", size=(640, 360))
    [person, other] = vidannot.annotate(twins, tmp_path / "out").people
    assert (person.appears_with[0].person, person.appears_with[0].seconds) == (other.id, 1)


def test_a_poor_face_stays_unknown(tmp_path, hybrid):
    blurred = [cv2.GaussianBlur(frame, (0, 0), 5) for frame in frames_of("hopper")]
    found = vidannot.annotate(
        encode(tmp_path / "a.mp4", frames_of("collins") + blurred), tmp_path / "out"
    )
    assert (cast(found.videos[0]), found.unknown_seconds) == ([["p1"], []], 1)


@pytest.mark.parametrize(
    ("frames", "people"), [([view("collins")], 1), ([view("collins") * 0] * 60, 0)]
)
def test_one_frame_and_all_black(tmp_path, hybrid, frames, people):
    found = vidannot.annotate(encode(tmp_path / "a.mp4", frames), tmp_path / "out")
    [shot] = found.videos[0].shots
    assert (shot.start, shot.end, len(shot.people)) == (0, len(frames) / 25, people)
    assert (found.folder / shot.keyframe).is_file()


def test_a_tight_portrait_and_a_huge_group_photo(tmp_path, hybrid):
    (tmp_path / "photos").mkdir()
    cv2.imwrite(
        str(tmp_path / "photos/tight.jpg"), cv2.resize(view("hopper")[40:320, 190:470], (100, 100))
    )
    group = np.full((6000, 8000, 3), 120, np.uint8)
    group[900:1200, 900:1200], group[5000:5300, 7000:7300] = (
        view(name, (300, 300)) for name in ("collins", "hopper")
    )
    cv2.imwrite(str(tmp_path / "photos/group.jpg"), group)
    [album] = vidannot.annotate(tmp_path / "photos", tmp_path / "out").albums
    assert [[face.person for face in photo.faces] for photo in album.photos] == [
        ["p1", "p2"],
        ["p2"],
    ]
    assert album.photos[0].width == 8000


@pytest.mark.parametrize("seed", range(6))
def test_windows_tile_the_video_and_avoid_transitions(tmp_path, seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(sampling, "MAX_HELD_PIXELS", random.choice([10**6, 10**8]))
    frames = frames_of("rocket", seconds=2)
    for name in ["collins", "hopper", "rocket"] * 2:
        following = frames_of(name, seconds=random.uniform(1.5, 3))
        frames = dissolve(frames, following, 15) if random.random() < 0.5 else frames + following
    with Video(encode(tmp_path / "a.mp4", frames, options={"preset": "ultrafast"})) as video:
        windows = list(Sampler(25, random.choice([0.3, 1, 4])).windows(video.frames()))
    assert windows[0].start == 0
    assert all(first.start < first.end == second.start for first, second in pairwise(windows))
    assert len({window.shot.frame for window in windows if window.frames}) == 7
    transitions = [window.shot.transition for window in windows if window.shot.transition]
    for window in windows:
        for frame in window.frames:
            assert window.start <= frame.time < window.end
            assert not any(
                each.start - 1e-5 <= frame.time < each.end - 1e-5 for each in transitions
            )


def test_two_hundred_damaged_files_give_a_result_or_a_cause(tmp_path, hybrid, album):
    random = np.random.default_rng(0)
    originals = [
        clip(tmp_path / f"a.{kind}", "collins", "hopper", seconds=0.4, size=(160, 90))
        for kind in ("mp4", "mkv", "ts", "avi", "flv")
    ]
    for kind in ("jpg", "png", "webp", "tif", "gif"):
        cv2.imwrite(str(tmp_path / f"a.{kind}"), view("collins", (160, 90)))
        originals.append(tmp_path / f"a.{kind}")
    (tmp_path / "damaged").mkdir()
    for number in range(200):
        original = originals[number % 10]
        content = np.fromfile(original, np.uint8)
        if number // 10 % 2:
            content = content[: random.integers(len(content))]
        else:
            reach = random.choice([300, len(content)])
            content[random.integers(reach, size=12)] = random.integers(256, size=12)
        content.tofile(tmp_path / f"damaged/{number}{original.suffix}")
    done = cli("annotate", tmp_path / "damaged", "-o", tmp_path / "out")
    found = vidannot.load(tmp_path / "out")
    assert done.returncode == 3
    copies = json.loads((tmp_path / "out/run.json").read_text())["skipped"]
    assert sum(map(len, (found.videos, found.albums[0].photos, found.failures, copies))) == 200
    assert [f for f in found.failures if "crashed" in f.cause or "scan failed" in f.cause] == []
    assert [
        s for s in done.stderr.splitlines() if not s.startswith(("error:", "incomplete:"))
    ] == []


def test_another_face_in_the_same_place_and_clothes_starts_a_new_track(models):
    finder = FaceFinder("yunet", models, opencv)
    collins = view("collins")
    [face] = finder.in_frame(collins)
    hopper = view("hopper", (320, 360))
    [other] = finder.in_frame(hopper)
    onto, _ = cv2.estimateAffinePartial2D(other.landmarks, face.landmarks, method=cv2.LMEDS)
    mask = np.zeros(collins.shape[:2], np.uint8)
    centre = tuple(face.centre.astype(int).tolist())
    cv2.ellipse(
        mask, centre, (int(face.box[2] * 0.45), int(face.box[3] * 0.42)), 0, 0, 360, 255, -1
    )
    swapped = cv2.seamlessClone(cv2.warpAffine(hopper, onto, (640, 360)), collins, mask, centre, 1)
    seen = [
        finder.observe(pixels, finder.in_frame(pixels)) for pixels in (collins, collins, swapped)
    ]
    assert seen[0][0].appearance @ seen[2][0].appearance > STEADY_LOOK
    tracker = Tracker(finder, 2)
    for n, faces in enumerate(seen):
        tracker.add(Moment(n, n, n + 1, lambda: collins), faces, [])
    assert [(each.start, each.end) for each in tracker.finish()] == [(0, 2), (2, 3)]
