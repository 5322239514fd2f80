import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose
from pydantic import ValidationError

from tests.kernels.equations import random_pointsets
from vidannot import kernels as kn
from vidannot.kernels.expression import KernelSpec

POINTSETS = random_pointsets([9, 7, 0, 12])
EMBEDDINGS, APPEARANCES = np.random.default_rng(0).normal(size=(2, 4, 3))
RECORDS = [
    SimpleNamespace(pointset=p, embedding=e, appearance=a)
    for p, e, a in zip(POINTSETS, EMBEDDINGS, APPEARANCES, strict=True)
]


def read(text):
    return KernelSpec.model_validate(yaml.safe_load(text))


def on_pointsets(kernel):
    return kn.gram(kernel, POINTSETS)


def test_joins_an_embedding_to_a_pointset_kernel():
    spec = read("""
        sum:
          - {weight: 0.85, linear: embedding}
          - weight: 0.15
            normalise: true
            spectral: {sigma: 0.45, k: 3, alpha: 7, beta: 0.1, position_sigma: 15}
    """)
    shapes = on_pointsets(kn.Normalised(kn.SpectralKernel(0.45, 3, 7, 0.1, position_sigma=15)))
    assert_allclose(
        kn.gram(spec.build(), RECORDS), 0.85 * EMBEDDINGS @ EMBEDDINGS.T + 0.15 * shapes
    )
    assert spec.fields() == {"embedding", "pointset"}


def test_multiplies_multiscale_kernels():
    spec = read("""
        product:
          - gaussian: {of: appearance, sigma: 2}
          - neighbourhood: {sigma: [0.3, 0.6], k: 2}
    """)
    scales = sum(on_pointsets(kn.NeighbourhoodKernel(sigma, 2)) for sigma in (0.3, 0.6)) / 2
    assert_allclose(kn.gram(spec.build(), RECORDS), kn.gram(kn.Gaussian(2), APPEARANCES) * scales)
    assert spec.fields() == {"appearance", "pointset"}


def test_masks_regions_and_survives_a_round_trip():
    spec = read("""
        changepoint:
          region: {left: 5, bottom: 25}
          inside: {sum: [{mean: {sigma: 1}}]}
          outside: {weight: 0.25, mean: {sigma: 2}}
    """)
    expected = kn.pointset_changepoint(
        lambda x: (x[:, 0] >= 5) & (x[:, 1] < 25), kn.MeanKernel(1), 0.25 * kn.MeanKernel(2)
    )
    assert_allclose(kn.gram(spec.build(), RECORDS), on_pointsets(expected))
    assert KernelSpec.model_validate_json(spec.model_dump_json()) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{weight: -1, linear: embedding}", "positive semi-definite"),
        ("{weight: .inf, linear: embedding}", "finite"),
        ("{weight: 2}", "found none"),
        ("{linear: embedding, mean: {sigma: 1}}", "found linear and mean"),
        ("{sum: []}", "at least 1"),
        ("{mean: {sigma: [1, 0]}}", "greater than 0"),
        ("{spectral: {sigma: 1, k: 11}}", "less than or equal to 10"),
        (
            "changepoint: {region: {}, inside: {linear: embedding}, outside: {mean: {sigma: 1}}}",
            "embedding has none",
        ),
        ("changepoint: {region: {top: 60, bottom: 40}}", "region is empty"),
    ],
)
def test_faults_are_explained(text, message):
    with pytest.raises(ValidationError, match=message):
        read(text)


def test_imports_stay_light():
    script = """
import sys
from vidannot.kernels.expression import KernelSpec
spec = KernelSpec(spectral={"sigma": 1})
print("numpy" in sys.modules)
from vidannot.kernels import *
gram(SpectralKernel(1), [Pointset([[0, 0]], [[1]])])
print(sorted({"scipy", "sklearn", "joblib", "cv2"} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["False", "[]"]
