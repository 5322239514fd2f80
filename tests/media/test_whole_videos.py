"""A video is read whole, or its notes say what is missing."""

import re
from fractions import Fraction

import av
import numpy as np
import pytest

from examples.make_demo import encode
from tests.media.test_video import UPRIGHT, add_sound, difference, picture, read, write

SMALL = np.ascontiguousarray(UPRIGHT[:90, :160])
FRAGMENTS = "frag_keyframe+empty_moov+default_base_moof"


def times(frames):
    return pytest.approx([frame.time for frame in frames], abs=0.001)


def join(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def fragmented(path):
    """Six fragments of a second. Returns the bytes, and where each fragment starts."""

    def groups(_, stream):
        stream.codec_context.options = {"g": "25", "bf": "0", "sc_threshold": "0"}

    write(path, [SMALL] * 150, prepare=groups, options={"movflags": FRAGMENTS})
    data = bytearray(path.read_bytes())
    return data, [match.start() - 4 for match in re.finditer(b"moof", data)]


@pytest.mark.parametrize("kept", [0, 8, 32])
def test_the_fragments_after_a_broken_one_are_read(tmp_path, kept):
    data, starts = fragmented(path := tmp_path / "a.mp4")
    size = int.from_bytes(data[starts[3] : starts[3] + 4])
    data[starts[3] + kept : starts[3] + size] = bytes(size - kept)
    path.write_bytes(data)
    frames, _, damage = read(path)
    assert [frame.number for frame in frames] == [*range(75), *range(100, 150)]
    assert [frame.number / 25 for frame in frames] == times(frames)
    assert damage == ["Some frames are damaged or missing, the first at 3.0 s."]


@pytest.mark.parametrize("padding", [0, 5000])
def test_a_fragmented_file_that_stops_in_a_header(tmp_path, padding):
    data, starts = fragmented(path := tmp_path / "a.mp4")
    path.write_bytes(data[: starts[4] + 40] + bytes(padding))
    frames, _, damage = read(path)
    assert (len(frames), damage) == (100, ["The file cannot be read beyond 4.0 s."])


def test_a_fragmented_recording_may_begin_late(tmp_path):
    data, starts = fragmented(path := tmp_path / "a.mp4")
    path.write_bytes(data[: starts[0]] + data[starts[2] : data.index(b"mfra") - 4])
    frames, _, damage = read(path)
    assert (len(frames), damage) == (100, [])


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.ts", "libx264", {"mpegts_start_pid": "512"}),
        ("a.ts", "mpeg2video", {}),
        ("a.ts", "mpeg2video", {"mpegts_service_id": "7", "mpegts_pmt_start_pid": "1280"}),
        ("a.m2ts", "mpeg2video", {}),
        ("a.mp4", "mpeg4", {}),
    ],
)
def test_joined_recordings_with_other_streams(tmp_path, name, codec, options):
    first = write(tmp_path / f"1{name}", [SMALL] * 30)
    second = write(tmp_path / f"2{name}", [UPRIGHT] * 30, codec, options=options)
    frames, _, damage = read(join(tmp_path / name, first, second, first))
    assert (list(np.arange(90) / 25), damage) == (times(frames), [])
    assert [frame.size[0] for frame in frames] == [160] * 30 + [320] * 30 + [160] * 30
    assert [frame.number for frame in read(tmp_path / name, 2, 3)[0]] == list(range(50, 75))


def test_a_programme_stream_that_goes_on_in_another_codec_says_so(tmp_path):
    noise = list(np.random.default_rng(0).integers(0, 255, (60, 180, 320, 3), np.uint8))
    parts = [write(tmp_path / f"{codec}.mpg", noise, codec) for codec in ("mpeg2video", "libx264")]
    assert read(parts[0])[2] == []
    assert read(join(tmp_path / "a.mpg", *parts))[2] != []


