"""Reviewing as people really do: in two tabs, with Back, with slips, and on footage from tapes."""

import shutil
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

import vidannot
from tests.publish.report.test_reviewing import expect_message, people, type_name
from tests.tapes import tape
from vidannot.people.edits import Hide, Move, Rename
from vidannot.store.database import open_store


@pytest.fixture
def overview(page, server):
    page.goto(server)
    return page


@pytest.fixture
def film(overview, demo_output):
    overview.goto(
        urljoin(overview.url, f"report/inputs/{vidannot.load(demo_output).videos[0].id}.html#t=6")
    )
    overview.wait_for_function("() => $('video').readyState > 1")
    return overview


def names(folder):
    return {id: person.name for id, person in people(folder).items() if person.name}


def field(page, person):
    return page.locator(f"[data-person={person}] .rename")


def test_undo_takes_back_the_edit_beside_it(overview, server, demo_output):
    type_name(overview, "p1", "Ann")
    expect_message(overview, "Saved: Named Person 1 Ann")
    vidannot.correct(demo_output, Rename(person="p2", name="Bea"))
    overview.click("#message button")
    expect_message(overview, "Undone: Named Person 1 Ann")
    assert names(demo_output) == {"p2": "Bea"}
    overview.click("#message >> text=Redo")
    expect(field(overview, "p1")).to_have_value("Ann")


def test_a_stale_tab_warns_and_keeps_the_text(overview, demo_output):
    vidannot.correct(demo_output, Rename(person="p1", name="Ann"))
    type_name(overview, "p1", "Anne")
    expect(overview.locator(".refusal")).to_contain_text("has become Ann elsewhere")
    overview.reload()
    expect(field(overview, "p1")).to_have_value("Anne")
    vidannot.correct(demo_output, Hide(items=["p2"]))
    type_name(overview, "p2", "Bea")
    expect(overview.locator("[data-person=p2] .refusal")).to_contain_text("merged or hidden")
    assert (names(demo_output), vidannot.load(demo_output).hidden[0].name) == ({"p1": "Ann"}, None)


def test_a_busy_folder_refuses_and_enter_tries_again(overview, demo_output):
    with open_store(demo_output):
        type_name(overview, "p1", "Ann")
        expect(overview.locator(".refusal")).to_contain_text("another vidannot")
    field(overview, "p1").press("Enter")
    expect(overview.locator(".refusal")).to_have_count(0)
    assert names(demo_output) == {"p1": "Ann"}


def test_typing_undoes_nothing_and_back_shows_the_edits(overview, demo_output):
    overview.locator(".rename").first.click()
    overview.keyboard.type("Ursula")
    overview.keyboard.press("Tab")
    overview.keyboard.type("junk")
    overview.keyboard.press("Escape")
    session = overview.context.new_cdp_session(overview)
    session.send(
        "Input.imeSetComposition", {"text": "やま", "selectionStart": 2, "selectionEnd": 2}
    )
    overview.locator(".rename:focus").dispatch_event(
        "keydown", {"key": "Enter", "isComposing": True}
    )
    session.send("Input.insertText", {"text": "山"})
    overview.keyboard.type(" Ubu\n")
    expect_message(overview, "山 Ubu")
    overview.locator(".card a").first.click()
    overview.go_back()
    assert [each.input_value() for each in overview.locator(".rename").all()[:2]] == [
        "Ursula",
        "山 Ubu",
    ]


def test_the_picker_takes_the_exact_name_or_makes_a_person(film, demo_output):
    for person, name in (("p1", "Joanna Berg"), ("p2", "Anna Bergman")):
        vidannot.correct(demo_output, Rename(person=person, name=name))
    film.reload()
    for shot, typed, said in (
        (1, "Nna Berg", "Nna Berg"),
        (4, "nna berg", "Nna Berg"),
        (5, "joan", "Joanna Berg"),
    ):
        film.locator(".shot").nth(shot).locator(".tick").first.check()
        film.click("#move")
        film.fill("#picker input", typed)
        with film.expect_navigation(wait_until="load", url=lambda url: True):
            film.keyboard.press("Enter")
        expect(film.locator(".shot").nth(shot).locator(".faces")).to_have_text(said)


def test_merging_named_people_asks_which_name_stays(overview, demo_output):
    type_name(overview, "p1", "Ann")
    type_name(overview, "p2", "Bea")
    for person in ("p1", "p2"):
        overview.check(f"[data-person={person}] .tick")
    overview.click("#merge")
    expect(overview.locator("#confirm p")).to_contain_text("seen together")
    overview.click("#confirm button:has-text('Bea')")
    expect_message(overview, "Merged Ann and Bea")
    assert names(demo_output) == {"p1": "Bea"}


