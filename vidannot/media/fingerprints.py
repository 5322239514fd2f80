"""Names for a file's picture, which tagging, moving and renaming leave as they are."""

import hashlib
import stat
from collections.abc import Callable
from pathlib import Path

from vidannot.errors import InputError
from vidannot.keys import Maker, digest
from vidannot.values import Value

FINGERPRINTER = Maker("fingerprint", 3)
_BLOCK, _MAX_BLOCKS = 256 * 1024, 1024


class Fingerprint(Value):
    content: str
    """A digest of all the coded picture data. Corrections refer to it, so it must never change."""
    view: str = ""
    """A digest of the tags that say how to show it. With others, it must be scanned again."""
    seconds: float = 0
    entries: list[float] = []
    """The times of the keyframes at which its segments begin, after the first."""
    former: str = ""
    """Its name in format 1, if that was asked for."""

    @property
    def as_shown(self) -> str:
        return self.content + self.view

    @property
    def names(self) -> set[str]:
        return {self.content, self.former} - {""}


def is_of_format_1(name: str) -> bool:
    return len(name) == 24


def fingerprint(
    path: Path, *, is_photo: bool, former: bool = False, beat: Callable[[], None] = lambda: None
) -> Fingerprint:
    """`beat` is called as reading goes on."""
    from vidannot.media.coded import hash_photo, hash_video

    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("not a regular file")
        if not status.st_size:
            raise InputError("the file is empty")
        content = hashlib.sha256()

        def take(data: bytes) -> None:
            content.update(data)
            beat()

        tags, seconds, entries = (
            (hash_photo(path, take), 0, []) if is_photo else hash_video(path, take)
        )
        return Fingerprint(
            content=content.hexdigest()[:32],
            view=digest(tags),
            seconds=seconds,
            entries=entries,
            former=_of_format_1(path, status.st_size) if former else "",
        )
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def _of_format_1(path: Path, size: int) -> str:
    """SHA-256 of the size and the whole file. Above 256 MB, of 1,024 evenly spaced blocks."""
    content, blocks = hashlib.sha256(str(size).encode()), min(_MAX_BLOCKS, -(-size // _BLOCK))
    with path.open("rb") as file:
        for index in range(blocks):
            if blocks == _MAX_BLOCKS:
                file.seek(max(0, size - _BLOCK) * index // (blocks - 1))
            content.update(file.read(_BLOCK))
    return content.hexdigest()[:24]
