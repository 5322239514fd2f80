"""How much a likeness says, given who else is in the collection."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vidannot.faces.description import Vector

SAMPLE = 2000
ROWS_AT_ONCE = 100
SAME_COSINE = 0.5
"""Strangers are hardly ever this alike, which is enough for a rough count of people."""
FEW = 100
"""Among far fewer people, the average face is partly their own."""
MANY = 2000
STRICTNESS = 0.015
"""Beyond `MANY` people, distances grow by this share whenever their number grows by a factor of e.
Chance likenesses become rarer at about that rate, so each person's risk stays the same."""


@dataclass(frozen=True, eq=False)
class Crowd:
    people: float
    """An estimate."""
    average: Vector
    """Their mean embedding, shrunk to nothing if they are few."""
    radius: float
    """Their mean distance from it."""

    @classmethod
    def of(cls, embeddings: Vector) -> Self:
        """Each person counts once: a face weighs the inverse of the number that are like it."""
        sample = embeddings[:: 1 + len(embeddings) // SAMPLE]
        parts = np.array_split(sample, 1 + len(sample) // ROWS_AT_ONCE)
        alike = np.concatenate([(part @ embeddings.T > SAME_COSINE).sum(axis=1) for part in parts])
        weights = len(embeddings) / len(sample) / alike.clip(1)
        average = weights @ sample / (weights.sum() + FEW)
        radius = np.average(np.linalg.norm(sample - average, axis=1), weights=weights)
        return cls(weights.sum(), average, radius)

    @property
    def weight(self) -> float:
        """How far its average can be trusted, from 0 to 1."""
        return self.people / (self.people + FEW)

    def stretch(self, embeddings: Vector) -> Vector:
        """A factor for each face. The squared distance of two faces grows by both of theirs.

        A face near the average resembles many strangers. Dividing by its distance from there
        comes close to comparing the faces by how they differ from the average.
        """
        own = np.linalg.norm(embeddings - self.average, axis=1)
        return np.asarray(self.radius / own * (1 + STRICTNESS * np.log1p(self.people / MANY)))
