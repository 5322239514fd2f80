"""Results as a researcher takes them: tables, provenance, timecodes and the notebook."""

import json
import re
import shutil
from pathlib import Path
from typing import get_args

import av
import networkx
import numpy as np
import pandas as pd
import pytest
from PIL import ExifTags, Image

import vidannot
from examples.make_demo import view
from tests.clips import cli
from vidannot.errors import InputError, UsageError
from vidannot.faces.model_files import MODELS
from vidannot.people.edits import Move, Rename
from vidannot.results import TableName


def dated(path, stamp, timecode="23:59:59:00"):
    """Two seconds of Collins, then two of the rocket."""
    with av.open(str(path), "w") as container:
        container.metadata.update(creation_time=stamp, timecode=timecode)
        stream = container.add_stream("mpeg4", 25, {"b": "2M"}, width=320, height=180)
        for name in ["collins"] * 50 + ["rocket"] * 50:
            zoom = 1 + int(stamp[3]) / 50  # Or two dates would be copies of one film.
            frame = av.VideoFrame.from_ndarray(view(name, (320, 180), zoom), "bgr24")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def test_a_data_frame_is_its_csv(news_output):
    found = vidannot.load(news_output)
    for name in get_args(TableName):
        ours, read = found.table(name), pd.read_csv(news_output / f"exports/{name}.csv")
        ours = ours.replace(r"^=", "'=", regex=True)
        cells = [table.astype(object).where(table.notna(), None) for table in (ours, read)]
        assert cells[0].to_dict("records") == cells[1].to_dict("records")
    with pytest.raises(UsageError, match="choose from inputs, shots"):
        found.table("shot")


def test_json_and_tables_join_on_the_shots_id(out):
    found = vidannot.load(out)
    [video] = found.videos
    tracks = json.loads((out / video.directory / "annotations.json").read_text())["tracks"]
    joined = pd.DataFrame(tracks).merge(found.table("shots"), on="shot_id")
    assert joined.shot_y.tolist() == [track["shot"] + 1 for track in tracks]
    assert {match.shot_id for match in vidannot.find(out, inputs="demo.mp4")} > set(joined.shot_id)


def test_networkx_reads_the_pairs(out):
    vidannot.correct(out, Rename(person="p1", name="Zoë"))
    graph = networkx.from_pandas_edgelist(pd.read_csv(out / "exports/pairs.csv"), edge_attr=True)
    assert (graph.number_of_edges(), graph["Zoë"]["Person 2"]["weight"]) == (1, 2)


def test_results_say_what_made_them(out, album, tmp_path):
    (known := tmp_path / "known").mkdir()
    shutil.copy(album / "collins.jpg", known / "Eileen.jpg")
    [video] = vidannot.annotate(album, out, config={"known_people": known}).videos
    [scanner] = video.scanned_with
    assert scanner.models == {model.name: model.sha256 for model in MODELS}
    assert (scanner.vidannot_version, video.vidannot_version) == (vidannot.__version__,) * 2
    assert scanner.precision in ("f32", "f16", "bf16")
    assert scanner.runtime in (out / "index.html").read_text("utf-8")
    assert {t.person: t.linked_by for t in video.tracks} == {"p1": "reference", "p2": "clustering"}
    face = next(track.id for track in video.tracks if track.person == "p2")
    table = vidannot.correct(out, Move(faces=[face], to="p1")).table("appearances")
    assert table.set_index("face").linked_by[face] == "correction"


def test_the_docs_count_screen_time_by_month(tmp_path, hybrid, monkeypatch):
    monkeypatch.chdir(tmp_path)
    films = [
        dated(tmp_path / f"{day}.mov", f"{day}T12:00:00Z") for day in ("2020-01-31", "2021-06-15")
    ]
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "1999:12:24 18:00:00"
    Image.fromarray(view("hopper", (320, 360))[..., ::-1]).save("x.jpg", exif=exif)
    found = vidannot.annotate([*films, "x.jpg"], "OUT")
    docs = (Path(__file__).parent.parent / "docs/exports.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", docs, re.S)[1], names := {})
    assert np.allclose(names["by_month"][["2020-01", "2021-06"]], 2)
    assert found.table("photo_faces").date.tolist() == ["1999-12-24"]


def test_source_timecodes_choose_a_range_and_label_the_tables(tmp_path):
    def annotate(**span):
        entry = {"source": str(film), **span}
        return vidannot.annotate(config={"inputs": [entry], "output": out, "method": "classic"})

    film, out = dated(tmp_path / "tape.mov", "1970-01-01T00:00:00Z"), tmp_path / "out"
    shots = annotate(start="23:59:59:10", end="00:00:02:05").table("shots")
    assert shots[["start_frame", "end_frame", "timecode_in", "timecode_out"]].values.tolist() == [
        [10, 50, "23:59:59:10", "00:00:01:00"],
        [50, 80, "00:00:01:00", "00:00:02:05"],
    ]
    assert shots.date.isna().all()
    for span, cause in [
        ({"start": "23:00:00:00"}, "lies before its first frame, 23:59:59:00"),
        ({"end": "00:00:01:25"}, "no 00:00:01:25 at 25 frames a second"),
        ({"start": 3, "end": "00:00:01:00"}, "must come after"),
    ]:
        with pytest.raises(InputError, match=rf"tape\.mov: .*{cause}"):
            annotate(**span)


def test_a_collection_shows_itself_briefly(out):
    found = vidannot.correct(out, Rename(person="p1", name="<b>Zoë"))
    assert repr(found) == f"<Collection {str(out)!r}: people=2, videos=1, albums=1>"
    page = found._repr_html_()
    assert (page.count("data:image/jpeg"), "<b>Zoë" in page) == (2 + 6 + 3, False)


def test_every_person_given_gets_a_timeline(out):
    paths = vidannot.export(out, "edl", person=["p1", "p2"])
    assert [path.name for path in paths] == ["p1.edl", "p2.edl"]
    vidannot.export(out, "edl", person="p1", off=True)
    assert [path.exists() for path in paths] == [False, True]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("srt", "'vtt'"),
        ("ELAN", "'eaf'"),
        (".xlsx", "'csv'"),
        ("otoi", "'otio'"),
        ("mp4", "render"),
    ],
)
def test_a_wrong_format_names_the_right_one(typed, meant):
    with pytest.raises(UsageError, match=f"did you mean .*{meant}"):
        vidannot.export("nowhere", typed)


def test_an_accent_is_exported_alike_however_it_was_typed(out):
    (out / "people.yaml").write_text("people: [{id: p1, name: Zoe\u0308}]", "utf-8")
    assert set(vidannot.load(out).table("people").label) == {"Zo\xeb", "Person 2"}


def test_the_schema_explains_fields_that_are_inherited_or_nested():
    types = json.loads(cli("schema").stdout)["$defs"]
    assert types["Shot"]["properties"]["scale"]["description"] == "From the largest face."
    assert types["Origin"]["properties"]["link"]["description"].startswith("The page that")
