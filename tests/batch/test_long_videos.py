"""A long video's segments are tasks: shared among workers, kept as they end, and then joined."""

import pytest

import vidannot
from tests.clips import cast, long_clip, results
from tests.sources.fake_archive import FakeArchive
from vidannot.batch import keeping
from vidannot.config import Config
from vidannot.media.segments import WHOLE
from vidannot.scan.analysers import keys_of
from vidannot.settings import ScanSettings
from vidannot.store import segments
from vidannot.store.analyses import analysis_keys
from vidannot.store.database import open_store

pytestmark = pytest.mark.usefixtures("hybrid")
ANALYSES = len(keys_of("", ScanSettings(), (0, None)))
CAST = [["p1"], ["p2"], ["p1"], []]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return long_clip(tmp_path_factory.mktemp("long") / "long.mp4")


@pytest.fixture(scope="module")
def undisturbed(video, models):
    return vidannot.annotate(video, video.parent / "out", config=Config(models=models), jobs=2)


@pytest.fixture
def scanned(monkeypatch):
    """The segment of each scan that ends."""
    ended, go_on = [], keeping._go_on

    def noting(store, batch, outcome):
        ended.extend([outcome.job.segment] if outcome.analyses else [])
        return go_on(store, batch, outcome)

    monkeypatch.setattr(keeping, "_go_on", noting)
    return ended


def stop_at_the_second_segment(video, out, monkeypatch, **options):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(keeping, "join_segments", interrupt)
        vidannot.annotate(video, out, jobs=1, **options)


def stored(folder):
    with open_store(folder) as store:
        [(pictures,)] = store.sql("SELECT count(*) FROM pictures WHERE kind != 'views'")
        return len(analysis_keys(store)), pictures


def test_a_shot_and_a_face_go_on_across_a_joint(undisturbed):
    [video] = undisturbed.videos
    assert (cast(video), [shot.start_frame for shot in video.shots]) == (CAST, [0, 50, 125, 200])
    assert [(track.start, track.end) for track in video.tracks] == [(0, 10), (10, 25), (25, 40)]
    assert [(shot.content, shot.setup) for shot in video.shots] == [
        ("still", n) for n in (1, 2, 1, 3)
    ]
    assert all(shot.start <= shot.keyframe_time < shot.end for shot in video.shots)
    assert stored(undisturbed.folder) == (ANALYSES, 4 + 3)


def test_a_stopped_scan_goes_on_where_it_was(video, undisturbed, tmp_path, monkeypatch, scanned):
    stop_at_the_second_segment(video, tmp_path, monkeypatch)
    assert results(vidannot.annotate(video, tmp_path).folder) == results(undisturbed.folder)
    assert [segment.entry for segment in scanned] == [None, 30, 30]


def test_segments_that_do_not_meet_give_way_to_one_pass(video, tmp_path, monkeypatch, scanned):
    monkeypatch.setattr(segments, "meet", lambda records: False)
    assert cast(vidannot.annotate(video, tmp_path).videos[0]) == CAST
    assert (scanned[2:], stored(tmp_path)) == ([WHOLE], (ANALYSES, 4 + 3))


def test_a_forgotten_face_is_in_no_segment(video, tmp_path, monkeypatch):
    vidannot.annotate(video, tmp_path)
    vidannot.forget(tmp_path, "p1")
    denser = Config(scan={"faces_per_track": 3})
    stop_at_the_second_segment(video, tmp_path, monkeypatch, config=denser)
    with open_store(tmp_path) as store:  # Hopper, in the old scan and in the first segment.
        assert len(store.sql("SELECT DISTINCT scan, track FROM faces").fetchall()) == 2
    assert cast(vidannot.annotate(video, tmp_path, config=denser).videos[0]) == [[], ["p2"], [], []]


def test_a_download_is_kept_until_its_last_segment(video, undisturbed, tmp_path, scanned):
    with FakeArchive() as archive:
        archive.add_item("film", {"long.mp4": video.read_bytes()})
        config = Config(downloads={"archive_url": archive.url, "keep": False})
        [found] = vidannot.annotate(f"{archive.url}/details/film", tmp_path, config=config).videos
        assert (len(archive.asked("/storage")), len(scanned)) == (1, 2)
    assert (found.tracks[2].boxes, list(tmp_path.rglob("*.mp4"))) == (
        undisturbed.videos[0].tracks[2].boxes,
        [],
    )
