"""Which OCR models to use: those that come with RapidOCR, or the user's own."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from vidannot.errors import UsageError, needs_extra
from vidannot.keys import digest


class OcrModels(NamedTuple):
    detector: Path
    recogniser: Path
    characters: Path | None
    """For a recogniser that does not list its own."""

    @property
    def checksum(self) -> str:
        return digest(*(hashlib.sha256(path.read_bytes()).hexdigest() for path in self if path))


def find_ocr_models(folder: Path | None) -> OcrModels:
    """A folder must hold a recogniser. The usual detector serves for any script."""
    with needs_extra("text", "Reading text"):
        package = find_spec("rapidocr")
        if not (package and package.origin and find_spec("mimesis") and find_spec("spellchecker")):
            raise ImportError
    own = Path(package.origin).with_name("models")
    detector, recogniser = (own / f"PP-OCRv6_{part}_small.onnx" for part in ("det", "rec"))
    if folder is None:
        return OcrModels(detector, recogniser, None)
    if not folder.is_dir():
        raise UsageError(f"text_models: {folder}: no such folder")
    if not (theirs := _only(folder, "*rec*.onnx")):
        raise UsageError(f"text_models: {folder}: it holds no recogniser, named like rec.onnx")
    return OcrModels(_only(folder, "*det*.onnx") or detector, theirs, _only(folder, "*.txt"))


def _only(folder: Path, pattern: str) -> Path | None:
    found = sorted(p for p in folder.glob("[!.]*") if Path(p.name.lower()).match(pattern))
    if found[1:]:
        raise UsageError(f"text_models: {folder}: keep one of {found[0].name} and {found[1].name}")
    return found[0] if found else None
