import shutil

import cv2
import pytest

import vidannot
from examples.make_demo import view
from tests.clips import cast, cli, clip, results
from tests.conftest import DEMO
from vidannot.errors import UsageError
from vidannot.folder import closest_pairs
from vidannot.people.edits import Hide, Merge, Move, Rename, Separate, Undo

COLLINS, HOPPER = ["p1"], ["p2"]
BOTH = COLLINS + HOPPER
CAST = [[], COLLINS, HOPPER, BOTH, COLLINS, HOPPER]


def names(found):
    return {person.id: person.name for person in found.people}


def named_cast(found):
    [demo] = [video for video in found.videos if len(video.shots) == 6]
    return [sorted(names(found)[person] or "?" for person in shot.people) for shot in demo.shots]


def track_in(folder, shot):
    return next(track.id for track in vidannot.load(folder).videos[0].tracks if track.shot == shot)


def configured(**settings):
    return vidannot.Config.model_validate(settings)


@pytest.mark.parametrize(
    "name", ["No", "007", "Zoë", "1e3", "null", "a: b # c", "<b>O'Brien & 李</b>", "two\nlines"]
)
def test_a_name_is_kept_as_typed(out, name):
    vidannot.correct(out, Rename(person="p1", name=name))
    assert names(vidannot.correct(out, Rename(person="p2", name="Grace"))) == {
        "p1": name,
        "p2": "Grace",
    }


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"identify": {"threshold": 2, "video_threshold": 2}},
        {"scan": {"sample_rate": 0.4}},
        {"scan": {"sample_rate": 3}},
        {"method": "classic"},
    ],
)
def test_corrections_survive_new_settings(out, change):
    for edit in (
        Rename(person="p1", name="Eileen"),
        Rename(person="p2", name="Grace"),
        Move(faces=[track_in(out, 4)]),
        Rename(person="p3", name="Double"),
        Hide(items=[track_in(out, 5)]),
    ):
        vidannot.correct(out, edit)
    text = (out / "people.yaml").read_text()
    found = vidannot.annotate(DEMO, out, config=configured(**change))
    assert named_cast(found) == [[], ["Eileen"], ["Grace"], ["Eileen", "Grace"], ["Double"], []]
    assert (found.notes, (out / "people.yaml").read_text()) == ([], text)


@pytest.mark.parametrize("moved_one", [False, True])
def test_naming_does_not_freeze_a_wrong_merge(tmp_path, hybrid, moved_one):
    out, video = tmp_path / "out", clip(tmp_path / "a.mp4", *["collins", "hopper"] * 3)
    lax = configured(identify={"threshold": 2, "video_threshold": 2})
    [merged] = vidannot.annotate(video, out, config=lax).videos
    [person] = vidannot.correct(out, Rename(person="p1", name="Ada")).people
    seen = next(track.shot for track in merged.tracks if track.thumbnail == person.thumbnail)
    if moved_one:
        vidannot.correct(out, Move(faces=[merged.tracks[(seen + 1) % 6].id]))
        assert cast(vidannot.load(out).videos[0]).count(["p1"]) == 5
    found = vidannot.annotate(video, out, config=configured())
    called = [names(found)[person] for [person] in cast(found.videos[0])]
    assert called == ["Ada" if shot % 2 == seen % 2 else None for shot in range(6)]


def test_no_face_of_a_hidden_person_shows_when_they_are_split(out):
    vidannot.correct(out, Hide(items=HOPPER))
    strict = configured(identify={"threshold": 0.05, "video_threshold": 0.05})
    assert list(map(len, cast(vidannot.annotate(DEMO, out, config=strict).videos[0]))) == [
        0,
        1,
        0,
        1,
        1,
        0,
    ]


@pytest.mark.parametrize("content", [None, "", "# Oops\npeople:\n"])
def test_an_emptied_file_gets_a_warning_and_undo_restores_it(out, content, caplog):
    vidannot.correct(out, Rename(person="p1", name="Eileen"))
    path = out / "people.yaml"
    path.write_text(text := path.read_text() + "# By hand\n")
    vidannot.load(out)
    path.unlink() if content is None else path.write_text(content)
    for _ in range(2):
        assert "undo` brings your corrections back" in vidannot.annotate(DEMO, out).notes[0]
    assert "undo" in caplog.text
    found = vidannot.correct(out, Undo())
    assert (names(found)["p1"], found.notes, path.read_text()) == ("Eileen", [], text)


def test_names_from_references_outlive_their_folder_and_the_method(out, album, tmp_path):
    (known := tmp_path / "known").mkdir()
    shutil.copy(album / "hopper.jpg", known / "Grace.jpg")
    vidannot.annotate(DEMO, out, config=configured(known_people=known))
    known.rename(tmp_path / "away")
    for how in ({"method": "classic"}, {}, {"config": configured(method="hybrid")}):
        assert named_cast(vidannot.annotate(DEMO, out, **how))[2] == ["Grace"]
    assert set(names(vidannot.remove(out, [known])).values()) == {None}


