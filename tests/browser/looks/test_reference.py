import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.fitting import WIDTHS, misfits
from tests.equipment.reference.pages import RULES, SYSTEMS

PATHS = ["/catalogue/", "/catalogue/?q=poison", *(f"/catalogue/{key}/" for key in SYSTEMS), *RULES]


@pytest.mark.parametrize(("language", "width", "scheme"), [("fr", 360, "dark"), ("en", 1280, "light")])
def test_every_page_fits_the_screen_and_passes_axe(open_page, language, width, scheme):
    page = open_page(language, width, scheme)
    for path in PATHS:
        page.goto(path)
        page.evaluate("document.querySelectorAll('main details').forEach((fold) => (fold.open = true))")
        assert misfits(page, WIDTHS if language == "fr" else [width]) == []
        assert_accessible(page)


def test_a_phone_or_a_keyboard_opens_an_effect_and_scrolls_a_table(open_page):
    page = open_page(width=360)
    page.goto("/catalogue/paliers/")
    page.get_by_label("Search by name, effect or rule").fill("ANTIDOTE")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=ANTIDOTE")
    poison, note = page.get_by_role("button", name="Poison"), page.get_by_role("dialog", name="Poison")
    poison.press("Enter")
    expect(note).to_contain_text("Loses 2d4")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(note).to_be_hidden()
    expect(poison).to_be_focused()

    poison.click()
    note.get_by_role("link").click()
    expect(page.locator("#effect-poison")).to_be_in_viewport()

    table = page.get_by_role("region", name="Armes à deux mains")
    table.press("ArrowRight")
    expect(table).not_to_have_js_property("scrollLeft", 0)


@pytest.mark.parametrize("width", [390, 1366])
def test_a_rule_is_reached_from_anywhere_and_back_again(open_page, width):
    page = open_page(width=width)
    page.goto("/rules/paliers/#P20")
    contents, back = page.get_by_role("navigation", name="Contents"), page.get_by_role("button", name="Back")
    expect(page.locator("#contents [aria-current]")).to_contain_text("P20")
    expect(back).to_be_hidden()

    def look_for(words):
        if width == 390:
            opener = page.get_by_role("button", name="Contents")
            expect(opener).to_be_in_viewport(ratio=1)
            opener.click()
        expect(contents.get_by_role("searchbox")).to_be_in_viewport()
        contents.get_by_role("searchbox").fill(words)

    for words, rule in (("2", "#P2"), ("rule p14", "#P14"), ("CRITICAL", "#P7")):
        look_for(words)
        page.keyboard.press("Enter")
        expect(page.locator(rule)).to_be_in_viewport()
        expect(contents).to_be_visible(visible=width > 390)
    for rule in ("#P14", "#P2", "#P20"):
        back.click()
        expect(page.locator(rule)).to_be_in_viewport()
    expect(back).to_be_hidden()

    look_for("C5")
    expect(contents.get_by_role("link")).to_have_count(0)
    assert_accessible(page)
    contents.get_by_role("button", name="Search the whole text").click()
    expect(page.locator(".found-rules")).to_contain_text("C5")
