"""From a combat's notes to an encounter, a new combat and its balance."""

from playwright.sync_api import expect

from tests.browser.signing_in import sign_in_as_gm


def test_an_encounter_is_saved_started_and_balanced(demo, open_page):
    gm = open_page()
    sign_in_as_gm(gm, demo)
    gm.goto(demo["combats"][0]["gm"])
    dialog = gm.get_by_role("dialog")
    gm.locator("#edit-notes").click()
    dialog.get_by_role("textbox").fill("They flee from <fire>.")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()
    expect(gm.locator("#notes")).to_contain_text("They flee from <fire>.")
    gm.locator("#save-encounter").click()
    dialog.get_by_label("Name").fill("The pass")
    dialog.get_by_role("button", name="Save").click()
    expect(gm.locator("#notices")).to_contain_text("“The pass” is saved")

    gm.goto("/")
    gm.get_by_role("link", name="Encounters").click()
    gm.get_by_role("link", name="The pass").click()
    gm.get_by_label("Brann").check()
    gm.get_by_role("button", name="Create the combat").click()
    expect(gm.locator("#notes")).to_contain_text("They flee from <fire>.")
    gm.locator("#balance").click()
    gm.get_by_label("Easy").check()
    gm.get_by_role("button", name="Search").click()
    gm.get_by_role("button", name="Apply this change").dblclick()
    expect(gm.locator("#notices")).to_contain_text("The change is applied")
    expect(gm.locator("#undo")).to_contain_text("Undo the balancing")
