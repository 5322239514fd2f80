"""The examples in docstrings run in a folder with `demo.mp4`, `out` and `faces`."""

import doctest
import inspect
import shutil

import cv2
import pytest

import vidannot
from examples.make_demo import view
from tests.conftest import DEMO
from vidannot import evaluation, kernels
from vidannot.faces.pointsets import describe_points

PUBLIC = [
    *(
        getattr(package, name)
        for package in (vidannot, kernels, evaluation)
        for name in package.__all__
    ),
    describe_points,
]


@pytest.mark.parametrize(
    "function", [*filter(inspect.isfunction, PUBLIC)], ids=lambda f: f.__name__
)
def test_a_public_function_has_an_example_that_runs(function, tmp_path, monkeypatch, request):
    if any(word in function.__doc__ for word in ('"out"', "demo.mp4", "fetch_models")):
        request.getfixturevalue("out")
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEMO, tmp_path)
    for name in ("collins", "hopper"):
        (tmp_path / "faces" / name).mkdir(parents=True)
        for zoom in (1, 1.02):
            cv2.imwrite(f"faces/{name}/{zoom}.png", view(name, (100, 100), zoom))
    names = function.__globals__ | {"vidannot": vidannot}
    [example] = doctest.DocTestFinder().find(function, globs=names)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)
