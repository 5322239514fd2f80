"""Ids that stay with their people from run to run, and are never given to someone else."""

from collections import Counter

from vidannot.store.contents import Contents
from vidannot.store.places import Place, TrackKey

ANCHORS = 20
"""Faces remembered for each id, by which it finds its person again."""


class Ids:
    def __init__(self, contents: Contents, taken: list[str]) -> None:
        """`taken` are the ids in people.yaml, which may be older than the database."""
        self._contents, self._store = contents, contents.store
        last = max((int(person[1:]) for person in taken), default=0)
        self._store.put("last id", "", max(last, self._store.get("last id") or 0))

    def fresh(self) -> str:
        number = self._store.get("last id") + 1
        self._store.put("last id", "", number)
        return f"p{number}"

    def fresh_for(self, reason: str) -> str:
        """A fresh id, and then the same one whenever the same reason is given."""
        person: str = self._store.get("spare id", reason) or self.fresh()
        self._store.put("spare id", reason, person)
        return person

    def assign(self, clusters: list[list[TrackKey]]) -> list[str]:
        """Each id goes to the cluster that holds most of its remembered faces."""
        cluster_of = {track: index for index, tracks in enumerate(clusters) for track in tracks}
        anchors: dict[str, list[Place]] = self._store.get("anchors") or {}
        votes = Counter(
            (person, cluster_of[track])
            for person, places in anchors.items()
            for place in places
            for _, track in self._contents.locator.find(Place(*place))
            if track in cluster_of
        )
        ids: dict[int, str] = {}
        given = set()
        for person, index in sorted(votes, key=lambda vote: (-votes[vote], int(vote[0][1:]))):
            if index not in ids and person not in given:
                ids[index] = person
                given.add(person)
        for index, tracks in enumerate(clusters):
            ids[index] = ids.get(index) or self.fresh()
            best = self._contents.best_first(tracks)[:ANCHORS]
            anchors[ids[index]] = [self._contents.place(track) for track in best]
        self._store.put("anchors", "", anchors)
        return [ids[index] for index in range(len(clusters))]
