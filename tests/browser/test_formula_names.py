"""A name with spaces, in the editor's formula boxes."""

from playwright.sync_api import expect

from tests.browser.test_own_rules import follow, press, start_from_a_template


def test_a_name_typed_with_its_spaces_is_completed_or_mended(open_page, server):
    page = open_page("fr")
    start_from_a_template(page, server)
    follow(page, "Tables et dés")
    press(page, "Un dé")
    page.get_by_label("Nom du dé").fill("Dé de duel")
    follow(page, "Attaque")
    box = page.get_by_label("Quantité").first

    for typed, completed in (("Dé de d", "Dé_de_duel"), ("niveau et dé de", "niveau et Dé_de_duel")):
        box.clear()
        box.press_sequentially(typed)
        page.get_by_role("option", name="Dé_de_duel").click()
        expect(box).to_have_value(completed)

    box.fill("max(")
    box.press("ArrowDown")
    page.get_by_role("option", name="Dé_de_duel").click()
    expect(box).to_have_value("max(Dé_de_duel")

    box.fill('si(Dé de duel = "Échec"; 1; 2)')
    page.get_by_role("button", name="Dé_de_duel").click()
    expect(box).to_have_value('si(Dé_de_duel = "Échec"; 1; 2)')
    expect(page.locator("#saved")).to_have_text("Brouillon enregistré")
