import re
import runpy
import sys
from pathlib import Path

import matplotlib
import numpy as np
import yaml

from vidannot.kernels.expression import KernelSpec

ROOT = Path(__file__).parents[2]


def run(name, picture, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.setattr(sys, "argv", [name, str(picture)])
    names = runpy.run_path(str(ROOT / "examples" / name))
    assert picture.stat().st_size > 10_000
    return names


def test_neighbours_correct_some_matches(tmp_path, monkeypatch, capsys):
    run("correspondences.py", tmp_path / "out.jpg", monkeypatch)
    plain, with_neighbours = map(int, re.findall(r"(\d+) of", capsys.readouterr().out))
    assert with_neighbours > plain


def test_the_thumb_moves_most(tmp_path, monkeypatch):
    names = run("deformations.py", tmp_path / "out.png", monkeypatch)
    variances = names["covariance"].diagonal().reshape(-1, 2).sum(axis=1)
    assert variances[names["thumb"]].max() > 5 * variances[~names["thumb"]].max()


def test_the_manual_runs():
    manual = (ROOT / "docs" / "kernels.md").read_text("utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(code, names)
    assert np.shape(names["K"]) == (20, 20)
    expressions = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    sizes = {KernelSpec.model_validate(yaml.safe_load(text)).build().size for text in expressions}
    assert sizes == {1}