def test_a_name_follows_a_renamed_input_and_reaches_new_ones(tmp_path, hybrid):
    out, first = tmp_path / "out", clip(tmp_path / "a.mp4", "collins", "hopper")
    [before] = vidannot.annotate(first, out).videos
    vidannot.correct(out, Rename(person="p2", name="Grace"))
    moved, new = first.rename(tmp_path / "z.mp4"), clip(tmp_path / "b.mp4", "hopper", zoom=1.2)
    found = vidannot.annotate([moved, new], out)
    assert [(v.source, cast(v)) for v in found.videos] == [
        ("b.mp4", [HOPPER]),
        ("z.mp4", [COLLINS, HOPPER]),
    ]
    assert [status.scanned for status in found.run.inputs] == [True, False]
    assert (found.videos[1].id, names(found)) == (before.id, {"p1": None, "p2": "Grace"})


@pytest.mark.parametrize(("who", "person"), [("collins", COLLINS), ("hopper", HOPPER)])
def test_a_new_track_goes_to_the_nearer_of_two_people_who_were_told_apart(
    tmp_path, hybrid, who, person
):
    out, lax = tmp_path / "out", configured(identify={"threshold": 2, "video_threshold": 2})
    [video] = vidannot.annotate(
        clip(tmp_path / "a.mp4", "collins", "hopper"), out, config=lax
    ).videos
    assert cast(video) == [["p1"], ["p1"]]
    vidannot.correct(out, Move(faces=[video.tracks[1].id]))
    found = vidannot.annotate(clip(tmp_path / "new.mp4", who, zoom=1.1), out)
    assert cast(found.videos[1]) == [person]


def test_a_merge_overrides_the_frame_rule_and_can_be_undone(out):
    before = results(out)
    vidannot.correct(out, Rename(person="p2", name="Grace"))
    merged = vidannot.correct(out, Merge(people=["p1", "grace"]))
    assert (names(merged), cast(merged.videos[0])[3]) == ({"p1": "Grace"}, ["p1"])
    assert names(vidannot.annotate(DEMO, out)) == {"p1": "Grace"}
    assert names(vidannot.correct(out, Undo())) == {"p1": None, "p2": "Grace"}
    vidannot.correct(out, Undo())
    assert results(out) == before
    with pytest.raises(UsageError, match="nothing to undo"):
        vidannot.correct(out, Undo())


def test_a_merge_keeps_both_names(out):
    vidannot.correct(out, Rename(person="p1", name="Eileen"))
    vidannot.correct(out, Rename(person="p2", name="Grace"))
    with pytest.raises(UsageError, match="p1 is already called Eileen"):
        vidannot.correct(out, Rename(person="p2", name="eileen"))
    assert names(vidannot.correct(out, Merge(people=BOTH))) == {"p1": "Eileen"}
    assert "Grace" in (out / "people.yaml").read_text()


def test_moving_a_photo_moves_nothing_else(out):
    found = vidannot.correct(out, Move(faces=["Collins.jpg"], to="p2"))
    assert cast(found.videos[0]) == CAST
    assert [[f.person for f in p.faces] for p in found.albums[0].photos] == [BOTH, HOPPER, HOPPER]
    with pytest.raises(UsageError, match="could be any of the faces"):
        vidannot.correct(out, Move(faces=["both.jpg"]))


def test_hiding_and_restoring(out):
    before, face = results(out), track_in(out, 1)
    found = vidannot.correct(out, Hide(items=["p2", face]))
    assert cast(found.videos[0]) == [[], [], [], COLLINS, COLLINS, []]
    assert ([item.id for item in found.hidden], found.unknown_seconds) == (["p2", face], 0)
    vidannot.correct(out, Hide(items=["p2", face], hidden=False))
    assert results(out) == before


def test_corrections_that_match_nothing_are_kept_and_reported(out, album):
    vidannot.correct(out, Rename(person="p1", name="Eileen"))
    left = vidannot.remove(out, ["demo.mp4"])
    [note] = left.notes
    assert names(left)["p1"] == "Eileen"
    assert "Eileen: 1 of 1 faces match nothing" in note
    assert not list(out.glob("inputs/demo*"))
    vidannot.correct(out, Rename(person="p2", name="Grace"))
    assert vidannot.remove(out, [album]).notes == [
        f"people.yaml: {name} matches no face now. The entry is kept."
        for name in ("Eileen", "Grace")
    ]
    assert named_cast(vidannot.annotate(DEMO, out))[1] == ["Eileen"]


def test_people_yaml_alone_restores_the_names(out, tmp_path):
    vidannot.correct(out, Rename(person="p1", name="Eileen"))
    (tmp_path / "new").mkdir()
    shutil.copy(out / "people.yaml", tmp_path / "new")
    found = vidannot.annotate([clip(tmp_path / "a.mp4", "hopper"), DEMO], tmp_path / "new")
    assert named_cast(found)[1:4] == [["Eileen"], ["?"], ["?", "Eileen"]]


