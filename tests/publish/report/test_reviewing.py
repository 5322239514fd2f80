"""Correcting a real output folder in a real browser."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

import vidannot
from tests.publish.report.samples import AWKWARD
from vidannot.folder import closest_pairs


def people(folder):
    return {person.id: person for person in vidannot.load(folder).people}


def type_name(page, person, name):
    field = page.locator(f"[data-person={person}] .rename")
    field.fill(name)
    field.press("Enter")


def expect_message(page, text):
    expect(page.locator("#message")).to_contain_text(text)


@pytest.fixture
def overview(page, server):
    page.goto(server)
    return page


def test_a_name_reaches_every_file_and_can_be_undone(overview, demo_output):
    type_name(overview, "p1", AWKWARD)
    expect_message(overview, f"Saved: Named Person 1 {AWKWARD}")
    expect(overview.locator(".cast [data-name=p1]").first).to_have_text(AWKWARD)
    for name in ("people.yaml", "people.json", "exports/people.csv"):
        assert "& 李</b>" in (demo_output / name).read_text("utf-8"), name
    overview.reload()
    expect(overview.locator("[data-person=p1] .rename")).to_have_value(AWKWARD)
    overview.click("#undo")
    expect_message(overview, "Undone")
    expect(overview.locator("[data-person=p1] .rename")).to_have_value("")


def test_merging_hiding_and_restoring(overview, demo_output):
    before = people(demo_output)
    overview.check("[data-person=p2] .tick")
    overview.check("[data-person=p1] .tick")
    overview.click("#merge")
    overview.click("text=Merge them anyway")
    expect_message(overview, "Merged Person 2 and Person 1")
    assert people(demo_output).keys() == before.keys() - {"p1"}
    overview.check("[data-person=p2] .tick")
    overview.click("#hide")
    expect_message(overview, "Hid Person 2")
    expect(overview.locator(".card")).to_have_count(len(before) - 2)
    overview.click("#show-hidden")
    overview.click("#hidden-items >> text=Restore")
    expect(overview.locator("#hidden-items .empty")).to_be_visible()
    overview.keyboard.press("Escape")
    expect(overview.locator("[data-person=p2]")).to_be_visible()


def test_a_name_that_is_taken_offers_a_merge(page, server, demo_output):
    page.goto(server)
    type_name(page, "p1", "Ann")
    expect_message(page, "Saved")
    page.goto(urljoin(server, "report/people/p2.html"))
    type_name(page, "p2", "ann")
    page.get_by_role("button", name="Merge them").click()
    page.click("text=Merge them anyway")
    expect(page).to_have_url(urljoin(server, "report/people/p1.html"))
    assert "p2" not in people(demo_output)


def test_moving_a_face_keeps_the_place_in_the_video(overview, demo_output):
    video = vidannot.load(demo_output).videos[0]
    track = next(t for t in video.tracks if t.shot > 0 and t.person == "p1")
    overview.locator(".strip .frame").nth(track.shot).click()
    overview.check(f"[data-face='{track.id}'] .tick")
    overview.click("#move")
    overview.fill("#picker input", "person 2")
    overview.keyboard.press("Enter")
    expect_message(overview, "Moved 1 face to Person 2")
    expect(overview.locator(f"[aria-current] li:has([data-face='{track.id}'])")).to_have_text(
        "Person 2"
    )
    overview.wait_for_function("() => document.querySelector('video').videoWidth > 0")


def test_questions_take_one_key_and_a_no_is_remembered(overview, demo_output):
    faces = [t.id for t in vidannot.load(demo_output).videos[0].tracks if t.person == "p1"]
    overview.goto(urljoin(overview.url, "report/people/p1.html"))
    overview.check(f"[data-face='{faces[0]}'] .tick")
    overview.click("#move")
    overview.click("text=A new person")
    expect_message(overview, "Moved 1 face")
    before = people(demo_output)
    pair = closest_pairs(demo_output)[0]
    labels = [before[person].label for person in pair]
    overview.click("#ask")
    expect(overview.locator("#question .pair b")).to_have_text(labels)
    overview.keyboard.press("n")
    expect(overview.locator("#question .outcome")).to_contain_text("apart")
    assert pair not in closest_pairs(demo_output)
    expect(overview.locator("#question .pair b")).not_to_have_text(labels)
    overview.keyboard.press("u")
    expect(overview.locator("#question .pair b")).to_have_text(labels)
    overview.keyboard.press("y")
    expect(overview.locator("#question .outcome")).to_contain_text("Merged")
    assert people(demo_output).keys() == before.keys() - {pair[1]}


def test_two_tabs_and_a_hand_edit_lose_nothing(overview, server, demo_output):
    other = overview.context.new_page()
    other.goto(server)
    type_name(overview, "p1", "Ann")
    expect_message(overview, "Saved")
    file = demo_output / "people.yaml"
    file.write_text(file.read_text().replace("Ann", "Anne"))
    type_name(other, "p2", "Bea")
    expect_message(other, "Saved")
    file.write_text(file.read_text().replace("Bea", "Beatrice"))
    overview.reload()
    expect(overview.locator("[data-person=p1] .rename")).to_have_value("Anne")
    expect(overview.locator("[data-person=p2] .rename")).to_have_value("Beatrice")


def test_a_broken_hand_edit_is_shown_and_left_alone(overview, demo_output):
    file = demo_output / "people.yaml"
    file.write_text("people: [")
    overview.reload()
    expect(overview.locator(".problem")).to_contain_text("people.yaml")
    type_name(overview, "p1", "Ann")
    expect(overview.locator("#message.failed")).to_contain_text("people.yaml")
    assert file.read_text() == "people: ["


def test_a_range_takes_in_cards_that_are_not_drawn_yet(overview):
    overview.evaluate("""() => {
        const cards = listOf(".cards");
        const name = (n) => `<b data-name="p${n}">x</b>`;
        const copy = (n) => element("li", { className: "card", innerHTML: name(n) });
        for (let n = 100; n < 400; n++) cards.items.push(copy(n));
        for (const card of cards.items) card.dataset.person = $("[data-name]", card).dataset.name;
        cards.filter(() => true);
        cards.bringIn(cards.items.at(-1));
        $(".tick", cards.items[0]).click();
        const click = new MouseEvent("click", { bubbles: true, shiftKey: true });
        $(".tick", cards.items.at(-1)).dispatchEvent(click);
    }""")
    total = overview.evaluate("listOf('.cards').items.length")
    assert overview.locator(".card").count() < total
    expect(overview.locator("#selection output")).to_have_text(f"{total} people")
