"""The static report, opened from disk in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.publish.report import samples
from tests.publish.report.samples import write_report
from vidannot.results import Origin

FILM = "report/inputs/film%20%231.html"
ALBUM = "report/inputs/album.html"


def visit(page, folder, address="index.html"):
    page.goto(f"{folder.as_uri()}/{address}")


def visit_video(page, folder, video, file=None, place=""):
    locations = {video.id: file} if file else {}
    write_report(samples.collection(folder, [video], locations=locations))
    visit(page, folder, f"report/inputs/{video.id}.html{place}")


def expect_shot(page, number):
    expect(page.locator(".shot[aria-current] p b")).to_have_text(f"Shot {number}")


def click_along(page, selector, fraction):
    part = page.locator(selector)
    part.click(position={"x": part.bounding_box()["width"] * fraction, "y": 8})


def left_edge(box, picture):
    inner, outer = box.bounding_box(), picture.bounding_box()
    return (inner["x"] - outer["x"]) / outer["width"]


def test_from_the_overview_to_a_person_to_their_moment(page, report):
    visit(page, report)
    expect(page.locator(".card b")).to_have_text(["Person 1", samples.AWKWARD, "Person 3"])
    second_shot = page.locator(".strip > li").nth(1)
    expect(second_shot.locator(".cast span")).to_have_text(["Person 1", samples.AWKWARD])
    page.locator(".card a").nth(1).click()
    expect(page.locator("h1")).to_have_text(samples.AWKWARD)
    expect(page.locator(".company b")).to_have_text(["Person 1", "Person 3"])
    expect(page.locator(".appearances li")).to_have_count(3)
    page.locator(".appearances a").first.click()
    expect(page).to_have_title(f"{samples.AWKWARD} · vidannot")
    expect_shot(page, 2)
    expect(page.locator("video")).to_have_js_property("paused", False)
    expect(page.locator(".box")).to_have_text(["Person 1", samples.AWKWARD])


def test_clicks_play_from_there(page, report):
    visit(page, report, FILM)
    video = page.locator("video")
    video.evaluate("video => video.playbackRate = 0")  # So that it plays, and stays in place.
    for click, start, shot in [
        (lambda: page.locator(".shot .frame").nth(3).click(), 6, 4),
        (lambda: click_along(page, ".film", 0.5), 4, 3),
        (lambda: click_along(page, "[data-lane=p2] svg", 0.3), 3, 2),
        (lambda: click_along(page, "[data-lane=p3] svg", 0.596), 6, 4),
    ]:
        video.evaluate("video => video.pause()")
        click()
        expect(video).to_have_js_property("paused", False)
        assert video.evaluate("video => video.currentTime") == pytest.approx(start, abs=0.1)
        expect_shot(page, shot)


def test_the_highlight_follows_playback(page, report):
    visit(page, report, f"{FILM}#t=7.7")
    expect_shot(page, 4)
    page.keyboard.press("Space")
    expect_shot(page, 5)


def test_boxes_move_between_sightings_and_can_be_turned_off(page, report):
    visit(page, report, f"{FILM}#t=0.5")
    page.wait_for_function("document.querySelector('video').readyState > 1")
    box = page.locator(".box")
    assert left_edge(box, page.locator("video")) == pytest.approx(0.375, abs=0.01)
    page.keyboard.press("b")
    expect(box).to_be_hidden()


def test_filtering_by_people_guides_the_keys_and_survives_a_reload(page, report):
    visit(page, report, FILM)
    shots = page.locator(".shot p b")
    page.check("[value=p1]")
    expect(shots).to_have_text(["Shot 1", "Shot 2", "Shot 5"])
    for key, shot in [("ArrowRight", 2), ("ArrowRight", 5), ("ArrowLeft", 2)]:
        page.keyboard.press(key)
        expect_shot(page, shot)
    page.check("[value=p2]")
    page.select_option(".filter select", "all")
    page.reload()
    expect(shots).to_have_text(["Shot 2"])
    page.click("text=Clear")
    expect(shots).to_have_count(5)


def test_a_link_to_a_person_shows_their_lane_and_first_shot(page, tmp_path):
    video = samples.video("v", [[f"p{n}"] for n in range(1, 41)])
    visit_video(page, tmp_path, video, place="#people=p30")
    expect(page.locator("[data-lane=p30]")).to_be_in_viewport()
    expect_shot(page, 30)


def test_a_missing_video_gives_keyframes_until_a_copy_is_opened(page, tmp_path, clip):
    video = samples.video("v", [[], ["p1"]])
    visit_video(page, tmp_path / "out", video)
    expect(page.locator(".trouble")).to_contain_text("is not at hand")
    visit_video(page, tmp_path / "out", video, tmp_path / "moved.webm")
    expect(page.locator(".trouble")).to_contain_text("has moved")
    page.click("#next")
    assert page.get_attribute(".still", "src").endswith("inputs/v/1.jpg")
    expect(page.locator(".box")).to_have_text("Person 1")
    page.set_input_files(".trouble input", clip)
    expect(page.locator("video")).to_be_visible()
    expect_shot(page, 2)
    expect(page.locator(".trouble")).to_contain_text("seems to be another video")
    expect(page.locator(".boxes")).to_be_hidden()
    page.set_input_files(".trouble input", samples.write_clip(tmp_path / "copy.webm", seconds=4))
    expect(page.locator(".trouble")).to_be_hidden()


def test_a_foreign_format_is_named(page, tmp_path):
    video = samples.video("v", [[]])
    video = video.model_copy(update={"video": video.video.model_copy(update={"codec": "mpeg4"})})
    visit_video(page, tmp_path / "out", video, samples.write_clip(tmp_path / "v.avi", 2, "mpeg4"))
    expect(page.locator(".trouble")).to_contain_text("cannot play mpeg4 video in .avi files")
    expect(page.locator("#play")).to_be_disabled()


@pytest.mark.parametrize(
    ("link", "ending"),
    [
        ("https://www.youtube.com/watch?v=abc", "&t=3s"),
        ("https://archive.org/details/item/a.mp4", "?start=3"),
        ("https://example.org/a.mp4", "#t=3"),
    ],
)
def test_the_original_opens_at_the_current_time(page, tmp_path, link, ending):
    video = samples.video("v", [[], []], origin=Origin(link=link))
    visit_video(page, tmp_path, video, place="#t=3.5")
    expect(page.locator("#original")).to_have_attribute("href", link + ending)


def test_a_long_video_brings_in_only_the_shots_nearby(page, tmp_path):
    video = samples.video("v", [["p1"]] * 999 + [["p2"]])
    visit_video(page, tmp_path, video, place="#t=1500")
    expect_shot(page, 751)
    expect(page.locator(".shot[aria-current]")).to_be_in_viewport()
    assert page.locator(".shot").count() <= 100
    for _ in range(6):
        page.keyboard.press("+")
    expect(page.locator(".ruler")).to_contain_text("25:00")
    expect(page.locator(".current-shot")).to_be_in_viewport()
    page.check("[value=p2]")
    expect(page.locator(".shot p b")).to_have_text(["Shot 1000"])


def test_everyone_in_a_crowd_can_be_found_or_scrolled_to(page, tmp_path):
    album = samples.album("a", [[f"p{n}"] for n in range(1, 201)])
    write_report(samples.collection(tmp_path, albums=[album], names={"p190": "Zoë"}))
    visit(page, tmp_path)
    names = page.locator(".card b:visible")
    expect(names).to_have_count(16)
    page.fill("#people input", "zoe")
    expect(names).to_have_text(["Zoë"])
    page.fill("#people input", "p77")
    expect(names).to_have_text(["Person 77"])
    page.fill("#people input", "")
    page.click(".unfold")
    page.locator(".cards > ol").last.evaluate("batch => batch.scrollIntoView()")
    expect(names.last).to_have_text("Person 200")


def test_an_album_filters_and_views_its_photos(page, report):
    visit(page, report, "report/people/p2.html")
    page.locator(".appearances a").nth(1).click()
    expect(page.locator(".viewer h2")).to_have_text("day #1/0 & 李.jpg")
    box = page.locator(".viewer .box")
    expect(box).to_have_text(samples.AWKWARD)
    assert left_edge(box, page.locator(".viewer .picture")) == pytest.approx(0.25, abs=0.01)
    page.keyboard.press("Escape")
    page.check("[value=p2]")
    expect(page.locator(".photo")).to_have_count(2)
    page.locator(".photo .picture").first.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".viewer h2")).to_have_text("day #1/2 & 李.jpg")


def test_no_page_is_wider_than_a_phone(page, report):
    page.set_viewport_size({"width": 320, "height": 640})
    for address in ("index.html", FILM, ALBUM, "report/people/p2.html"):
        visit(page, report, address)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, address


def test_shots_are_filtered_by_their_fields_and_lead_to_similar_ones(page, hybrid_original):
    page.goto(next(hybrid_original.glob("report/inputs/demo-*")).as_uri())
    expect(page.locator(".colours span")).to_have_count(6)
    page.select_option("[data-field=setup]", "3")
    page.reload()
    expect(page.locator(".shot b")).to_have_text(["Shot 3", "Shot 6"])
    page.locator(".similar").first.click()
    page.locator("#similar a").first.click()
    expect(page.locator(".shot[aria-current] b")).to_have_text("Shot 6")


def test_a_filter_guides_playing_and_is_kept_in_the_address(page, report):
    visit(page, report, FILM)
    page.evaluate("location.hash = 't=3.7&people=p1+p2'")
    expect(page.locator(".shot p b")).to_have_text(["Shot 1", "Shot 2", "Shot 5"])
    page.locator(".filter select").focus()
    page.keyboard.press("ArrowLeft")
    expect_shot(page, 1)
    page.evaluate("""() => {
        window.played = new Set();
        const observer = new MutationObserver(() => played.add(shots.indexOf(current)));
        observer.observe($("#now"), { childList: true });
        player.seek(3.8, { play: true });
    }""")
    expect_shot(page, 5)
    assert page.evaluate("[...played]") == [1, 4]


def test_a_bookmark_opens_its_own_shot(page, tmp_path):
    first, second = samples.video("v", [[], []]).shots
    shots = [first.replace(end=2.002333), second.replace(start=2.002333)]
    visit_video(page, tmp_path, samples.video("v", [[], []], shots=shots), place="#t=2.002")
    expect_shot(page, 2)


def test_a_range_and_other_settings_are_shown(page, tmp_path):
    part = samples.video("part", [[]] * 40, range=(60, 80), settings={"scan": {"fps": 3}})
    part = part.replace(shots=part.shots[30:])
    write_report(samples.collection(tmp_path, [samples.video("whole", [[]]), part]))
    visit(page, tmp_path)
    expect(page.locator(".details summary small")).to_have_text(["For whole", "For part"])
    visit(page, tmp_path, "report/inputs/part.html")
    expect(page.locator(".hero")).to_contain_text("1:00 to 1:20 of the video")
    expect(page.locator(".ruler span").first).to_have_text("1:00")


def test_an_album_is_searched_and_back_closes_a_photo(page, report):
    visit(page, report, ALBUM)
    page.fill("input[name=text]", "1/2 &")
    page.click(".photo .picture")
    expect(page.locator(".viewer h2")).to_have_text("day #1/2 & 李.jpg")
    page.go_back()
    expect(page.locator(".viewer")).to_be_hidden()
    expect(page.locator(".photo")).to_have_count(1)
