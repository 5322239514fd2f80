"""The record of the regions that we wrote. Other programs drop any mark in the sidecars."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from vidannot.media.xmp import Region
from vidannot.publish.manifest import read_json
from vidannot.values import Value

RECORD = ".exports/sidecars.json"


class Tagging(Value):
    """The named faces of one photo."""

    photo: Path
    """Its place on this machine."""
    size: tuple[int, int]
    """Of the stored pixels."""
    regions: list[Region]


class Written(Value):
    """What was last written beside one photo."""

    tagging: Tagging
    sidecars: dict[str, int | None]
    """By file name: the checksum of a sidecar that we made and nobody has changed, else null."""
    added: list[Region] | None = None
    """The regions that were not there before we wrote them. Format 1 took all for such."""
    filled: list[Region] = []
    """Another program's regions, to which we gave their names."""

    @property
    def own_regions(self) -> list[Region]:
        return self.tagging.regions if self.added is None else self.added

    def is_our_name(self, region: Region) -> bool:
        return any(region.is_copy(own, self.tagging.size) for own in self.own_regions + self.filled)


def read_record(folder: Path) -> dict[str, Written]:
    """By the album's id and the photo's path, which outlast a move of the album."""
    with suppress(ValidationError):
        return {key: Written.model_validate(row) for key, row in read_json(folder / RECORD).items()}
    return {}