def test_a_tape_that_changes_from_ntsc_to_pal(tmp_path):
    tapes = [(480, Fraction(30000, 1001), "yuv411p"), (576, 25, "yuv420p")]
    parts = [
        encode(
            tmp_path / f"{height}.dv",
            [np.zeros((height, 720, 3), np.uint8)] * 10,
            rate=rate,
            codec="dvvideo",
            pixel_format=layout,
        )
        for height, rate, layout in tapes
    ]
    frames, info, damage = read(join(tmp_path / "a.dv", *parts))
    assert (len(frames), info.duration, damage) == (20, pytest.approx(0.7337, abs=0.001), [])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi"])
def test_the_longest_stream_is_read_and_the_other_reported(tmp_path, name):
    with av.open(str(tmp_path / name), "w") as container:
        streams = [container.add_stream("mpeg4", 25, width=w, height=90) for w in (320, 160)]
        for stream, count in zip(streams, (26, 100), strict=True):
            for _ in range(count):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(SMALL, format="bgr24")))
            container.mux(stream.encode())
    frames, info, damage = read(tmp_path / name)
    assert (len(frames), info.width) == (100, 160)
    assert damage == ["Another video stream, of 1.0 s, was not read."]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize("rate", [480, 960])
def test_high_frame_rates(tmp_path, name, rate):
    _, info, _ = read(encode(tmp_path / name, [SMALL] * 60, rate=rate))
    assert (info.frame_rate, info.variable_rate) == (str(rate), False)


@pytest.mark.parametrize("seconds", [[0, 12, 24, 36, 48], [0, 3, 6, 40, 43]])
def test_slides_in_a_broadcast_keep_their_times(tmp_path, seconds):
    def in_order(_, stream):
        stream.codec_context.options = {"bf": "0"}

    path = write(tmp_path / "a.ts", [SMALL] * 5, prepare=in_order, stamps=[25 * s for s in seconds])
    frames, _, damage = read(path)
    assert (seconds, damage) == (times(frames), [])


def test_sound_through_a_gap_in_a_broadcast_keeps_its_times(tmp_path):
    def sound(container, _):
        stream, silence = add_sound(container, 26)
        container.mux(stream.encode(silence) + stream.encode())

    stamps = [*range(100), *range(600, 650)]
    options = {"max_interleave_delta": "0"}
    frames, _, _ = read(
        write(tmp_path / "a.ts", [SMALL] * 150, prepare=sound, stamps=stamps, options=options)
    )
    assert frames[100].time - frames[0].time == pytest.approx(24)


def test_an_undecodable_frame_keeps_its_number(tmp_path):
    path = encode(tmp_path / "a.mp4", [SMALL] * 50, options={"bf": "0", "g": "10"})
    with av.open(str(path)) as container:
        at, size = [(packet.pos, packet.size) for packet in container.demux()][19]
    data = path.read_bytes()
    path.write_bytes(data[:at] + bytes(size) + data[at + size :])
    frames, info, damage = read(path)
    assert [frame.number for frame in frames] == [*range(19), *range(20, 50)]
    assert (info.variable_rate, len(damage)) == (False, 1)


@pytest.mark.parametrize("full_range", [False, True])
def test_ycgco(tmp_path, full_range):
    blue, green, red = UPRIGHT.transpose(2, 0, 1) * (1 if full_range else 219 / 255) + (
        0.0 if full_range else 16
    )
    planes = [green / 2 + (red + blue) / 4, green / 2 - (red + blue) / 4, (red - blue) / 2]
    stored = (np.array(planes) + np.reshape([0, 128, 128], (3, 1, 1))).round().astype(np.uint8)
    frame = av.VideoFrame.from_ndarray(stored, format="yuv444p")
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        stream = container.add_stream("libx264", 25, width=320, height=180, pix_fmt="yuv444p")
        stream.codec_context.options = {"qp": "0"}
        stream.codec_context.colorspace, stream.codec_context.color_range = 8, 1 + full_range
        container.mux(stream.encode(frame) + stream.encode())
    assert difference(picture(read(tmp_path / "a.mkv")[0][0]), UPRIGHT) < 2


@pytest.mark.parametrize("matrix", [3, 10, 12, 14])
def test_rare_colour_matrices(tmp_path, matrix):
    frame = read(write(tmp_path / "a.mkv", [UPRIGHT]))[0][0]
    frame.stored.colorspace = matrix
    assert difference(picture(frame), UPRIGHT) < 8
