"""How sure it is that a face is with the right person."""

from collections.abc import Iterator

import numpy as np

from vidannot.identify.blocks import nearest_pairs
from vidannot.identify.clustering import Clusterer, Group
from vidannot.scan.observations import TrackId

SOFTNESS = 0.06
"""An answer is e times less likely for each step of this size in (distance / threshold)²."""
ALONE = (1.3, 0.85)
"""What being alone costs in those units, at quality 0 and 1. A poor face lies far even from its
own person, so it says little that nobody is near."""


def confidences(
    members: list[Group], people: list[Group], clusterer: Clusterer
) -> dict[TrackId, float]:
    """For the tracks of the people, who were made of the members.

    A member has three answers: the rest of its person, the nearest other person, and nobody else,
    which lies near the threshold. Its confidence is the share of the one that it was given.
    """
    if not people:
        return {}
    clusterer = clusterer.roughly()
    home = {track: number for number, person in enumerate(people) for track in person.tracks}
    members = [member for member in members if member.tracks[0] in home]
    owners = [home[member.tracks[0]] for member in members]
    rivals: dict[int, Group] = {}
    for index, other in nearest_pairs(clusterer.sketches(members), -1, np.array(owners)):
        if members[index].frames.isdisjoint(people[owners[other]].frames):
            rivals.setdefault(index, people[owners[other]])
    found: dict[TrackId, float] = {}
    for index, rest in _each_with_the_rest(members, owners, people):
        others = [group for group in (rest, rivals.get(index)) if group]
        apart = clusterer.distances(members[index], others) if others else np.empty(0)
        alone = 1 if rest else np.interp(members[index].quality, (0, 1), ALONE)
        costs = np.append((apart / clusterer.threshold) ** 2, alone) / SOFTNESS
        odds = np.exp(costs.min() - costs)
        found |= dict.fromkeys(members[index].tracks, float(odds[0 if rest else -1] / odds.sum()))
    return found


def _each_with_the_rest(
    members: list[Group], owners: list[int], people: list[Group]
) -> Iterator[tuple[int, Group | None]]:
    """Each member's index, and its person without it: a face is no evidence for itself."""
    by_person: dict[int, list[int]] = {}
    for index, owner in enumerate(owners):
        by_person.setdefault(owner, []).append(index)
    for owner, own in by_person.items():
        person = people[owner]
        for index in own:
            if len(own) == 1:
                yield index, None
            elif any(face is shown for face in members[index].faces for shown in person.faces):
                yield index, Group.join([members[other] for other in own if other != index])
            else:
                yield index, person
