"""Named pairs of features and a kernel. docs/recognition.md says how the values were chosen."""

from dataclasses import dataclass
from typing import Any

from vidannot.faces import Features
from vidannot.kernels.expression import KernelSpec


@dataclass(frozen=True)
class Preset:
    features: Features
    kernel: KernelSpec


def _preset(features: Features, **kind: dict[str, Any]) -> Preset:
    return Preset(features, KernelSpec.model_validate({"normalise": True, **kind}))


PRESETS = {
    "best": _preset("fine-sift", spectral={"sigma": 0.3, "position_sigma": 25}),
    "quick": _preset("folded-sift", mean={"sigma": 0.4, "position_sigma": 25}),
    "sum": _preset("gabor", mean={"sigma": 0.45}),
    "neighbourhood": _preset("gabor", neighbourhood={"sigma": 0.6, "k": 8}),
    "spectral": _preset("gabor", spectral={"sigma": 0.45, "alpha": 30}),
}
