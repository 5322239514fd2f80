"""One contract for both timeline formats. They are read by pycmx and OpenTimelineIO."""

import json
import random
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import pycmx
import pytest

from tests.publish.exports import samples
from tests.publish.exports.samples import (
    ADA,
    BOB,
    UNNAMED,
    collection,
    export,
    person,
    track,
    video,
)

otio = pytest.importorskip("opentimelineio")

FILM, NTSC, NTSC_DOUBLE = "24000/1001", "30000/1001", "60000/1001"


class Clip(NamedTuple):
    name: str
    start: int
    end: int
    markers: list[tuple[int, str]]


def edl(path):
    with path.open(encoding="utf-8") as file:
        return pycmx.parse_cmx3600(file)


def edits(path):
    return [edit for event in edl(path).events for edit in event.edits]


def read_edl(path, rate):
    def frame(timecode):
        return round(otio.opentime.from_timecode(timecode, rate).value)

    events = list(edl(path).events)
    assert all(a.record_out == b.record_in for a, b in pairwise(edits(path)))
    for event in events:
        [edit] = event.edits
        start, end = frame(edit.source_in), frame(edit.source_out)
        assert frame(edit.record_out) - frame(edit.record_in) == end - start
        notes = [item.text.split(None, 3) for item in event.statements if hasattr(item, "text")]
        shift = start - frame(edit.record_in)
        yield Clip(edit.clip_name, start, end, [(frame(n[1]) + shift, n[3]) for n in notes])


def otio_tracks(path):
    """As the library writes them again, which shows what it understood."""
    again = otio.core.serialize_json_to_string(otio.core.deserialize_json_from_file(str(path)))
    return [item["children"] for item in json.loads(again)["tracks"]["children"]]


def read_otio(path, rate):
    timeline = otio.core.deserialize_json_from_file(str(path))
    for clip in timeline.video_tracks()[0]:
        start, end = clip.source_range.start_time, clip.source_range.end_time_exclusive()
        assert start.rate == end.rate == rate
        markers = [(marker.marked_range.start_time.value, marker.name) for marker in clip.markers]
        yield Clip(clip.name, start.value, end.value, markers)


@pytest.fixture(params=["edl", "otio"])
def clips(request, tmp_path):
    def export_and_read(*films, person=None):
        [path] = export(collection(tmp_path, *films), [request.param], person=person)
        read = read_edl if request.param == "edl" else read_otio
        return list(read(path, float(Fraction(films[0].video.frame_rate))))

    return export_and_read


def spans(clips):
    return [(clip.start, clip.end) for clip in clips]


def test_a_clip_for_each_shot_whose_out_point_is_the_next_in_point(clips):
    assert clips(video([0, 50, 51, 75], [[ADA, UNNAMED], [], [BOB]])) == [
        Clip("film.mp4", 0, 50, [(0, "Ada"), (1, "Person 3")]),
        Clip("film.mp4", 50, 51, []),
        Clip("film.mp4", 51, 75, [(51, "Bob")]),
    ]


@pytest.mark.parametrize(
    ("rate", "timecode", "first"),
    [
        (FILM, None, 0),
        (FILM, "00:59:50:00", 86_160),
        ("25", "10:00:00:00", 900_000),
        (NTSC, "01:00:00:00", 108_000),
        (NTSC, "01:00:00;00", 107_892),
        (NTSC, "00:01:00;02", 1800),
        (NTSC_DOUBLE, "01:00:00;00", 215_784),
    ],
)
def test_no_drift_over_three_hours_from_any_source_timecode(clips, rate, timecode, first):
    length = round(3 * 3600 * Fraction(rate))
    cuts = sorted({0, 1799, 1800, 17_982, length, *random.Random(1).sample(range(length), 1100)})
    film = video(cuts, [[]] * (len(cuts) - 1), rate=rate, timecode=timecode)
    assert spans(clips(film)) == list(pairwise(first + cut for cut in cuts))


@pytest.mark.parametrize(
    ("timecode", "mode", "labels"),
    [
        ("00:00:00;00", "DROP FRAME", ["00:00:59;29", "00:01:00;02", "00:10:00;00", "02:00:00;00"]),
        (None, "NON-DROP FRAME", ["00:00:59:29", "00:01:00:00", "00:09:59:12", "01:59:52:24"]),
    ],
)
def test_drop_frame_only_where_the_source_has_it(tmp_path, timecode, mode, labels):
    film = video([0, 1799, 1800, 17_982, 215_784], [[]] * 4, rate=NTSC, timecode=timecode)
    [path] = export(collection(tmp_path, film), ["edl"])
    assert f"FCM: {mode}" in path.read_text().splitlines()
    assert [edit.source_out for edit in edits(path)] == labels


