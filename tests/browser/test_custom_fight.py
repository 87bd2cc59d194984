"""A fight under a forum's own rules: a GM who pastes posts, and a player on a phone."""

from playwright.sync_api import expect

from tests.browser.test_paliers import in_round, is_live, submit
from tests.browser.test_paste import paste, sample


def test_a_round_from_a_pasted_post_to_a_defence_and_a_free_roll(demo, open_page):
    gm, phone, combat = open_page("fr"), open_page("fr", width=360), sample(demo, "custom")
    gm.goto(demo["sign_in"])
    gm.locator("main button").click()
    gm.goto(combat["gm"])
    phone.goto(combat["player"])
    is_live(gm, phone)
    expect(phone.get_by_role("radio", name="Boule de feu")).to_be_enabled()
    expect(phone.locator(".tile", has_text="Boule de feu")).to_contain_text(
        "Coût 15 Chakra · recharge 2 tours"
    )
    phone.get_by_role("button", name="Me demander").click()
    expect(gm.locator("#agenda")).to_contain_text("Défense : Me demander")

    paste(gm, "Aiko lance Boule de feu sur le Ninja déserteur.")
    gm.locator("#paste-accept").click()
    expect(phone.locator("#declaration .success")).to_contain_text("Boule de feu → Ninja déserteur")

    gm.get_by_role("button", name="Résoudre le tour").click()
    # The dice decide how many blows Aiko is asked about.
    question, next_round = phone.locator("#question"), phone.locator("#agenda h2", has_text="Tour 2")
    expect(question.or_(next_round).first).to_be_visible()
    while question.is_visible():
        asked = question.locator("[name=step]").input_value()
        question.get_by_role("button", name="Ne rien faire").click()
        expect(phone.locator(f"#question [name=step][value='{asked}']")).to_have_count(0)
        expect(question.or_(next_round).first).to_be_visible()
    in_round(gm, 2)
    expect(phone.locator("#log")).to_contain_text("seuil")

    gm.get_by_role("button", name="Lancer des dés").click()
    gm.get_by_label("Dés", exact=True).fill("1d100 <=")
    gm.get_by_role("dialog").get_by_role("button", name="Lancer", exact=True).click()
    expect(gm.get_by_role("dialog")).to_contain_text("Il manque quelque chose après")
    gm.get_by_label("Dés", exact=True).fill("1d100 <= 100")
    submit(gm, "Lancer")
    expect(phone.locator("#log")).to_contain_text("1d100 <= 100 : oui.")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
