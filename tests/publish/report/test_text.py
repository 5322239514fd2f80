import pytest

from vidannot.publish.report import text


@pytest.mark.parametrize(
    ("seconds", "clock", "duration"),
    [
        (0, "0:00", "0.0 s"),
        (4.24, "0:04", "4.2 s"),
        (9.97, "0:09", "10 s"),
        (59.7, "0:59", "1 min"),
        (242, "4:02", "4 min 2 s"),
        (7265, "2:01:05", "2 h 1 min"),
    ],
)
def test_times(seconds, clock, duration):
    assert (text.clock(seconds), text.duration(seconds)) == (clock, duration)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("/home/ann/My Films/a b.mp4: empty", "a b.mp4: empty"),
        ("No such file: '/home/o'brien/a.mp4'", "No such file: 'a.mp4'"),
        (r"C:\Users\Ann\a.mp4 is empty", "a.mp4 is empty"),
        (r"\\server\share\a.mp4", "a.mp4"),
        ("/x/a.mp4 repeats /y/b.mp4", "a.mp4 repeats b.mp4"),
        ("https://example.org/a/b.mp4 gave 404", "https://example.org/a/b.mp4 gave 404"),
        ("clips/2020/a.mp4 at 30000/1001", "clips/2020/a.mp4 at 30000/1001"),
    ],
)
def test_absolute_paths_lose_their_folders(message, shown):
    assert text.without_folders(message) == shown
