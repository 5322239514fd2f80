"""Names for content, which stay the same when a file is moved or renamed."""

import hashlib
import stat
from pathlib import Path

from vidannot.errors import InputError
from vidannot.keys import Maker

FINGERPRINTER = Maker("fingerprint", 1)
BLOCK, MAX_BLOCKS = 256 * 1024, 1024


def fingerprint(path: Path) -> str:
    """SHA-256 of the size and content. Above 256 MB, of 1,024 evenly spaced blocks."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("not a regular file")
        content = hashlib.sha256(str(status.st_size).encode())
        blocks = min(MAX_BLOCKS, -(-status.st_size // BLOCK))
        with path.open("rb") as file:
            for index in range(blocks):
                if blocks == MAX_BLOCKS:
                    file.seek(max(0, status.st_size - BLOCK) * index // (blocks - 1))
                content.update(file.read(BLOCK))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    return content.hexdigest()[:24]
