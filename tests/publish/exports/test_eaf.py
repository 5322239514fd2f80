"""Documents are written by pympi and read back as plain XML."""

from lxml import etree

from tests.publish.exports import samples
from tests.publish.exports.samples import ADA, BOB, collection, export, person, track, video


def document(everything):
    [path] = export(everything, ["eaf"])
    return etree.parse(path)


def tiers(root, film):
    tree = document(collection(root, film))
    times = {
        slot.get("TIME_SLOT_ID"): int(slot.get("TIME_VALUE")) for slot in tree.iter("TIME_SLOT")
    }
    return {
        tier.get("TIER_ID"): [
            (times[item.get("TIME_SLOT_REF1")], times[item.get("TIME_SLOT_REF2")], item[0].text)
            for item in tier.iter("ALIGNABLE_ANNOTATION")
        ]
        for tier in tree.iter("TIER")
    }


def test_a_tier_of_shots_and_one_for_each_person(tmp_path):
    assert tiers(tmp_path, video([0, 50, 75], [[ADA], [ADA, BOB]])) == {
        "Shots": [(0, 2000, "Shot 1"), (2000, 3000, "Shot 2")],
        "Ada": [(0, 2000, "Ada"), (2000, 3000, "Ada")],
        "Bob": [(2000, 3000, "Bob")],
    }


def test_annotations_of_a_tier_never_overlap(tmp_path):
    film = video([0, 250], [[ADA]])
    film.tracks[:] = [track(ADA, 0, *span) for span in [(3, 5), (1, 4), (2, 3), (7, 7)]]
    assert tiers(tmp_path, film)["Ada"] == [(1000, 5000, "Ada"), (7000, 7001, "Ada")]


def test_names_stay_text(tmp_path):
    assert list(tiers(tmp_path, samples.awkward_video())) == ["Shots", *samples.ON_ONE_LINE]


def test_equal_names_get_separate_tiers(tmp_path):
    film = video([0, 25], [[person(1, "Shots"), person(2, "Jo"), person(3, "Jo")]])
    assert list(tiers(tmp_path, film)) == ["Shots", "Shots (p1)", "Jo", "Jo (p3)"]


def test_media_is_linked_as_elan_reads_it(tmp_path):
    everything = collection(tmp_path, video([0, 25], [[]], id="é  & 100%"))
    assert dict(document(everything).find("*/MEDIA_DESCRIPTOR").attrib) == {
        "MEDIA_URL": f"file://{tmp_path}/é  & 100%.mp4",
        "RELATIVE_MEDIA_URL": "../../../é  & 100%.mp4",
        "MIME_TYPE": "video/mp4",
    }
    everything.locations.clear()
    assert document(everything).find("*/MEDIA_DESCRIPTOR") is None


def test_new_annotations_in_elan_get_unused_ids(tmp_path):
    tree = document(collection(tmp_path, video([0, 25, 50], [[ADA], [BOB]])))
    highest = max(int(name[1:]) for name in tree.xpath("//@ANNOTATION_ID"))
    assert tree.findtext("*/PROPERTY[@NAME='lastUsedAnnotationId']") == str(highest)