def test_a_retagged_photo_keeps_its_name(tmp_path, album, hybrid):
    photos = shutil.copytree(album, tmp_path / "photos")
    vidannot.annotate(photos, tmp_path / "out")
    vidannot.correct(tmp_path / "out", Move(faces=["hopper.jpg"], to="p1"))
    with (photos / "hopper.jpg").open("ab") as file:
        file.write(b"a new tag")
    found = vidannot.annotate(photos, tmp_path / "out")
    assert (found.albums[0].photos[2].faces[0].person, found.notes) == ("p1", [])


def test_hand_edits_apply_and_their_comments_outlive_later_edits(out):
    text = (
        "\ufeff# Checked in May\npeople:\n  - id: p1  # on the left\n    name: No\n"
        "  # the admiral\n  - name: 007\n    faces:\n"
        "      - DEMO.mp4 at 6 s, box 0.35 0.1 0.35 0.8\n"
    )
    (out / "people.yaml").write_bytes(text.replace("\n", "\r\n").encode())
    assert names(vidannot.load(out)) == {"p1": "No", "p2": "007"}
    assert '"007"' in (out / "people.json").read_text()
    assert names(vidannot.correct(out, Rename(person="007", name="Grace"))) == {
        "p1": "No",
        "p2": "Grace",
    }
    written = (out / "people.yaml").read_text()
    assert all(
        c in written for c in ("# Checked in May\n", "p1  # on the left\n", "# the admiral\n")
    )
    (out / "people.yaml").write_text(written.replace("Grace", "Amazing Grace"))
    with pytest.raises(UsageError, match="a later change"):
        vidannot.correct(out, Undo())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("people: [", "line 2"),
        ("people:\n- nmae: Ann", "did you mean 'name'"),
        ("people:\n- faces: [somewhere]", "should read like"),
        ("people: [{id: p1}, {id: p1}]", "2 people have the id p1"),
        ("format_version: 99\nnew: 1", "newer vidannot"),
    ],
)
def test_a_bad_file_stops_everything_and_is_untouched(out, text, cause):
    (out / "people.yaml").write_text(text)
    before = results(out)
    for action in (
        lambda: vidannot.annotate(DEMO, out),
        lambda: vidannot.correct(out, Hide(items=COLLINS)),
        lambda: vidannot.remove(out, ["album"]),
    ):
        with pytest.raises(UsageError, match=f"people.yaml: .*{cause}"):
            action()
    assert ((out / "people.yaml").read_text(), results(out)) == (text, before)


def test_a_no_is_remembered(out):
    vidannot.correct(out, Move(faces=[track_in(out, 4)]))
    assert [set(pair) for pair in closest_pairs(out)] == [{"p1", "p3"}]
    vidannot.correct(out, Separate(people=("p1", "p3")))
    assert closest_pairs(out) == []


def test_reference_photos_name_only_those_who_match(out, album, tmp_path):
    known = tmp_path / "known"
    (known / "Zoë Hopper").mkdir(parents=True)
    cv2.imwrite(str(known / "Zoë Hopper/1.PNG"), view("hopper", zoom=1.1))
    cv2.imwrite(str(known / "Rocket.jpg"), view("rocket"))
    shutil.copy(album / "both.jpg", known / "Pair.jpg")
    found = vidannot.annotate(DEMO, out, config=configured(known_people=known))
    assert names(found) == {"p1": None, "p2": "Zoë Hopper"}
    assert found.notes == [
        "known/Pair.jpg names nobody: it shows 2 faces; crop it to one.",
        "known/Rocket.jpg names nobody: no face was found in it.",
    ]
    shutil.rmtree(known)
    assert names(vidannot.annotate(DEMO, out))["p2"] == "Zoë Hopper"
    assert names(vidannot.correct(out, Separate(people=BOTH)))["p2"] == "Zoë Hopper"
    assert names(vidannot.correct(out, Rename(person="p2", name="")))["p2"] is None


def test_search(out, album):
    vidannot.correct(out, Rename(person="p1", name="Eileen"))
    together = vidannot.find(out, names=["EILEEN", "p2"])
    assert [(m.shot, m.photo, m.seconds) for m in together] == [(3, None, 3), (None, "both.jpg", 0)]
    alike = vidannot.find(out, photo=album / "hopper.jpg")
    assert {m.photo or m.shot for m in alike} == {2, 3, 5, "both.jpg", "hopper.jpg"}
    assert alike[0].photo in ("hopper.jpg", "both.jpg")
    assert alike[0].distance < 0.2
    with pytest.raises(UsageError, match="did you mean 'Eileen'"):
        vidannot.find(out, names=["Eilen"])


def test_the_commands(out):
    assert cli("people", out, "name", "p2", "Grace").returncode == 0
    row = next(line for line in cli("people", out).stdout.splitlines() if "Grace" in line)
    assert row.split()[:5] == ["p2", "Grace", "9.0", "3", "2"]
    face = cli("people", out, "faces", "grace").stdout.splitlines()[1].split()[0]
    assert "Moved 1 face to Person 3" in cli("people", out, "move", face, "--to", "new").stdout
    assert "0:05.0 to 0:08.0" in cli("find", out, "--name", "p3").stdout
    [timeline] = cli("export", out, "--format", "EDL", "--person", "Grace").stdout.splitlines()
    assert timeline.endswith(".edl")
    refused = cli("people", out, "merge", "p1")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
