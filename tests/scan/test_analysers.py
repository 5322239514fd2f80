"""The seam for analyses, and the rule that decides which are stale."""

import pickle

import pytest

import vidannot
from tests.clips import cast, clip, results
from vidannot.pipeline.identifying import identify
from vidannot.scan import analysers
from vidannot.scan.analyser import Analyser, Analysis, Joined
from vidannot.scan.analysers import ANALYSERS, keys_of, with_needs
from vidannot.scan.decoding import scan_photo, scan_video
from vidannot.settings import METHODS
from vidannot.store.analyses import analysis_keys
from vidannot.store.database import open_store
from vidannot.values import Value

CLASSIC = METHODS["classic"].scan


class Counts(Value):
    frames: int
    shots: int


class Counter(Analyser):
    """All that a new analysis takes, beside its line in `ANALYSERS`."""

    name, version, Record = "counts", 1, Counts
    frames = shots = 0

    def take_sample(self, sample):
        self.frames += 1

    def end_shot(self, shot):
        self.shots += 1

    def end_video(self, video):
        return Analysis(Counts(frames=self.frames, shots=self.shots))

    @classmethod
    def join(cls, parts):
        parts = list(parts)
        frames = sum(part.record.frames for part in parts)
        return Joined(Counts(frames=frames, shots=parts[-1].shots[-1] + 1))

    def take_photo(self, photo):
        return Analysis(Counts(frames=1, shots=0))


@pytest.fixture
def video(tmp_path):
    return clip(tmp_path / "a.mp4", "collins", "rocket", "hopper")


@pytest.fixture
def counting(monkeypatch):
    ANALYSERS.append(Counter)
    yield
    ANALYSERS.remove(Counter)


@pytest.mark.parametrize("analyser", ANALYSERS, ids=lambda analyser: analyser.name)
def test_the_contract_of_an_analyser(analyser, video, album):
    """With only what it needs or with all, on one core or two: the same record, fit to store."""

    def made(kinds):
        return [kind(CLASSIC, None) for kind in kinds]

    needed = with_needs({analyser.name})
    assert [kind.name for kind in needed] == [*analyser.needs, analyser.name]
    for few, everything in (
        (scan_video(video, made(needed)), scan_video(video, made(ANALYSERS), cores=2)),
        (
            scan_photo(album / "both.jpg", made(needed)),
            scan_photo(album / "both.jpg", made(ANALYSERS)),
        ),
    ):
        analysis = pickle.loads(pickle.dumps(few[analyser.name]))
        assert analysis == everything[analyser.name]
        assert (
            analyser.Record.model_validate_json(analysis.record.model_dump_json())
            == analysis.record
        )
        assert all(picture and isinstance(picture, bytes) for picture in analysis.pictures)


def test_a_key_holds_the_content_the_settings_the_versions_and_the_models(monkeypatch):
    def changed(fingerprint="a", settings=METHODS["hybrid"].scan, span=(0, None)):
        return [
            name for name, key in keys_of(fingerprint, settings, span).items() if key != keys[name]
        ]

    keys = keys_of("a", METHODS["hybrid"].scan, (0.0, None))
    assert changed() == []
    assert changed("b") == changed(span=(0, 5)) == list(keys)
    assert changed(settings=CLASSIC) == ["faces", "keyframes"]
    monkeypatch.setattr(analysers.keyframes.Keyframes, "version", 99)
    assert changed() == ["keyframes"]
    monkeypatch.setattr(analysers.faces, "MODELS", analysers.faces.MODELS[:1])
    assert changed() == ["faces", "keyframes"]


def test_turning_an_analyser_on_adds_its_result_and_changes_no_other(video, tmp_path, request):
    before = results(vidannot.annotate(video, tmp_path / "out", method="classic").folder)
    request.getfixturevalue("counting")
    assert vidannot.load(tmp_path / "out").videos  # Its result is not there yet.
    runs = [vidannot.annotate(video, tmp_path / "out").run for _ in range(2)]
    assert [run.inputs[0].scanned for run in runs] == [True, False]
    with open_store(tmp_path / "out") as store:
        [scan] = identify(store).seen.scans.values()
    assert (scan.records["counts"], results(tmp_path / "out")) == (
        Counts(frames=3, shots=3),
        before,
    )


def test_an_older_result_serves_while_its_file_is_away_and_is_then_renewed(
    video, tmp_path, monkeypatch
):
    out = tmp_path / "out"
    [old] = vidannot.annotate(video, out, method="classic").videos
    monkeypatch.setattr(analysers.faces.Faces, "version", 99)
    away = video.rename(tmp_path / "away")
    found = vidannot.annotate(clip(tmp_path / "b.mp4", "collins"), out)
    assert (found.videos[0].tracks, cast(found.videos[1])) == (old.tracks, [["p1"]])
    new = vidannot.annotate(away.rename(video), out).videos[0]
    assert (new.id, cast(new)) == (old.id, cast(old))
    assert new.tracks[0].id != old.tracks[0].id
    with open_store(out) as store:
        assert len(analysis_keys(store)) == 2 * len(keys_of("", CLASSIC, (0, None)))


def test_a_new_version_of_clustering_runs_again(demo_output, monkeypatch):
    from vidannot.pipeline import identifying

    calls, cluster = [], identifying.cluster_people
    monkeypatch.setattr(
        identifying, "cluster_people", lambda *given: calls.append(1) or cluster(*given)
    )
    before = vidannot.load(demo_output)
    assert not calls
    monkeypatch.setattr(identifying, "CLUSTERER", identifying.CLUSTERER._replace(version=99))
    assert (vidannot.load(demo_output), calls) == (before, [1])