def test_the_record_side_follows_the_source_except_over_midnight(tmp_path):
    day = video([0, 50], [[]], id="day", timecode="10:00:00:00")
    night = video([0, 50], [[]], id="night", timecode="23:59:59:00")
    found = [edits(path)[0] for path in export(collection(tmp_path, day, night), ["edl"])]
    assert [(edit.source_out, edit.record_in, edit.record_out) for edit in found] == [
        ("10:00:02:00", "10:00:00:00", "10:00:02:00"),
        ("00:00:01:00", "00:00:00:00", "00:00:02:00"),
    ]


def test_a_late_picture_and_a_time_range_keep_their_frames(clips):
    film = video([240, 300, 480], [[ADA], []], rate=FILM, picture_start=0.834)
    assert clips(film) == [
        Clip("film.mp4", 240, 300, [(240, "Ada")]),
        Clip("film.mp4", 300, 480, []),
    ]


def test_variable_rate_is_cut_by_time_and_every_clip_has_length(clips):
    times = [0, 4, 4.01, 8, 8.005]
    film = video([0, 30, 31, 500, 501], [[ADA]] * 4, times=times, variable_rate=True)
    assert spans(clips(film)) == [(0, 100), (100, 101), (101, 200), (200, 201)]


def test_markers_stay_in_their_clip_on_frames_of_their_own(clips):
    film = video([0, 50, 51], [[ADA, BOB, UNNAMED], [ADA, BOB]])
    film.tracks[:3] = [track(ADA, 0, 1.96, 2), track(BOB, 0, 1.96, 2), track(UNNAMED, 0, 1, 1.2)]
    film.tracks.extend([track(UNNAMED, 0, 1.5, 2), track(None, 0, 0, 2)])
    assert [clip.markers for clip in clips(film)] == [
        [(25, "Person 3"), (48, "Ada"), (49, "Bob")],
        [(50, "Ada"), (50, "Bob")],
    ]


def test_names_stay_text(clips):
    found = clips(samples.awkward_video())
    assert [name for clip in found for _, name in clip.markers] == samples.ON_ONE_LINE


def test_a_person_gets_their_shots_from_every_video(clips):
    first = video([0, 10, 20, 30], [[ADA], [BOB], [BOB, ADA]])
    second = video([0, 5, 9], [[], [ADA]], id="other", timecode="00:00:04:00")
    assert clips(first, video([0, 5], [[BOB]], id="without"), second, person="p1") == [
        Clip("film.mp4", 0, 10, [(0, "Ada")]),
        Clip("film.mp4", 20, 30, [(20, "Bob"), (21, "Ada")]),
        Clip("other.mp4", 105, 109, [(105, "Ada")]),
    ]


def test_mixed_rates_share_an_otio_file_but_not_an_edl(tmp_path):
    pal = video([0, 25], [[ADA]], has_audio=False)
    ntsc = video([0, 30], [[ADA]], id="other", rate=NTSC, timecode="01:00:00;00")
    timeline, *lists = export(collection(tmp_path, pal, ntsc), ["otio", "edl"], person="p1")

    assert {
        path.name: [(e.record_out, e.channels.audio) for e in edits(path)] for path in lists
    } == {
        "p1-Ada-25fps.edl": [("00:00:01:00", False)],
        "p1-Ada-29.97fps-drop.edl": [("00:00:01;00", True)],
    }
    pictures, sounds = otio_tracks(timeline)
    assert [clip["source_range"]["duration"]["rate"] for clip in pictures] == [25, 30000 / 1001]
    assert [item["OTIO_SCHEMA"] for item in sounds] == ["Gap.1", "Clip.2"]
    assert [item["source_range"] for item in sounds] == [clip["source_range"] for clip in pictures]


def test_otio_links_its_media(tmp_path):
    def reference():
        [path] = export(everything, ["otio"])
        return otio_tracks(path)[0][0]["media_references"]["DEFAULT_MEDIA"]

    everything = collection(tmp_path, video([0, 25], [[]], id="a #1", timecode="00:00:02:00"))
    assert reference()["target_url"] == f"{tmp_path.as_posix()}/a #1.mp4"
    assert reference()["available_range"]["start_time"]["value"] == 50
    everything.locations.clear()
    assert reference()["OTIO_SCHEMA"] == "MissingReference.1"


@pytest.mark.parametrize("name", [*samples.AWKWARD_NAMES, "../../up", "🎬" * 300, "...", None])
def test_any_name_makes_a_file_in_the_exports_folder(tmp_path, name):
    film = video([0, 25], [[person(1, name)]])
    [path] = export(collection(tmp_path, film), ["edl"], person="p1")
    assert path.parent == tmp_path / "out" / "exports"
    assert not set(path.name) & set('<>:"\\|?*\n')
    assert len(edits(path)) == 1
