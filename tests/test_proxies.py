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
