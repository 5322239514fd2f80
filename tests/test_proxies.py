"""Playable copies have the times of their videos, in picture and in sound."""

import pytest

import vidannot
from tests.tapes import beeps, numbers, tape
from vidannot.publish.report.media import proxy_of


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.ts", {}),
        ("a.avi", {"codec": "mpeg4", "sound": "pcm_s16le"}),
        ("a.mxf", {"sound": "pcm_s16le"}),
        ("a.mp4", {"codec": "libx264"}),
    ],
)
def test_a_copy_keeps_the_times(tmp_path, hybrid, name, how):
    path = tape(tmp_path / name, ["collins", "hopper"], seconds=1, **how)
    [video] = vidannot.annotate(path, tmp_path / "out", config=vidannot.Config(proxies=True)).videos
    proxy = proxy_of(tmp_path / "out", video.id)
    shown = {number: time for time, number in numbers(proxy)}
    assert (list(shown), shown[25]) == (
        [*range(50)],
        pytest.approx(video.shots[1].start, abs=0.001),
    )
    assert beeps(proxy) == pytest.approx([shown[5], shown[30]], abs=0.025)
    assert proxy.name in next(tmp_path.glob("out/report/inputs/*")).read_text("utf-8")
    vidannot.remove(tmp_path / "out", name)
    assert not proxy.exists()


def test_a_copy_follows_the_time_range(tmp_path, hybrid):
    path = tape(tmp_path / "a.ts", ["collins", "hopper"], seconds=1)
    for end, count in (0.99, 25), (3, 50):
        config = {"inputs": [{"source": str(path), "end": end}], "proxies": True}
        [video] = vidannot.annotate(output=tmp_path / "out", config=config).videos
        assert len({number for _, number in numbers(proxy_of(tmp_path / "out", video.id))}) == count
