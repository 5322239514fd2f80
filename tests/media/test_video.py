from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import VideoReformatter

from examples.make_demo import encode, view
from tests.clips import clip, frames_of
from vidannot.errors import InputError
from vidannot.media.timing import Clock
from vidannot.media.video import Video

UPRIGHT = view("collins", (320, 180))


def read(path, *span):
    with Video(path) as video:
        frames = list(video.frames(*span))
        return frames, video.info, video.damage


def picture(frame):
    return frame.picture(VideoReformatter())


def difference(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


def write(
    path, images, codec="libx264", prepare=None, stamps=None, pixel_format="yuv420p", **options
):
    with av.open(str(path), "w", **options) as container:
        stream = container.add_stream(codec, 25)
        stream.codec_context.height, stream.codec_context.width = images[0].shape[:2]
        stream.codec_context.pix_fmt = pixel_format
        if prepare:
            prepare(container, stream)
        for image, stamp in zip(images, stamps or range(len(images)), strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="bgr24")
            frame.pts, frame.time_base = stamp, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def add_sound(container, seconds):
    stream = container.add_stream("aac", 8000, layout="mono")
    silence = av.AudioFrame.from_ndarray(np.zeros((1, int(8000 * seconds)), "f"), "fltp", "mono")
    silence.sample_rate, silence.pts = 8000, 0
    return stream, silence


@pytest.mark.parametrize(
    ("name", "codec", "pixel_format"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mkv", "libx264", "yuv444p10le"),
        ("a.avi", "libx264", "yuv420p"),
        ("a.h264", "libx264", "yuv420p"),
        ("a.ts", "mpeg2video", "yuv420p"),
        ("a.mpg", "mpeg1video", "yuv420p"),
        ("a.mov", "prores_ks", "yuv422p10le"),
        ("a.wmv", "wmv2", "yuv420p"),
        ("a.flv", "flv", "yuv420p"),
        ("a.mxf", "mpeg2video", "yuv422p"),
        ("a.avi", "mjpeg", "yuvj420p"),
        ("a.mkv", "ffv1", "bgr0"),
        ("Zoë [1] 100%d: a.mp4", "mpeg4", "yuv420p"),
    ],
)
def test_formats_give_every_frame_at_its_time(tmp_path, name, codec, pixel_format):
    path = encode(tmp_path / name, [UPRIGHT] * 30, codec=codec, pixel_format=pixel_format)
    frames, info, damage = read(path)
    assert [frame.number for frame in frames] == list(range(30))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(30) / 25, abs=0.002)
    assert (info.duration, info.variable_rate, damage) == (pytest.approx(1.2, abs=0.002), False, [])
    assert difference(picture(frames[0]), UPRIGHT) < 6
    luma = cv2.resize(
        cv2.cvtColor(UPRIGHT, cv2.COLOR_BGR2GRAY), (64, 36), interpolation=cv2.INTER_AREA
    )
    assert difference(frames[0].miniature((64, 36))[0], luma) < 12


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotation_and_mirror_tags(tmp_path, turns, mirrored):
    stored = np.rot90(UPRIGHT[:, ::-1] if mirrored else UPRIGHT, -turns)
    tag = lambda _, stream: stream.set_display_rotation(90 * turns, hflip=mirrored)  # noqa: E731
    frames, info, _ = read(write(tmp_path / "a.mp4", [stored], prepare=tag))
    assert (info.width, info.height) == (320, 180)
    assert difference(picture(frames[0]), UPRIGHT) < 6


def test_anamorphic_interlaced_picture_is_square_and_uncombed(tmp_path):
    combed = np.zeros((180, 240, 3), np.uint8)
    combed[::2] = 200

    def broadcast(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)
        stream.codec_context.options = {"flags": "+ildct+ilme"}

    frames, _, _ = read(write(tmp_path / "a.ts", [combed] * 5, prepare=broadcast))
    assert picture(frames[0]).shape == (180, 320, 3)
    assert picture(frames[0]).std() < 5


@pytest.mark.parametrize(("transfer", "white"), [(16, 0.58), (18, 0.75)])
def test_hdr_reference_white_is_bright(tmp_path, transfer, white):
    def hdr(_, stream):
        stream.codec_context.color_trc = transfer

    image = np.full((64, 64, 3), round(255 * white), np.uint8)
    frames, _, _ = read(write(tmp_path / "a.mkv", [image], prepare=hdr, pixel_format="yuv420p10le"))
    assert 215 < picture(frames[0]).mean() < 235