def test_stepping_splitting_drawing_and_noting(film, demo_output):
    film.keyboard.type("...,")
    expect(film.locator("#frame")).to_have_text("· frame 152")
    film.click("#split")
    expect_message(film, "Put a cut at 6.080 s")
    film.click("#earlier")
    expect_message(film, "start of shot 4 of demo.mp4 to 6.040 s")
    expect(film.locator("#frame")).to_have_text("· frame 151")
    film.click("#add-face")
    area = film.locator(".drawing").bounding_box()
    film.mouse.move(area["x"] + 10, area["y"] + 10)
    film.mouse.down()
    film.mouse.move(area["x"] + 70, area["y"] + 80)
    film.mouse.up()
    film.fill("#picker input", "Cleo")
    film.keyboard.press("Enter")
    expect_message(film, "Added a face of Cleo")
    film.click("#edit-note")
    film.fill("#note textarea", "A <b>flag</b>")
    film.fill("#note input", "navy, usable")
    film.click("#note >> text=Save")
    expect(film.locator("[aria-current] .lines li")).to_have_text(
        ["A <b>flag</b>", "navy", "usable"]
    )
    shot = vidannot.load(demo_output).videos[0].shots[3]
    assert (shot.start_frame, len(shot.people)) == (151, 2)


def test_doubts_come_first_and_an_answer_settles_one(overview, demo_output):
    overview.click("#show-doubts")
    title = overview.locator("#doubt h2")
    expect(title).to_contain_text("Is this")
    while "change of shot" not in title.text_content():
        with overview.expect_response("**/api/doubts/*"):
            overview.keyboard.press("s")
        overview.wait_for_timeout(50)
    overview.wait_for_function(
        "() => $$('#doubt img').every((image) => image.naturalWidth === 640)"
    )
    overview.keyboard.press("y")
    expect(overview.locator("#doubt .outcome")).to_contain_text("Put a cut")
    transition = vidannot.load(demo_output).videos[0].shots[1].transition
    assert (transition.kind, transition.confirmed) == ("dissolve", True)


def test_hidden_faces_are_found_by_place_and_restored_in_turn(overview, demo_output):
    found = vidannot.load(demo_output)
    faces = [found.videos[0].tracks[0].id, found.albums[0].photos[0].faces[0].id]
    vidannot.correct(demo_output, Hide(items=faces))
    overview.click("#show-hidden")
    overview.fill("#hidden-items input", "both.jpg")
    overview.click("#hidden-items >> text=Restore")
    expect(overview.locator("#hidden-items .empty")).to_have_text("Nothing matches.")
    overview.fill("#hidden-items input", "")
    expect(overview.locator("#hidden-items .options small").first).to_have_text("demo · 0:01")


def test_the_enlarged_photo_can_be_edited(overview, demo_output):
    found = vidannot.correct(demo_output, Move(faces=["hopper.jpg"], name="Grace"))
    overview.goto(
        urljoin(overview.url, f"report/inputs/{found.albums[0].id}.html#photo=hopper.jpg")
    )
    overview.check(".viewer .tick")
    overview.click("#hide")
    expect_message(overview, "Hid a face")
    expect(overview.locator(".viewer .box")).to_have_count(0)


class TestATape:
    @pytest.fixture
    def demo_output(self, tmp_path, hybrid):
        return vidannot.annotate(
            tape(tmp_path / "a.ts", ["collins", "hopper"]), tmp_path / "out"
        ).folder

    def test_it_plays_with_sound(self, overview):
        overview.locator(".strip .frame").last.click()
        overview.wait_for_url("**/inputs/*")
        overview.wait_for_function(
            "() => $('video').src.includes('proxies') && $('.trouble').hidden"
        )
        overview.click("#play")
        overview.wait_for_function("() => $('video').webkitAudioDecodedByteCount > 0")
        expect(overview.locator(".box")).to_have_text("Person 2")


@pytest.mark.skipif(not shutil.which("geckodriver"), reason="geckodriver is not on PATH")
def test_firefox_names_goes_back_and_corrects_a_cut(server, demo_output):
    from selenium import webdriver
    from selenium.common import JavascriptException
    from selenium.webdriver.support.wait import WebDriverWait

    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    # Through a proxy that is not there, so that Firefox's own requests go nowhere.
    for key, value in {
        "type": 1,
        "http": "127.0.0.1",
        "http_port": 9,
        "ssl": "127.0.0.1",
        "ssl_port": 9,
    }.items():
        options.set_preference(f"network.proxy.{key}", value)
    options.binary_location = shutil.which("firefox")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"))
    ) as browser:

        def until(condition):
            wait = WebDriverWait(browser, 20, 0.05, [JavascriptException])
            wait.until(lambda _: browser.execute_script(f"return {condition}"), condition)

        def find(selector):
            return browser.find_element("css selector", selector)

        browser.set_window_size(1280, 900)
        browser.get(server)
        find("[data-person=p1] .rename").send_keys("Ann", webdriver.Keys.ENTER)
        until("document.querySelector('#message').textContent.includes('Saved')")
        find(".strip li:nth-child(3) .frame").click()
        until("document.querySelector('#frame').textContent.includes('125')")
        find("#join").click()
        until("document.querySelectorAll('.shot').length === 5")
        browser.back()
        until("document.querySelector('[data-person=p1] .rename').value === 'Ann'")
        until("document.querySelector('.input .facts').textContent.includes('5 shots')")
