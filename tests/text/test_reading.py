"""`--text` from end to end, with the real OCR models."""

import csv
import json

import pytest
from pympi import Elan

import vidannot
from tests.clips import cli, holding
from vidannot.errors import ModelError, UsageError
from vidannot.folder import closest_pairs
from vidannot.people.edits import Accept, Hide, Merge, Move, Reject, Rename, Undo
from vidannot.text.models import find_ocr_models


def suggested(found):
    return {person.id: person.suggested_name for person in found.people if person.suggested_name}


def table(folder, name):
    with (folder / f"exports/{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_line_is_read_once_and_furniture_is_set_apart(news_original):
    found = vidannot.load(news_original)
    [video] = found.videos
    assert [[line.text for line in shot.text] for shot in video.shots] == [
        ["Eileen Collins", "Shuttle commander"],
        ["NEIL ARMSTRONG HONOURED IN ZÜRICH"],
        [],
        ["Report by Ada Lovelace"],
    ]
    name = video.shots[0].text[0]
    assert (name.start, name.end) == pytest.approx((0.5, 2.5), abs=0.25)
    assert name.box == pytest.approx((0.06, 0.73, 0.3, 0.08), abs=0.03)
    assert sorted(line.text for line in video.fixed_text) == ["18:30:00", "CHANNEL"]
    assert found.albums[0].photos[0].text[0].text.startswith("=Launch pad 39A")


def test_only_a_caption_suggests_a_name_and_exports_keep_it_apart(news_original):
    found = vidannot.load(news_original)
    [collins] = (person for person in found.videos[0].people if person.suggested_name)
    assert (collins.id, collins.name, collins.suggested_name) == ("p1", None, "Eileen Collins")
    assert collins.suggested_role == "Shuttle commander"
    [clue] = collins.evidence
    assert (clue.input, clue.time) == (found.videos[0].id, pytest.approx(0.5, abs=0.25))
    assert (news_original / clue.picture).read_bytes().startswith(b"\xff\xd8")
    rows = {row["person"]: row for row in table(news_original, "people")}
    assert (rows["p1"]["name"], rows["p1"]["suggested_name"]) == ("", "Eileen Collins")
    assert "Eileen" not in next(news_original.glob("exports/vtt/*")).read_text("utf-8")


def test_the_text_is_exported(news_original):
    rows = table(news_original, "text")
    assert [(row["shot"], row["fixed"]) for row in rows[:5]] == [
        *zip("1124", "0000", strict=True),
        ("", "1"),
    ]
    assert (rows[-1]["photo"], rows[-1]["text"][:8]) == ("sign.jpg", "'=Launch")
    cues = next(news_original.glob("exports/text-vtt/*")).read_text("utf-8").split("\n\n")
    assert cues[1].splitlines()[1:] == ["Eileen Collins", "Shuttle commander"]
    elan = Elan.Eaf(str(next(news_original.glob("exports/eaf/*"))))
    texts = [text for _, _, text in elan.get_annotation_data_for_tier("Text on screen")]
    assert (len(texts), texts[0]) == (3, "Eileen Collins / Shuttle commander")


def test_finding_words(news_output):
    def where(words, *names):
        return [m.photo or m.shot for m in vidannot.find(news_output, text=words, names=names)]

    assert (where("zurich armstronk"), where("launch PAD"), where("moon")) == (
        [1],
        ["sign.jpg"],
        [],
    )
    assert (where("channel"), where("channel", "p2")) == ([0, 1, 2, 3], [1, 3])
    [match] = json.loads(cli("find", news_output, "--text", "commander", "--json").stdout)
    assert [line["text"] for line in match["text"]] == ["Shuttle commander"]


def test_accepting_and_rejecting_last(news_output, news):
    assert cli("people", news_output, "accept").returncode == 0
    assert {person.name for person in vidannot.load(news_output).people} == {"Eileen Collins", None}
    assert suggested(vidannot.correct(news_output, Undo())) == {"p1": "Eileen Collins"}
    assert suggested(vidannot.correct(news_output, Reject(people=["eileen collins?"]))) == {}
    assert suggested(vidannot.correct(news_output, Merge(people=["p2", "p1"]))) == {}
    with pytest.raises(UsageError, match="no name is suggested for p2"):
        vidannot.correct(news_output, Accept(people=["p2"]))


def test_the_users_names_come_first(news_output):
    found = vidannot.correct(news_output, Rename(person="p2", name="Eileen Collins"))
    assert closest_pairs(news_output) == [("p2", "p1")]
    assert suggested(vidannot.correct(news_output, Accept())) == {"p1": "Eileen Collins"}
    assert suggested(vidannot.correct(news_output, Rename(person="p1", name="Eileen"))) == {}
    found = vidannot.correct(news_output, Move(faces=[found.videos[0].tracks[0].id]))
    assert suggested(found) == {"p3": "Eileen Collins"}


def test_turning_it_on_keeps_shots_people_and_corrections(news_output, news):
    vidannot.correct(news_output, Rename(person="p2", name="Grace Hopper"))
    before = vidannot.load(news_output).videos[0]
    without = vidannot.annotate(news, news_output, text=False).videos[0]
    assert (without.text, without.tracks) == ([], before.tracks)
    with pytest.raises(UsageError, match="annotate its inputs with --text"):
        vidannot.find(news_output, text="channel")
    assert cli("annotate", news[0], "-o", news_output, "--text").returncode == 0
    again = vidannot.annotate(news[0], news_output)
    assert (again.videos[0], again.run.inputs[0].scanned) == (before, False)


def test_a_hidden_or_forgotten_persons_name_is_not_published(news_output, news):
    vidannot.correct(news_output, Hide(items=["p1"]))
    assert holding(news_output, "Eileen") == [".vidannot/store.sqlite"]
    vidannot.forget(news_output, "p1")
    assert holding(news_output, "Eileen") == []
    config = vidannot.Config(text=True, scan={"sample_rate": 0.9})
    [video] = vidannot.annotate(news[0], news_output, config=config).videos
    assert ([line.text for line in video.shots[0].text], holding(news_output, "Eileen")) == (
        ["Shuttle commander"],
        [],
    )


def test_the_users_own_models(news, tmp_path, hybrid):
    def annotate():
        config = vidannot.Config(text=True, text_models=tmp_path / "ocr")
        return vidannot.annotate(news[1], tmp_path / "out", config=config)

    (tmp_path / "ocr").mkdir()
    with pytest.raises(UsageError, match="holds no recogniser"):
        annotate()
    (tmp_path / "ocr/Latin_REC.onnx").write_bytes(b"not a model")
    with pytest.raises(ModelError, match=r"Latin_REC\.onnx is not an OCR model"):
        annotate()
    (tmp_path / "ocr/Latin_REC.onnx").write_bytes(find_ocr_models(None).recogniser.read_bytes())
    assert "Launch" in annotate().albums[0].photos[0].text[0].text