def test_joined_captures_play_straight_through_a_change_of_size(tmp_path):
    parts = [
        write(
            tmp_path / f"{n}.ts", frames_of("collins", size=size), stamps=range(first, first + 25)
        )
        for n, (size, first) in enumerate(
            [((320, 180), 90_000), ((640, 360), 50), ((320, 180), 9000)]
        )
    ]
    (tmp_path / "all.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    frames, _, _ = read(tmp_path / "all.ts")
    assert [frame.time for frame in frames] == pytest.approx(np.arange(75) / 25)
    assert [picture(frames[n]).shape[1] for n in (0, 30, 60)] == [320, 640, 320]


def test_timestamp_wrap_around(tmp_path):
    first = 2**33 // 3600 - 25
    frames, _, damage = read(
        write(tmp_path / "a.ts", [UPRIGHT] * 50, stamps=range(first, first + 50))
    )
    assert ([frame.time for frame in frames], damage) == (
        pytest.approx(np.arange(50) / 25, abs=1e-5),
        [],
    )


def test_late_picture_among_long_sound_tracks(tmp_path):
    def sounds(container, _):
        for stream, silence in [add_sound(container, 5), add_sound(container, 4)]:
            container.mux(stream.encode(silence) + stream.encode())

    frames, info, damage = read(
        write(tmp_path / "a.mp4", [UPRIGHT] * 25, prepare=sounds, stamps=range(20, 45))
    )
    assert (frames[0].time, info.has_audio, damage) == (pytest.approx(0.8), True, [])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_cover_art_is_not_the_video(tmp_path, name):
    with av.open(str(tmp_path / name), "w") as container:
        for codec, layout, size, count in [
            ("mjpeg", "yuvj420p", (600, 600), 1),
            ("libx264", "yuv420p", (320, 180), 25),
        ]:
            stream = container.add_stream(codec, 25, width=size[0], height=size[1], pix_fmt=layout)
            stream.metadata["frames"] = str(count)
        for stream in container.streams.video:
            for _ in range(int(stream.metadata["frames"])):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(UPRIGHT, format="bgr24")))
            container.mux(stream.encode())
    frames, info, _ = read(tmp_path / name)
    assert (len(frames), info.width) == (25, 320)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_time_range_keeps_the_files_own_times_and_numbers(tmp_path, name):
    path = encode(tmp_path / name, [UPRIGHT] * 100, options={"g": "12"})
    frames, info, damage = read(path, 2, 3)
    assert [frame.number for frame in frames] == list(range(50, 75))
    assert (frames[0].time, info.duration, damage) == (pytest.approx(2), pytest.approx(3), [])
    with Video(path) as video:
        beats = []
        assert len(list(video.frames(3.5, 4, beats.append))) < len(beats)
    with pytest.raises(InputError, match="no frame lies"):
        read(path, 60, 70)


def noisy(path, **options):
    random = np.random.default_rng(0)
    images = [random.integers(0, 255, (90, 160, 3), np.uint8) for _ in range(150)]

    def short_groups(_, stream):
        stream.codec_context.gop_size = 12

    return write(
        path, images, "mpeg4" if path.suffix == ".avi" else "libx264", short_groups, **options
    )


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.flv"])
def test_a_truncated_file_says_so(tmp_path, name):
    path = noisy(tmp_path / name, options={"movflags": "faststart"} if name == "a.mp4" else {})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames, _, damage = read(path)
    assert 30 < len(frames) < 120
    assert "cut short" in damage[0]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi"])
def test_a_hole_in_the_middle_says_so(tmp_path, name):
    path = noisy(tmp_path / name)
    data = bytearray(path.read_bytes())
    third = len(data) // 3
    data[third : third * 3 // 2] = bytes(third * 3 // 2 - third)
    path.write_bytes(data)
    frames, _, damage = read(path)
    assert len(frames) > 75
    assert damage


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile real.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.mp4\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_disguised_playlist_opens_nothing(tmp_path, playlist):
    clip(tmp_path / "real.mp4", "collins")
    (tmp_path / "fake.mp4").write_text(playlist)
    with pytest.raises(InputError, match="not a video"):
        read(tmp_path / "fake.mp4")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.avi", "a.mkv", "a.mp4"])
def test_tags_that_are_not_utf8_are_no_obstacle(tmp_path, name):
    def tag(container, stream):
        container.metadata.update(title="caf?!", timecode="caf?!")

    path = write(tmp_path / name, [UPRIGHT] * 3, prepare=tag)
    path.write_bytes(path.read_bytes().replace(b"caf?!", "café!".encode("latin-1")))
    frames, info, _ = read(path)
    assert (len(frames), info.timecode) == (3, None)


def test_sound_alone_is_refused(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream, silence = add_sound(container, 1)
        container.mux(stream.encode(silence) + stream.encode())
    with pytest.raises(InputError, match="sound but no picture"):
        read(tmp_path / "a.mp4")


def test_an_oversized_picture_is_refused_before_decoding(tmp_path):
    (tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W12000 H12000 F25:1 C420\nFRAME\n" + bytes(99))
    with pytest.raises(InputError, match="12000x12000 picture is over the limit"):
        read(tmp_path / "a.y4m")


@pytest.mark.parametrize("seed", range(20))
def test_times_always_increase(seed):
    random = np.random.default_rng(seed)
    steps = random.choice([0.04, 0.04, 0, -0.04, -500, 500], 200)
    clock = Clock(0, 0.04, broadcast=bool(seed % 2))
    times = [clock.tick(None if random.random() < 0.1 else stamp) for stamp in steps.cumsum()]
    assert times[0] >= 0
    assert (np.diff(times) > 0).all()
