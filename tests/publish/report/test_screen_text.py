"""Text and suggested names, in the report and in `review`."""

import pytest
from playwright.sync_api import expect

import vidannot
from tests.text.test_names import WORDS


@pytest.fixture
def demo_output(news_output):
    return news_output


def test_words_lead_from_the_overview_to_their_shot(page, news_original):
    page.goto((news_original / "index.html").as_uri())
    expect(page.locator("[data-person=p1] b")).to_have_text("Eileen Collins?")
    finds = "([query, text]) => wordFinder(query)([text]).length > 0"
    assert [page.evaluate(finds, case[:2]) for case in WORDS] == [case[2] for case in WORDS]
    page.fill("#text input", "launch")
    expect(page.locator("#text .gallery b")).to_contain_text("<")
    page.fill("#text input", "zurich")
    page.click("#text .gallery a:has-text('ARMSTRONG')")
    expect(page.locator(".filter output")).to_have_text("1 of 4 shots")
    expect(page.locator(".shot[aria-current] .found")).to_contain_text("ZÜRICH")


def test_one_key_rejects_or_accepts_a_name(page, server, news_output):
    page.goto(server)
    expect(page.locator("[data-person=p1] .rename")).to_have_value("")
    page.click("#show-names")
    expect(page.locator(".evidence")).to_contain_text("Eileen Collins?Shuttle commander")
    page.wait_for_function("() => $('.evidence img').naturalWidth > 100")
    page.keyboard.press("n")
    expect(page.locator("#naming .pair")).to_have_text("No more suggested names.")
    assert "not_called:\n  - Eileen Collins" in (news_output / "people.yaml").read_text("utf-8")
    page.keyboard.press("u")
    expect(page.locator(".evidence")).to_be_visible()
    page.keyboard.press("y")
    expect(page.locator("#naming .outcome")).to_have_text("Saved: Accepted Eileen Collins.")
    assert "Eileen Collins" in [person.name for person in vidannot.load(news_output).people]
