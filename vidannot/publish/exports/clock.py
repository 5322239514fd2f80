"""Times as whole ticks: milliseconds or frames."""

from itertools import accumulate, pairwise

from vidannot.results import Shot, TextLine, Track


def shot_ticks(shots: list[Shot], rate: float, zero: float = 0) -> list[tuple[int, int]]:
    """Each shot's first tick and the tick after its last, at `rate` ticks a second from `zero`.

    Every boundary is rounded from its own time, so errors never add up. A shot shorter than a
    tick, as variable-rate video has, takes one from the next.
    """
    times = [shot.start for shot in shots] + [shot.end for shot in shots[-1:]]
    nearest = (max(0, round((time - zero) * rate)) for time in times)
    return list(pairwise(accumulate(nearest, lambda last, tick: max(last + 1, tick))))


def milliseconds(span: Track | TextLine) -> tuple[int, int]:
    """Its start and end, at least one apart."""
    start = max(0, round(span.start * 1000))
    return start, max(start + 1, round(span.end * 1000))
