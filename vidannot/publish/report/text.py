"""How numbers, times and messages read on a page. These are the templates' filters."""

import re

from vidannot.results import Company, Evidence, FirstAppearance, Person, Scanner
from vidannot.wording import counted

_FOLDERS = re.compile(r"""(?<![^\s'"(=])(?:[A-Za-z]:|\\)?[/\\](?:[^/\\\n:"]*[^/\\\s:"][/\\])+""")
_GOLDEN_ANGLE = 137.5
DOUBTFUL = 0.8
"""A face with a lower confidence is marked."""


def clock(seconds: float) -> str:
    """A position as a player shows it: `1:05` or `2:01:05`."""
    minutes, second = divmod(int(seconds), 60)
    if minutes < 60:
        return f"{minutes}:{second:02}"
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"


def duration(seconds: float) -> str:
    """A length of time: `4.2 s`, `42 s`, `4 min 2 s` or `1 h 10 min`."""
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    minutes, second = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    if minutes:
        return f"{minutes} min {second} s" if second else f"{minutes} min"
    return f"{second} s"


def presence(seen: Person | Company) -> str:
    """How much someone is seen: `42 s · 3 shots · 1 photo`, without the parts that are zero."""
    parts = [duration(seen.seconds), counted(seen.shots, "shot")] if seen.shots else []
    return " · ".join([*parts, counted(seen.photos, "photo")] if seen.photos else parts)


def whereabouts(clue: Evidence | FirstAppearance, title: str) -> str:
    return f"{title} · {clue.photo or clock(clue.time or 0)}"


def hue(person: str) -> int:
    """A person's colour in degrees: the same on every page, and far from their neighbours'."""
    return round(int(person.removeprefix("p")) * _GOLDEN_ANGLE + 115) % 360


def without_folders(message: object) -> str:
    """Cut absolute paths down to their last part. Errors quote them, and reports get shared."""
    return _FOLDERS.sub("", str(message))


def certainty(confidence: float) -> str:
    """Rounded down, so that only the user's word reads as certain."""
    return "Confirmed" if confidence == 1 else f"{round(1000 * confidence) // 10}% sure"


def is_doubtful(confidence: float | None) -> bool:
    return confidence is not None and confidence < DOUBTFUL


def described(scanner: Scanner) -> str:
    models = (f"{name} (SHA-256 {sha[:12]}…)" for name, sha in scanner.models.items())
    tools = f"vidannot {scanner.vidannot_version}", f"{scanner.runtime} in {scanner.precision}"
    return ", ".join([*tools, *models])
