"""The site, searched byte by byte."""

import re
import shutil
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image

import vidannot
from tests.conftest import DEMO
from vidannot.errors import StoreError
from vidannot.people.edits import Hide, Rename, Split


def files(site):
    return {p.relative_to(site).as_posix(): p.read_bytes() for p in site.rglob("*") if p.is_file()}


def holding(site, *words):
    return [
        (name, word)
        for name, data in files(site).items()
        for word in words
        if word.lower().encode() in (name.encode() + data).lower()
    ]


def is_grey(picture, box):
    pixels = np.asarray(Image.open(picture), float)
    x, y, width, height = (round(v * pixels.shape[1 - n % 2]) for n, v in enumerate(box))
    return np.abs(pixels[y : y + height, x : x + width] - 128).mean() < 3


def test_it_holds_what_its_pages_show_and_no_more(out, album, tmp_path):
    vidannot.export(out, "otio")
    [site] = vidannot.export(out, "site")
    linked = {
        (page.parent / unquote(address)).resolve().relative_to(site).as_posix()
        for page in site.rglob("*.html")
        for address in re.findall(r'(?:src|href)="([^"#]+)', page.read_text("utf-8"))
    }
    assert linked | {"report/shots.js"} == set(files(site))
    assert holding(site, str(tmp_path), str(album.parent), str(DEMO.parent), "sqlite") == []
    assert not any(path.is_symlink() for path in site.rglob("*"))


def test_a_hidden_person_leaves_it_with_their_face_and_name(out, own_album):
    (own_album / "both.jpg").rename(own_album / "Grace_HOPPER-1984.jpg")
    vidannot.annotate(own_album, out)
    [site] = vidannot.export(out, "site")
    before = vidannot.correct(out, Rename(person="p2", name="Grace Hopper"))
    assert holding(site, "Grace Hopper")
    vidannot.correct(out, Hide(items=["p2"]))

    [video] = before.videos
    theirs = [track for track in video.tracks if track.person == "p2"]
    assert holding(site, "grace", '"p2"', "p2.html", *(track.id for track in theirs)) == []
    places = [(video.shots[track.shot].keyframe, track.boxes[0].box) for track in theirs]
    photos = [photo for album in before.albums for photo in album.photos]
    places += [(p.preview, face.box) for p in photos for face in p.faces if face.person == "p2"]
    assert {is_grey(site / picture, box) for picture, box in places} == {True}
    assert {is_grey(out / picture, box) for picture, box in places} == {False}


def test_a_hidden_persons_caption_is_masked(news_output):
    [video] = vidannot.load(news_output).videos
    shot, line = next((s, x) for s in video.shots for x in s.text if "Collins" in x.text)
    vidannot.correct(news_output, Hide(items=["p1"]))
    [site] = vidannot.export(news_output, "site")
    assert (holding(site, "Collins"), is_grey(site / shot.keyframe, line.box)) == ([], True)


def test_videos_are_copied_when_asked_for_unless_they_show_a_hidden_person(out, caplog):
    [site] = vidannot.export(out, "site", videos=True)
    [copy] = site.rglob("*.mp4")
    assert (copy.is_symlink(), copy.read_bytes()) == (False, DEMO.read_bytes())
    vidannot.correct(out, Hide(items=["p2"]))
    assert (copy.exists(), "demo.mp4 shows a hidden person" in caplog.text) == (False, True)
    vidannot.forget(out, "p2")
    assert not copy.exists()
    vidannot.export(out, "site", off=True)
    assert not site.exists()


def test_its_videos_outlast_a_later_run(out, album):
    [site] = vidannot.export(out, "site", videos=True)
    vidannot.annotate(album, out)
    assert len(list(site.rglob("*.mp4"))) == 1


def test_it_is_not_taken_for_footage(own_album):
    (own_album / "tape.mp4").write_bytes(DEMO.read_bytes())
    before = vidannot.annotate(own_album, own_album / "out", method="classic")
    vidannot.export(before.folder, "site", videos=True)
    after = vidannot.annotate(own_album, before.folder)
    assert (after.videos, after.albums) == (before.videos, before.albums)


def test_a_new_shot_does_not_bring_back_a_forgotten_name(news_output):
    [video] = vidannot.load(news_output).videos
    line = next(x for x in video.shots[0].text if "Collins" in x.text)
    vidannot.forget(news_output, "p1")
    for time in (1, 1.4, 2):
        [video] = vidannot.correct(news_output, Split(input=video.id, time=time)).videos
    [site] = vidannot.export(news_output, "site")
    keyframes = [root / s.keyframe for s in video.shots[1:3] for root in (news_output, site)]
    assert {is_grey(keyframe, line.box) for keyframe in keyframes} == {True}


@pytest.mark.parametrize(
    "runs",
    [
        [{"method": "classic", "text": True}],
        [{"scan": {"sample_rate": 2}}],
        [{}, "split"],
    ],
    ids=["another method", "a rescan without text", "a cut without text"],
)
def test_a_forgotten_name_stays_masked(news_output, news, runs):
    line = next(x for x in vidannot.load(news_output).videos[0].text if "Collins" in x.text)
    vidannot.forget(news_output, "p1")
    for run in runs:
        if run == "split":
            for time in (1, 1.4, 2):
                found = vidannot.correct(news_output, Split(input="news.mp4", time=time))
        else:
            found = vidannot.annotate(news[0], news_output, config=run)
    shots = [shot for shot in found.videos[0].shots if line.start <= shot.keyframe_time <= line.end]
    assert {is_grey(news_output / shot.keyframe, line.box) for shot in shots} == {True}


def test_a_name_that_is_read_after_forgetting_is_masked(news_output, news):
    line = next(x for x in vidannot.load(news_output).videos[0].text if "Collins" in x.text)
    vidannot.annotate(news, news_output, text=False)
    vidannot.correct(news_output, Rename(person="p1", name="Eileen Collins"))
    vidannot.forget(news_output, "p1")
    [video] = vidannot.annotate(news[0], news_output, text=True).videos
    assert is_grey(news_output / video.shots[0].keyframe, line.box)


def test_a_hidden_name_is_in_nobodys_role(news_output):
    vidannot.correct(news_output, Rename(person="p2", name="Shuttle"))
    vidannot.correct(news_output, Hide(items=["p2"]))
    [site] = vidannot.export(news_output, "site")
    assert (holding(site, "Shuttle"), bool(holding(site, "Eileen Collins?"))) == ([], True)


def test_a_hidden_persons_other_names_are_hidden_too(out, own_album):
    (own_album / "both.jpg").rename(own_album / "amazing grace.jpg")
    vidannot.annotate(own_album, out)
    entry = "{id: p2, name: Admiral, also_called: [Amazing Grace], hidden: true}"
    (out / "people.yaml").write_text(f"people: [{entry}]")
    [site] = vidannot.export(out, "site")
    assert holding(site, "amazing") == []


def test_the_users_own_folder_is_left_alone(out):
    (out / "site").mkdir()
    shutil.copy(DEMO, out / "site/index.html")
    with pytest.raises(StoreError, match="did not write"):
        vidannot.export(out, "site")
    assert files(out / "site") == {"index.html": DEMO.read_bytes()}
