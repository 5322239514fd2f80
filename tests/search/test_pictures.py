"""Finding where a still is from."""

import cv2
import numpy as np
import pytest
from skimage import data

import vidannot
from benchmarks.pictures import cropped, in_a_graphic, spoilt, whole
from examples.make_demo import encode, view
from tests.clips import cli
from vidannot.errors import InputError
from vidannot.shots.views import unpack
from vidannot.store import views
from vidannot.store.catalogue import Catalogue
from vidannot.store.database import open_store

PANORAMA = np.hstack(
    [cv2.resize(each()[..., ::-1], (400, 270)) for each in (data.coffee, data.chelsea, data.rocket)]
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, album, models):
    """A long pan, then Hopper; and the album."""
    place = tmp_path_factory.mktemp("stills")
    frames = [PANORAMA[:, x : x + 480] for x in range(0, 720, 8)] + [
        view("hopper", (480, 270))
    ] * 20
    video = encode(
        place / "a.mp4",
        list(map(np.ascontiguousarray, frames)),
        15,
        options={"preset": "ultrafast"},
    )
    return vidannot.annotate(
        [video, album], place / "out", config=vidannot.Config(models=models)
    ).folder


def where(folder, pixels, path, **more):
    cv2.imwrite(str(path / "still.jpg"), pixels)
    return [m.photo or m.shot for m in vidannot.find(folder, picture=path / "still.jpg", **more)]


@pytest.mark.parametrize("change", [whole, cropped, in_a_graphic])
@pytest.mark.parametrize("x", [20, 370, 700])
def test_a_frame_from_anywhere_in_a_pan(folder, tmp_path, change, x):
    still = spoilt(change(PANORAMA[:, x : x + 480], np.random.default_rng(x)))
    assert where(folder, still, tmp_path) == [0]


def test_every_use_is_found_and_other_conditions_narrow_them(folder, tmp_path):
    still = view("hopper", (480, 270))
    first, *others = where(folder, still, tmp_path)
    assert (first, sorted(others)) == (1, ["both.jpg", "hopper.jpg"])
    assert where(folder, still, tmp_path, names=["p1", "p2"]) == ["both.jpg"]
    assert (
        "a.mp4" in cli("find", folder, "--picture", tmp_path / "still.jpg").stdout.splitlines()[1]
    )


def test_a_picture_that_is_not_there(folder, tmp_path):
    for pixels in (
        data.camera(),
        data.text(),
        np.zeros((90, 160), np.uint8),
        np.zeros((1, 900), np.uint8),
    ):
        assert where(folder, pixels, tmp_path) == []
    (tmp_path / "bad.jpg").write_text("no")
    with pytest.raises(InputError, match=r"bad\.jpg"):
        vidannot.find(folder, picture=tmp_path / "bad.jpg")


def test_no_point_is_kept_of_a_forgotten_face(out):
    [photo] = (p for p in vidannot.load(out).albums[0].photos if p.path == "collins.jpg")
    x, y, width, height = photo.faces[0].box

    def points_on_the_face():
        with open_store(out) as store:
            [key] = (
                f.analyses["views"]
                for i in Catalogue(store).inputs
                for f in i.files
                if f.path == photo.path
            )
            places = unpack(views.view(store, key, 0))[0] / (199, 224)
            [(_, words)] = views.indexes(store, [key])
        assert np.count_nonzero(np.frombuffer(words, "<u4")) == len(places) > 20
        return ((places > (x, y)) & (places < (x + width, y + height))).all(axis=1).sum()

    assert points_on_the_face() > 5
    vidannot.forget(out, "p1")
    assert points_on_the_face() == 0
