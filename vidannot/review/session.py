"""An output folder under review: its current results, its edits, and what may be served."""

import os
import threading
from pathlib import Path

from pydantic import JsonValue

from vidannot.errors import VidannotError
from vidannot.folder import closest_pairs, correct, load, refresh
from vidannot.paths import folded
from vidannot.people.edits import Edit
from vidannot.publish.manifest import Manifest
from vidannot.publish.report import text, views
from vidannot.publish.report.media import media_files
from vidannot.results import Collection, Person

_PUBLISHED = ("report", "exports")
_FACES_IN_A_QUESTION, _CLUES_IN_A_QUESTION = 5, 2


class Review:
    """Safe to call from several threads. The folder is changed by one call at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._lock = threading.Lock()
        self._adopt(refresh(folder))

    def catch_up(self) -> str | None:
        """Take in what an editor or another command changed. Returns why that failed, if it did."""
        with self._lock:
            try:
                if self._stamps != self._read_stamps():
                    self._adopt(load(self.folder))
            except (VidannotError, OSError) as error:
                return str(error)
        return None

    def edit(self, edit: Edit) -> None:
        with self._lock:
            self._adopt(correct(self.folder, edit))

    def people(self) -> JsonValue:
        """Everyone that a face can be given to, and everything that can be restored."""
        self.catch_up()
        return {
            "people": [
                {"id": person.id, "label": person.label_or_guess, "thumbnail": person.thumbnail}
                for person in self._collection.people
            ],
            "hidden": [
                {"id": item.id, "label": item.name or item.id, "thumbnail": item.thumbnail}
                for item in self._collection.hidden
            ],
        }

    def pairs(self, limit: int) -> JsonValue:
        """The people who are most likely to be one, with some of their faces."""
        self.catch_up()
        with self._lock:
            pairs = closest_pairs(self.folder, limit)
            collection = self._collection
        people = {person.id: person for person in collection.people}
        seen = views.appearances(collection)
        return [
            [_card(people[p], seen[p], people[p].label_or_guess) for p in pair] for pair in pairs
        ]

    @property
    def suggested(self) -> list[Person]:
        return [person for person in self._collection.people if person.suggested_name]

    def suggestions(self) -> JsonValue:
        """Each suggested name with its evidence, and the id of anyone who has that name."""
        self.catch_up()
        collection, seen = self._collection, views.appearances(self._collection)
        holders = {folded(person.name): person.id for person in collection.people if person.name}
        titles = {each.id: each.title for each in (*collection.videos, *collection.albums)}
        return [
            {
                "person": _card(person, seen[person.id], person.label),
                "name": person.suggested_name,
                "role": person.suggested_role,
                "holder": holders.get(folded(person.suggested_name or "")),
                "evidence": [
                    {
                        "picture": clue.picture,
                        "where": text.whereabouts(clue, titles[clue.input]),
                    }
                    for clue in person.evidence[:_CLUES_IN_A_QUESTION]
                ],
            }
            for person in self.suggested
        ]

    def file(self, address: str) -> Path | None:
        """The file at `address`, if it belongs to the report or is an annotated video."""
        file = self._videos.get(address, self.folder / address)
        if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on impossible names.
            return None
        if address in self._videos:
            return file
        parts = address.split("/")
        published = parts[0] in _PUBLISHED and not any(part.startswith(".") for part in parts)
        listed = published or address in self._results
        return file if listed and file.resolve() == file else None  # No link leads elsewhere.

    def _adopt(self, collection: Collection) -> None:
        self._collection = collection
        self._stamps = self._read_stamps()
        self._videos = dict(media_files(collection).values())
        self._results = Manifest(self.folder).entries

    def _read_stamps(self) -> list[int]:
        files = (self.folder / name for name in ("people.yaml", "people.json", "index.html"))
        return [file.stat().st_mtime_ns if file.exists() else 0 for file in files]


def _card(person: Person, inputs: list[views.Appearances], label: str) -> JsonValue:
    faces = [face for place in inputs for face in place.faces if face.thumbnail != person.thumbnail]
    shown = views.sample(faces, _FACES_IN_A_QUESTION, prefer="thumbnail")
    more = f" and {len(inputs) - 1} more" if inputs[1:] else ""
    return {
        "id": person.id,
        "label": label,
        "summary": text.presence(person) + "".join(f" · {i.title}{more}" for i in inputs[:1]),
        "thumbnail": person.thumbnail,
        "faces": [face.thumbnail for face in shown],
    }
