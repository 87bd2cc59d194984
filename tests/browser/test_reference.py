import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.equipment.reference.pages import RULES, SYSTEMS

PATHS = ["/catalogue/", "/catalogue/?q=poison", *(f"/catalogue/{key}/" for key in SYSTEMS), *RULES]


@pytest.mark.parametrize(("language", "width", "scheme"), [("fr", 360, "dark"), ("en", 1280, "light")])
def test_every_page_fits_the_screen_and_passes_axe(open_page, language, width, scheme):
    page = open_page(language, width, scheme)
    for path in PATHS:
        page.goto(path)
        page.evaluate("document.querySelectorAll('main details').forEach((fold) => (fold.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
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
