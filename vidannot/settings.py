"""The settings that shape results. A method is a set of values for them, not a code path."""

from typing import Any, Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from vidannot.faces import DetectorName, Features
from vidannot.kernels.expression import KernelSpec
from vidannot.results import Method
from vidannot.values import Value

Span = tuple[float, float | None]
"""A time range of a video, in seconds. It may be open-ended."""


class Overridable(Value):
    def overridden_by(self, *others: Self) -> Self:
        """A copy with the values that each of `others` was given explicitly."""
        changes = {key: getattr(other, key) for other in others for key in other.model_fields_set}
        return self.replace(**changes)


class ScanSettings(Overridable):
    """How inputs are scanned. Changing one of these decodes the inputs again."""

    sample_rate: float = Field(default=1, gt=0, le=30)
    """Frames a second in which to look for faces. Every shot is sampled at least once."""
    detector: DetectorName = "yunet"
    """`yunet` needs the models, and gives the landmarks that an embedding needs."""
    features: Features = "dense-sift"
    """The points and attributes of a face's pointset."""
    faces_per_track: int = Field(default=2, ge=1, le=10)
    """How many of a track's best faces describe it."""
    ocr: SkipJsonSchema[str | None] = None
    """A checksum of the OCR models, if text is read. It follows from the config's `text`."""

    @property
    def sampling(self) -> dict[str, float]:
        """The values that no method sets."""
        return {"sample_rate": self.sample_rate, "faces_per_track": self.faces_per_track}


def _sum(*terms: tuple[float, dict[str, Any]]) -> KernelSpec:
    """Weights add up to 1, so that a distance lies between 0 and √2 or so."""
    return KernelSpec.model_validate(
        {"sum": [{"weight": weight, **term} for weight, term in terms]}
    )


def _spectral(sigma: float, position_sigma: float) -> dict[str, Any]:
    return {
        "normalise": True,
        "spectral": {"sigma": sigma, "beta": 0.2, "position_sigma": position_sigma},
    }


_EMBEDDING = {"linear": "embedding"}
_APPEARANCE = {"gaussian": {"of": "appearance", "sigma": 0.5}}
_ALIGNED_POINTS = _spectral(0.6, 12)
_UNALIGNED_POINTS = _spectral(0.5, 25)


class IdentifySettings(Overridable):
    """How faces are grouped into people. Changing one of these decodes nothing."""

    kernel: KernelSpec = _sum((0.9, _EMBEDDING), (0.1, _ALIGNED_POINTS))
    """Compares faces from different videos or photos."""
    threshold: float = Field(default=1.06, gt=0)
    """The largest kernel distance at which faces from different files are one person."""
    video_kernel: KernelSpec = _sum((0.8, _EMBEDDING), (0.1, _ALIGNED_POINTS), (0.1, _APPEARANCE))
    """Compares faces within one video, where hair and clothes stay the same."""
    video_threshold: float = Field(default=1.07, gt=0)
    """The largest distance under `video_kernel` at which tracks are one person."""
    min_quality: float = Field(default=0.3, ge=0, le=1)
    """A poorer face can join a person but cannot start one."""


class Settings(Value):
    """A method's values, with the user's on top."""

    method: Method
    scan: ScanSettings
    identify: IdentifySettings

    def describes_like(self, other: "Settings") -> bool:
        """Whether faces that were scanned with the two can be compared."""
        return (self.scan.detector, self.scan.features) == (
            other.scan.detector,
            other.scan.features,
        )


_AS_PUBLISHED = KernelSpec.model_validate({"spectral": {"sigma": 0.45}})

METHODS: dict[Method, Settings] = {
    "hybrid": Settings(method="hybrid", scan=ScanSettings(), identify=IdentifySettings()),
    "classic": Settings(
        method="classic",
        scan=ScanSettings(detector="cascades"),
        identify=IdentifySettings(
            kernel=_sum((1, _UNALIGNED_POINTS)),
            threshold=0.9,
            video_kernel=_sum((0.6, _UNALIGNED_POINTS), (0.4, _APPEARANCE)),
            video_threshold=1.14,
            min_quality=0.7,
        ),
    ),
    "paper": Settings(
        method="paper",
        scan=ScanSettings(detector="frontal-cascade", features="sift"),
        identify=IdentifySettings(
            kernel=_AS_PUBLISHED,
            threshold=0.12,
            video_kernel=_AS_PUBLISHED,
            video_threshold=0.18,
            min_quality=0,
        ),
    ),
}
