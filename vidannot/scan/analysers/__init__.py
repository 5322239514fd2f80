"""The analysers, one module each, and the keys of their results."""

from vidannot.keys import Maker
from vidannot.scan.analyser import Analyser
from vidannot.scan.analysers import faces, keyframes, looks, shots, text, views
from vidannot.settings import ScanSettings, Span

ANALYSERS: list[type[Analyser]] = [
    shots.Shots,
    faces.Faces,
    keyframes.Keyframes,
    looks.Looks,
    views.Views,
    text.Text,
]
"""Each after those that it needs."""


def keys_of(fingerprint: str, settings: ScanSettings, span: Span | None) -> dict[str, str]:
    """The key that each wanted analysis of a file has today. A photo has no `span`."""
    times = span and (float(span[0]), span[1] and float(span[1]))
    keys: dict[str, str] = {}
    for analyser in ANALYSERS:
        if (basis := analyser.basis(settings, span is None)) is not None:
            needed = [keys[name] for name in analyser.needs]
            maker = Maker(analyser.name, analyser.version)
            keys[analyser.name] = maker.key(fingerprint, times, basis, needed)
    return keys


def with_needs(names: set[str]) -> tuple[type[Analyser], ...]:
    """The analysers to run for the results of those named."""
    for analyser in reversed(ANALYSERS):
        if analyser.name in names:
            names = names | set(analyser.needs)
    return tuple(analyser for analyser in ANALYSERS if analyser.name in names)
