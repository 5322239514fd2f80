import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from vidannot.kernels import Pointset, SpectralKernel, gram
from vidannot.kernels.transformer import GramTransformer

random = np.random.default_rng(0)
LABELS = [0, 1] * 9
POINTSETS = [
    Pointset(random.uniform(0, 30, (8, 2)), random.normal(label, 0.3, (8, 4))) for label in LABELS
]


def test_its_parameters_reach_the_kernel():
    step = GramTransformer(normalise=False).set_params(sigma=2, k=3, alpha=5, beta=0.3)
    expected = gram(SpectralKernel(2, 3, 5, 0.3), POINTSETS, POINTSETS[:5])
    assert step.fit_transform(POINTSETS[:5]) == pytest.approx(expected[:5], rel=1e-4)
    assert step.transform(POINTSETS) == pytest.approx(expected)


def test_a_grid_search_tunes_it():
    pipeline = make_pipeline(GramTransformer(beta=1), SVC(kernel="precomputed"))
    grid = {"gramtransformer__sigma": [0.001, 1], "gramtransformer__kind": ["spectral", "mean"]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(POINTSETS, LABELS)
    assert (search.best_params_["gramtransformer__sigma"], search.best_score_) == (1, 1)
