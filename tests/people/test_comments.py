import pytest

from vidannot.people.corrections import Corrections, Entry, parse_corrections, render_corrections

FACE = "a.mp4 at {}.000 s, box 0.1 0.1 0.2 0.2".format
OLD = f"""\
# Checked in May
people:
# the chair
- id: p1  # on the left
  faces:
  - {FACE(1)}  # blurred
# the admiral
- name: 'Grace # 2'  # ask her
  faces:  # from memory
  - {FACE(2)}
# the end
"""
CHAIR, ADMIRAL = Entry(id="p1", faces=[FACE(1)]), Entry(id="p2", name="Grace # 2", faces=[FACE(2)])


def written(*entries, tmp_path):
    text = render_corrections(Corrections(people=list(entries)), OLD)
    assert parse_corrections(text, tmp_path).people == list(entries)
    assert (
        sorted(
            text.count(c) for c in OLD.replace("# 2", "").split("#")[1:] for c in [c.split("\n")[0]]
        )
        == [1] * 8
    )
    return text


@pytest.mark.parametrize(
    "entries",
    [
        (ADMIRAL, CHAIR),
        (CHAIR.replace(name="Eileen", faces=[FACE(1), FACE(3)]), ADMIRAL),
        (Entry(id="p7", name="New", faces=[FACE(7)]), CHAIR, ADMIRAL.replace(name="Renamed")),
    ],
)
def test_comments_stay_with_their_person(entries, tmp_path):
    text = written(*entries, tmp_path=tmp_path)
    assert text.startswith("# Checked in May\n")
    assert "# the chair\n- id: p1  # on the left\n" in text
    assert "# the admiral\n- id: p2" in text
    assert f"{FACE(1)}  # blurred\n" in text
    assert f"faces:  # from memory\n  - {FACE(2)}" in text


def test_a_merged_persons_comments_go_to_the_one_who_stays(tmp_path):
    other = Entry(id="p9", faces=[FACE(9)])
    text = written(CHAIR.replace(faces=[FACE(1), FACE(2)]), other, tmp_path=tmp_path)
    assert "# the chair\n# the admiral\n- id: p1" in text
    assert text.index("# ask her") < text.index("p9")
