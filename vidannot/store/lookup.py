"""Finding an input by what the user typed."""

from collections import defaultdict
from pathlib import Path

from vidannot.errors import UsageError
from vidannot.paths import folded
from vidannot.store.records import Input
from vidannot.validation import suggestion


class InputLookup:
    """The input that the user means by a path, or else by an id, link, title or file name."""

    def __init__(self, inputs: list[Input], folder: Path) -> None:
        self._inputs = inputs
        self._known_by: dict[object, dict[str, Input]] = defaultdict(dict)
        for item in inputs:
            names = map(folded, (item.id, item.source, item.title, Path(item.source).name))
            place = item.place(folder)
            for key in (*names, *([place.resolve()] if place else [])):
                self._known_by[key][item.id] = item

    def find(self, typed: str) -> Input | None:
        found = self._known_by[Path(typed).resolve()] or self._known_by[folded(typed)]
        if len(found) > 1:
            raise UsageError(f"{typed!r} could be {' or '.join(found)}; give the id")
        return next(iter(found.values()), None)

    def called(self, typed: str) -> Input:
        if found := self.find(typed):
            return found
        raise self.unknown(typed)

    def unknown(self, typed: str) -> UsageError:
        hint = suggestion(typed, [item.source for item in self._inputs])
        return UsageError(f"no input is called {typed!r}{hint}")
