"""Reading the files that users type, with errors that name the file, the line and the way out."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from vidannot.errors import UsageError
from vidannot.limits import MAX_CONFIG_BYTES, MAX_YAML_DEPTH
from vidannot.validation import Model, validate

MAX_ALIASED_VALUES = 100_000
HINTS = {
    "quoted scalar": "close the quotes, and put Windows paths in single ones",
    "cannot start any token": "indent with spaces, not tabs; quote text that starts with a sign",
}
PASTED = {
    r"(?m)^```": "remove the ``` lines",
    r"(?m)^[ \-\w]*:?\xa0": "replace its no-break spaces with plain ones",
}
"""What copying from a web page leaves."""


def read_text(path: Path, limit: int = MAX_CONFIG_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise UsageError(f"{path}: the file is over the limit of {limit // 10**6} MB")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: not UTF-8 text; save it again as UTF-8") from error


def read_yaml(path: Path, model: type[Model]) -> Model:
    return validate(parse_yaml(read_text(path), path), model, path)


def parse_yaml(text: str, path: Path) -> Any:
    """Scalars stay text until the schema gives them a type, so `No` and `007` are as typed."""
    try:
        reader = _Reader(yaml.parse(text, yaml.CBaseLoader), len(text))
        documents = [reader.read(next(reader.events), 0) for _ in reader.document_starts()]
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        hint = next((f" ({hint})" for sign, hint in HINTS.items() if sign in str(error)), "")
        hint = next((f" ({why})" for sign, why in PASTED.items() if re.search(sign, text)), hint)
        raise UsageError(f"{path}: {line}{error.problem}{hint}") from error
    except yaml.YAMLError as error:
        raise UsageError(f"{path}: not YAML text: {str(error).splitlines()[0]}") from error
    if len(documents) > 1:
        raise UsageError(f"{path}: it holds several YAML documents; remove the `---` lines")
    return documents[0] or {} if documents else {}


class _Reader:
    """Builds values from YAML events, refusing repeated keys, deep nesting and alias bombs."""

    def __init__(self, events: Iterator[yaml.Event], length: int) -> None:
        self.events = events
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._count, self._max_count = 0, length + MAX_ALIASED_VALUES

    def document_starts(self) -> Iterator[yaml.Event]:
        return (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))

    def read(self, event: Any, depth: int) -> Any:
        if depth > MAX_YAML_DEPTH:
            raise _fault(event, f"nested deeper than the limit of {MAX_YAML_DEPTH} levels")
        before = self._count
        self._count += 1
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _fault(event, f"unknown alias *{event.anchor}; quote text that starts with *")
            value, size = self._anchors[event.anchor]
            self._count += size
            if self._count > self._max_count:
                raise _fault(event, f"aliases repeat over {MAX_ALIASED_VALUES:,} values")
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.read(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - before
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise _fault(key, "a key must be plain text")
            if key.value in mapping:
                raise _fault(key, f"{key.value!r} is given twice")
            mapping[key.value] = self.read(next(self.events), depth + 1)
        # A key with nothing after it is as good as absent.
        return {key: value for key, value in mapping.items() if value is not None}

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event


def _fault(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
