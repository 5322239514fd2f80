"""What the review pages ask about and choose from, as JSON."""

from pydantic import JsonValue

from vidannot.paths import folded
from vidannot.publish.report import text, views
from vidannot.results import Collection, Person, label_of
from vidannot.review.doubts import doubts

_FACES_IN_A_QUESTION, _CLUES_IN_A_QUESTION = 5, 2


def choices(collection: Collection) -> dict[str, JsonValue]:
    """Everyone that a face can be given to, and everything that can be restored."""
    titles = {each.id: each.title for each in collection.inputs}
    return {
        "people": [
            {
                "id": person.id,
                "label": person.label_or_guess,
                "note": text.presence(person),
                "thumbnail": person.thumbnail,
                "company": [other.person for other in person.appears_with],
            }
            for person in collection.people
        ],
        "hidden": [
            {
                "id": item.id,
                "label": "A face" if "-" in item.id else label_of(item.id, item.name),
                "note": text.whereabouts(item.place, titles[item.place.input]),
                "thumbnail": item.thumbnail,
            }
            for item in collection.hidden
        ],
    }


def about_doubts(collection: Collection, limit: int) -> JsonValue:
    """A doubtful face comes with its person's other faces."""
    people, seen = {p.id: p for p in collection.people}, views.appearances(collection)
    found = doubts(collection, limit)
    for doubt in found:
        if person := people.get(str(doubt.get("person"))):
            others = [
                place._replace(faces=[f for f in place.faces if f.face != doubt["key"]])
                for place in seen[person.id]
            ]
            doubt["person"] = _card(person, others, person.label_or_guess)
    return [*found]


def about_pairs(collection: Collection, pairs: list[tuple[str, str]]) -> JsonValue:
    people, seen = {p.id: p for p in collection.people}, views.appearances(collection)
    return [[_card(people[p], seen[p], people[p].label_or_guess) for p in pair] for pair in pairs]


def about_names(collection: Collection) -> JsonValue:
    """Each suggested name with its evidence, and the id of anyone who has that name."""
    seen = views.appearances(collection)
    holders = {folded(person.name): person.id for person in collection.people if person.name}
    titles = {each.id: each.title for each in collection.inputs}
    return [
        {
            "person": _card(person, seen[person.id], person.label),
            "name": person.suggested_name,
            "role": person.suggested_role,
            "holder": holders.get(folded(person.suggested_name)),
            "evidence": [
                {"picture": clue.picture, "where": text.whereabouts(clue, titles[clue.input])}
                for clue in person.evidence[:_CLUES_IN_A_QUESTION]
            ],
        }
        for person in collection.people
        if person.suggested_name
    ]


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
