"""The list of the files that we wrote. Only stale ones are written again, and only ours deleted."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple, Self
from zlib import crc32

from pydantic_core import to_json

from vidannot.files import partial_of, whole_file, write_file
from vidannot.keys import Maker
from vidannot.paths import MEDIA_LINKS, STORE_FOLDER

log = logging.getLogger(__name__)


class Copy(NamedTuple):
    file: Path


Content = str | bytes | Path | Copy
"""A path stands for a link to it."""


class Output(NamedTuple):
    """A file of the output folder. It is only made when its `basis` has changed."""

    path: str
    make: Callable[[], Content]
    basis: tuple[object, ...] = ()

    @classmethod
    def of(cls, path: str, content: str | bytes) -> Self:
        return cls(path, lambda: content, (content,))


class Manifest:
    def __init__(self, folder: Path) -> None:
        self._folder, self._file = folder, folder / STORE_FOLDER / "published.json"
        self.entries: dict[str, list[Any]] = read_json(self._file) or _of_format_1(folder)
        """By path: the file's key, and for an export the checksums of what we may have written."""

    def update(self, outputs: Iterable[Output]) -> dict[str, OSError]:
        """Make these the folder's files. Returns why any export could not be changed."""
        digests: dict[int, bytes] = {}
        wanted = {output.path: output for output in outputs}
        keys = {path: _key(output, digests) for path, output in wanted.items()}
        due = [
            output
            for path, output in wanted.items()
            if self.entries.get(path, [""])[0] != keys[path]
            or not os.path.lexists(f"{self._folder}/{path}")
        ]
        # Users edit exports, so we must be able to tell ours from theirs, even after a kill.
        exports = {o.path: _encoded(o.make()) for o in due if o.path.startswith("exports/")}
        sums = {path: [crc32(data)] for path, data in exports.items()}
        for path, *_ in due:
            self.entries[path] = ["", *self.entries.get(path, [""])[1:], *sums.get(path, [])]
        if due:
            self._save()
        faults: dict[str, OSError] = {}
        for path in self.entries.keys() - wanted.keys():
            with _excusing_exports(path, faults):
                self._remove(path)
        for path, make, _ in due:
            with _excusing_exports(path, faults):
                self._write(path, exports[path] if path in exports else make())
                self.entries[path] = [keys[path], *sums.get(path, [])]
        self._save()
        return faults

    def _write(self, name: str, content: Content) -> None:
        path = self._folder / name
        if isinstance(content, Path):
            if not os.path.lexists(path) or self._is_ours(name):
                _link(path, content)
            return
        if isinstance(content, Copy):
            with whole_file(path) as partial:
                shutil.copyfile(content.file, partial)
            return
        if path.is_file() and not self._is_ours(name):
            names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            aside = path.rename(next(other for other in names if not other.exists()))
            log.warning("%s was edited. That version is now %s.", path, aside.name)
        write_file(path, content)

    def _remove(self, name: str) -> None:
        path = self._folder / name
        if (path.is_file() or path.is_symlink()) and self._is_ours(name):
            path.unlink()
        with suppress(OSError):
            partial_of(path).unlink()
        del self.entries[name]
        with suppress(OSError):
            for parent in takewhile(lambda parent: parent != self._folder, path.parents):
                parent.rmdir()

    def _is_ours(self, name: str) -> bool:
        path, (_, *sums) = self._folder / name, self.entries[name]
        if name.startswith(f"{MEDIA_LINKS}/"):  # Users put playable copies in place of links.
            return path.is_symlink() or path.stat().st_nlink > 1
        return not sums or crc32(path.read_bytes()) in sums

    def _save(self) -> None:
        write_file(self._file, json.dumps(self.entries, sort_keys=True))
        for old in self._folder.glob(".exports/*.json"):
            if old.name != "sidecars.json":
                old.unlink()


@contextmanager
def _excusing_exports(path: str, faults: dict[str, OSError]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not path.startswith("exports/"):
            raise
        faults[path] = error


@cache
def publisher() -> Maker:
    """Its version is a digest of its code and templates, so that any upgrade renews every file."""
    here = Path(__file__).parent
    files = sorted(
        [*here.rglob("*.py"), *here.rglob("*.html"), *here.with_name("results").glob("*.py")]
    )
    return Maker("publish", hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest())


def read_json(path: Path) -> dict[str, Any]:
    """A lost record is an empty one: every file then counts as the user's."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _key(output: Output, digests: dict[int, bytes]) -> str:
    """Many files share one large basis, so each object is digested once."""
    for part in output.basis:
        if id(part) not in digests:
            data = part if isinstance(part, bytes) else to_json(part)
            digests[id(part)] = hashlib.sha256(data).digest()
    parts = b"".join(digests[id(part)] for part in output.basis)
    return hashlib.sha256(str(publisher().version).encode() + parts).hexdigest()[:16]


def _encoded(content: Content) -> bytes:
    assert isinstance(content, str | bytes)
    return content.encode() if isinstance(content, str) else content


def _link(link: Path, file: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    try:
        link.symlink_to(file)
    except OSError:  # Windows keeps symbolic links for administrators and developers.
        with suppress(OSError):  # On another drive, the page asks for the file.
            link.hardlink_to(file)


def _of_format_1(folder: Path) -> dict[str, list[Any]]:
    """That format listed only its exports, in `.exports/`. Its other files go by their names."""
    if not (folder / ".exports/csv.json").exists():
        return {}
    lists = [path for path in folder.glob(".exports/*.json") if path.name != "sidecars.json"]
    entries = {f"exports/{n}": ["", crc] for path in lists for n, crc in read_json(path).items()}
    ours = [
        "inputs/*/annotations.json",
        "inputs/*/*/*-*.jpg",
        "report/*/*.html",
        "report/.*-digests",
    ]
    ours += ["index.html", "people.json"]
    files = [file for pattern in ours for file in folder.glob(pattern)]
    files += filter(Path.is_symlink, folder.glob("report/media/*"))
    return entries | {file.relative_to(folder).as_posix(): [""] for file in files}
