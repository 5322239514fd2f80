import shutil

import cv2
import numpy as np
import pytest
from skimage import data

from vidannot.cli.evaluate import evaluate as command
from vidannot.errors import InputError, UsageError
from vidannot.evaluation import PRESETS, Preset, evaluate
from vidannot.evaluation.run import face_in
from vidannot.faces.cascades import Cascades
from vidannot.kernels.expression import KernelSpec


@pytest.fixture
def dataset(tmp_path):
    """Three "people", each three shifted views of one picture."""
    for name in ("camera", "coins", "astronaut"):
        (tmp_path / name).mkdir()
        picture = cv2.resize(getattr(data, name)(), (110, 110), interpolation=cv2.INTER_AREA)
        for shift in (0, 2, 5):
            cv2.imwrite(str(tmp_path / name / f"{shift}.png"), picture[shift : shift + 100, :100])
    return tmp_path


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_tells_pictures_apart(dataset, name):
    result = evaluate(dataset, PRESETS[name], training_images=[1], splits=2)
    assert (result.pictures, result.people, result.notes) == (9, 3, ())
    assert result.recognition[0].accuracies == (1, 1)
    assert (result.album.identified, result.album.false_positive) == (1, 0)


def test_the_command_prints_tables_and_what_it_left_out(dataset, capsys):
    shutil.copy(dataset / "coins/0.png", dataset / "coins/copy.png")
    (dataset / "coins/notes.txt").write_text("not a picture")
    (dataset / "coins/.hidden").write_text("")
    (dataset / "kernel.yaml").write_text("{normalise: true, mean: {sigma: [0.3, 0.6]}}")
    command(dataset, str(dataset / "kernel.yaml"), "root-sift", train=[2, 3], splits=2)
    out, err = capsys.readouterr()
    assert out.splitlines()[0] == "9 pictures of 3 people"
    assert out.splitlines()[3].split() == ["2", "3", "2", "100.0", "±", "0.0"]
    copy, text, row = err.splitlines()
    assert "copy.png: the same picture as" in copy
    assert "notes.txt: not a photo" in text
    assert "training on 3 needs" in row


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dataset": "missing"}, "not a folder"),
        ({"dataset": "coins"}, "needs two subfolders"),
        ({"train": [3]}, "over 3 pictures"),
        ({"kernel": "spectrl"}, "did you mean 'spectral'"),
        ({"kernel": "missing.yaml"}, "missing.yaml"),
        ({"features": "gabour"}, "did you mean 'gabor'"),
        ({"threshold": float("nan")}, "threshold"),
    ],
)
def test_bad_arguments_are_explained(dataset, monkeypatch, arguments, message):
    monkeypatch.chdir(dataset)
    with pytest.raises(UsageError, match=message):
        command(**{**arguments, "dataset": dataset / arguments.get("dataset", ".")})


def test_cropping_finds_the_face():
    detector = Cascades(as_published=True)
    face = face_in(data.astronaut()[..., ::-1].copy(), detector)
    pair = face, data.astronaut()[65:165, 175:275].mean(axis=2)
    found, expected = (cv2.resize(each, (10, 10), interpolation=cv2.INTER_AREA) for each in pair)
    assert np.corrcoef(found.ravel(), expected.ravel())[0, 1] > 0.8
    with pytest.raises(InputError, match="no face"):
        face_in(np.zeros((80, 80, 3), np.uint8), detector)


@pytest.mark.parametrize("field", ["appearance", "embedding"])
def test_kernels_on_vectors_get_the_pipeline_s_faces(album, tmp_path, field, request, monkeypatch):
    if field == "embedding":
        monkeypatch.setenv("VIDANNOT_MODELS", str(request.getfixturevalue("models")))
    for name in ("collins", "hopper"):
        (tmp_path / name).mkdir()
        picture = cv2.imread(str(album / f"{name}.jpg"))
        for index, view in enumerate([picture, picture[8:, ::-1], 0 * picture[len(name) :]]):
            cv2.imwrite(str(tmp_path / name / f"{index}.png"), view)
    result = evaluate(tmp_path, Preset("dense-sift", KernelSpec(linear=field)), training_images=[1])
    assert set(result.recognition[0].accuracies) == {1}
    assert [note.split(": ")[-1] for note in result.notes] == ["no usable face was found"] * 2
