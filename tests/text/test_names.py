"""Telling captions from other text, and joining readings into lines."""

import pytest

from vidannot.people.suggestions import ENOUGH
from vidannot.results import TextLine
from vidannot.scan.analyser import Part
from vidannot.scan.analysers.text import Lines, Text
from vidannot.search.words import matcher
from vidannot.text.layout import weighed
from vidannot.text.lines import Line, merged
from vidannot.text.wording import name_in


def line(text, start=0, end=3, y=0.75, height=0.06, x=0.1, width=0.3):
    box = x, y, width, height
    return Line(text=text, start=start, end=end, box=box, confidence=0.9, caption=name_in(text))


def names(*lines):
    captions = filter(None, (each.caption for each in weighed(list(lines))))
    return [(caption.name, caption.role) for caption in captions if caption.weight >= ENOUGH]


def stacked(text):
    """Lines of one size are parted by `|`, and a smaller one follows `/`."""
    first, _, second = text.replace("|", "/").partition("/")
    return [line(first)] + [line(second, y=0.81, height=0.06 if "|" in text else 0.04)] * bool(
        second
    )


@pytest.mark.parametrize(
    ("text", "name", "role"),
    [
        ("Rosa Parks", "Rosa Parks", None),
        ("BARBARA MCCLINTOCK/Biologist", "Barbara McClintock", "Biologist"),
        ("Wangari Maathai/Green Belt founder", "Wangari Maathai", "Green Belt founder"),
        ("Prof. Chien-Shiung Wu", "Prof. Chien-Shiung Wu", None),
        ("LUDWIG VAN BEETHOVEN, COMPOSER", "Ludwig van Beethoven", "COMPOSER"),
        ("President Nelson Mandela", "Nelson Mandela", "President"),
        ("Health Minister|Aneurin Bevan", "Aneurin Bevan", "Health Minister"),
        ("Marie Curie/Paris", "Marie Curie", "Paris"),
        ("Édith Piaf/Chanteuse", "Édith Piaf", "Chanteuse"),
        ("ROSAPARKS/Campaigner", "Rosa Parks", "Campaigner"),
        ("教授：吳健雄", "吳健雄", "教授"),
    ],
)
def test_captions(text, name, role):
    assert names(*stacked(text)) == [(name, role)]


@pytest.mark.parametrize(
    "text",
    [
        *("BREAKING NEWS", "New York", "Santa Monica/California", "Software Engineer", "Maria"),
        *("ROSA PARKS ARRESTED", "Rosa Parks: I will not move", "Rosa Parks's bus", "Rosa Parks."),
        *(
            "Directed by|Satyajit Ray",
            "Photo: Ansel Adams",
            "Vote Rosa Parks",
            "Rosa Parks/reporting",
        ),
        *("Rosa Parks|was on the bus", "Maria, the doctor is here", "Rosa Parks|Marie Curie"),
    ],
)
def test_other_text(text):
    assert names(*stacked(text)) == []


def test_a_name_where_subtitles_stand_is_a_subtitle():
    speech = [line("and who was it then", 0, 2), line("it was somebody else", 2, 4)]
    assert names(*speech, line("Rosa Parks", 4, 6)) == []


@pytest.mark.parametrize(
    ("readings", "lines"),
    [
        (
            [("Rosa Pa", 0, 0.3), ("Rosa Parks", 0.3, 2), ("Rosa Parks", 2.5, 4)],
            [("Rosa Parks", 0, 4)],
        ),
        ([("9:58", 0, 60), ("9:59", 60, 120), ("10:00", 120, 180)], [("9:58", 0, 180)]),
        ([("Chapter 1", 0, 3), ("Chapter 2", 3, 6)], None),
        ([("Rosa Parks", 0, 3), ("Rosa Parks", 6, 9)], None),
    ],
)
def test_readings_become_lines(readings, lines):
    found = merged(line(*each) for each in readings)
    assert [(each.text, each.start, each.end) for each in found] == (lines or readings)


def test_a_line_goes_on_across_segments_and_keeps_its_crop():
    def part(*lines):
        numbered = [x.replace(caption=x.caption.replace(picture=n)) for n, x in enumerate(lines)]
        return Part(Lines(lines=numbered), [0])

    first = part(line("Marie Curie", 0, 2), line("Rosa Parks", 8, 10))
    record, sources = Text.join(
        [first, part(line("Rosa Parks", 10, 12), line("Niels Bohr", 20, 22))]
    )
    assert [(x.end, x.caption.picture) for x in record.lines] == [(2, 0), (12, 1), (22, 2)]
    assert sources == [(0, 0), (0, 1), (1, 1)]


WORDS = [
    ("cafe MUNCHEN", "Café München", True),
    ("modern", "M0DEM art", True),
    ("parliament", "Parlament sits", True),
    ("news", "BREAKING NEWS", True),
    ("engineer", "SOFTWAREENGINEER", True),
    ("平安", "報平安中心", True),
    ("straße", "STRASSE", True),
    ("art", "Labour Party", False),
    ("trump", "full spectrum", False),
    ("2015", "2016 and 20150", False),
    ("red bus", "red car", False),
]


@pytest.mark.parametrize(("query", "text", "is_found"), WORDS)
def test_words(query, text, is_found):
    read = TextLine(text=text, start=0, end=1, box=(0, 0, 1, 1), confidence=1)
    assert bool(matcher(query)([read])) == is_found
