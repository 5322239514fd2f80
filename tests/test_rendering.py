"""Reels, clips and contact sheets, read back frame by frame."""

import subprocess
import sys

import av
import pytest
from PIL import Image, PdfParser

import vidannot
from tests.tapes import beeps, numbers, tape
from vidannot.errors import InputError, UsageError
from vidannot.media import excerpts
from vidannot.rendering import sheets

CAST = ["collins", "hopper", "rocket", "hopper", "rocket", "hopper", "collins"]


@pytest.fixture(scope="module")
def tapes(tmp_path_factory, models):
    """Collins is p1: at both ends of `a` and `b`, far enough apart to seek, and once in `c`."""
    folder = tmp_path_factory.mktemp("tapes")
    files = [
        tape(folder / "a.ts", CAST),
        tape(folder / "b.mkv", CAST, rate=50, codec="mpeg4", sound="aac"),
        tape(folder / "c.avi", ["rocket", "collins"], codec="mpeg4", sound=None),
    ]
    return vidannot.annotate(files, folder / "out", config={"models": models}).folder


def shown(path):
    return [number for _, number in numbers(path)]


def test_a_reel_is_frame_exact_with_its_sound_in_step(tapes, tmp_path, caplog):
    found = vidannot.find(tapes, people="p1", inputs=["c.avi", "a.ts"])
    [reel] = vidannot.render(tapes, tmp_path / "reel.mp4", found)
    assert shown(reel) == [*range(50), *range(300, 350), *range(50, 100)]
    assert [time for time, _ in numbers(reel)] == pytest.approx([n / 25 for n in range(150)])
    assert beeps(reel) == pytest.approx([0.2, 2.2], abs=0.02)
    assert caplog.messages == ["c.avi has no sound, so its shots are silent."]
    with av.open(str(reel)) as container:
        sound = container.streams.audio[0]
        assert float(sound.duration * sound.time_base) == pytest.approx(6, abs=0.03)


def test_other_rates_take_that_of_most_footage(tapes, tmp_path):
    [reel] = vidannot.render(tapes, tmp_path / "reel.mp4", vidannot.find(tapes, people="p1"))
    assert shown(reel)[100:200] == [*range(0, 100, 2), *range(600, 700, 2)]
    assert beeps(reel) == pytest.approx([0.2, 2.2, 4.1, 6.1], abs=0.025)


def test_the_command_writes_a_clip_for_each_shot_of_any_person_given(tapes, tmp_path):
    words = ["render", tapes, "--person", "p1", "--person", "p2", "--input", "a.ts"]
    command = [sys.executable, "-m", "vidannot", *words, "--clips", tmp_path / "my clips"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [line[-7:-4] for line in lines] == ["001", "002", "004", "006", "007"]
    assert (shown(lines[2]), beeps(lines[2])) == (
        [*range(150, 200)],
        [pytest.approx(0.2, abs=0.02)],
    )


@pytest.mark.parametrize("name", ["a.ts", "b.mkv"])
def test_clips_take_one_reading_and_each_has_its_own_sound(tapes, tmp_path, monkeypatch, name):
    opened, video = [], excerpts.Video
    monkeypatch.setattr(excerpts, "Video", lambda *given: opened.append(1) or video(*given))
    clips = vidannot.render(tapes, None, vidannot.find(tapes, inputs=name), clips=tmp_path)
    frames = [number for clip in clips for number in shown(clip)]
    assert (len(opened), frames) == (1, [*range(350 if name == "a.ts" else 700)])
    first = pytest.approx(0.2 if name == "a.ts" else 0.1, abs=0.025)
    assert [beeps(clip) for clip in clips] == [[first]] * len(CAST)


def test_a_sheet_has_a_cell_for_each_shot(tapes, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "ON_A_PAGE", 4)
    [picture] = vidannot.render(tapes, tmp_path / "Sheet.JPG")
    assert Image.open(picture).size == tuple(4 * side + sheets.GAP for side in sheets.CELL)
    [pdf] = vidannot.render(tapes, tmp_path / "sheet.pdf")
    with PdfParser.PdfParser(str(pdf)) as parsed:
        pages = [parsed.read_indirect(page)[b"Resources"][b"XObject"] for page in parsed.pages]
        assert len({bytes(parsed.read_indirect(page[b"image"]).buf) for page in pages}) == 4
    cells = sheets._cells(vidannot.load(tapes), vidannot.find(tapes, people="p1", inputs="c.avi"))
    assert [cell.lines for cell in cells] == [
        ("00:00:02:00 to 00:00:04:00", "Shot 2 of c", "Person 1")
    ]


def test_nothing_is_overwritten_unasked_and_an_input_never(tapes, tmp_path, out, album):
    (mine := tmp_path / "mine.pdf").write_text("mine")
    with pytest.raises(UsageError, match=r"mine\.pdf exists"):
        vidannot.render(tapes, mine, clips=tmp_path / "clips")
    assert (mine.read_text(), (tmp_path / "clips").exists()) == ("mine", False)
    vidannot.render(tapes, mine, force=True)
    assert mine.read_bytes().startswith(b"%PDF")
    with pytest.raises(UsageError, match="one of the inputs"):
        vidannot.render(out, album / "both.jpg", force=True)


def test_what_cannot_be_rendered_is_named(tapes, tmp_path):
    with pytest.raises(UsageError, match=r"ends in \.mp4"):
        vidannot.render(tapes, tmp_path / "reel.gif")
    with pytest.raises(UsageError, match="nothing matches"):
        vidannot.render(tapes, tmp_path / "reel.mp4", [])
    film = tape(tmp_path / "gone.ts", ["rocket"])
    vidannot.annotate(film, tmp_path / "out", method="classic")
    for harm, cause in (lambda: film.write_text("junk"), "not a video"), (film.unlink, "is gone"):
        harm()
        with pytest.raises(InputError, match=rf"gone\.ts: .*{cause}"):
            vidannot.render(tmp_path / "out", tmp_path / "reel.mp4")
    assert not list(tmp_path.glob("*reel*"))
