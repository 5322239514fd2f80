"""What EXIF's orientations, 1 to 8, ask of the stored pixels."""

from typing import NamedTuple


class Turn(NamedTuple):
    """In this order."""

    transpose: bool
    flip_x: bool
    flip_y: bool


def turn_of(orientation: int) -> Turn:
    return Turn(orientation > 4, orientation in (2, 3, 6, 7), orientation in (3, 4, 7, 8))
