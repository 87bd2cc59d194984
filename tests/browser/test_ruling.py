"""A ruling with a roll, damage and a sentence takes two clicks after Resolve."""

from playwright.sync_api import expect

from tests.browser.waiting import caught_up


def test_a_ruling_is_given_without_closing_its_dialog(sample):
    gm, phone = sample
    phone.get_by_label("Autre chose…").check()
    phone.get_by_label("Que tentez-vous").fill("Je pousse un rocher sur Loup B")
    phone.get_by_role("button", name="Déclarer").click()
    expect(gm.locator("#agenda")).to_contain_text("rocher")
    caught_up(gm)

    gm.locator("#resolve").click()
    dialog = gm.get_by_role("dialog")
    expect(dialog.get_by_label("Loup B")).to_be_checked()
    dialog.get_by_label("Ce qui se passe (obligatoire)").fill("Le rocher dévale la pente.")
    dialog.get_by_label("Jet préalable").fill("1d20")
    dialog.get_by_role("button", name="Lancer").click()
    expect(dialog).to_contain_text("Jet de 1d20")

    gm.keyboard.press("Escape")
    gm.locator("#rule").click()
    expect(dialog.get_by_label("Ce qui se passe (obligatoire)")).to_have_value("Le rocher dévale la pente.")
    expect(dialog.get_by_label("Jet préalable")).to_have_value("")
    dialog.get_by_label("Dégâts").fill("2d6")
    dialog.locator(".primary").click()
    expect(dialog).to_be_hidden()
    expect(gm.locator("#log .story")).to_have_text("Le rocher dévale la pente.")
    expect(gm.locator("#log").get_by_text("Jet de 1d20")).to_have_count(1)


def test_a_test_is_seen_before_it_is_ruled_on_and_a_lost_answer_is_told_truly(sample):
    gm, phone = sample
    phone.get_by_label("Autre chose…").check()
    phone.get_by_label("Que tentez-vous").fill("Je pousse un rocher sur Loup B")
    phone.get_by_role("button", name="Déclarer").click()
    expect(gm.locator("#agenda")).to_contain_text("rocher")
    caught_up(gm)

    gm.locator("#resolve").click()
    dialog = gm.get_by_role("dialog")
    dialog.get_by_label("Jet préalable").fill("1d20 >= 19")
    dialog.get_by_label("Dégâts").fill("2d6")
    dialog.get_by_label("Ce qui se passe (obligatoire)").fill("Le rocher dévale la pente.")
    dialog.locator(".primary").dblclick()
    expect(dialog.get_by_text("rien n’est encore tranché")).to_be_in_viewport()
    gm.keyboard.press("Escape")
    gm.locator("#rule").click()
    expect(dialog.get_by_label("Dégâts")).to_have_value("2d6")
    expect(dialog.get_by_label("Jet préalable")).to_have_value("")

    gm.route("**/answer/", lambda route: (route.fetch(), route.abort()), times=1)
    with gm.expect_event("requestfailed"):
        dialog.locator(".primary").click()
    dialog.locator(".primary").click()
    expect(gm.locator("#notices p")).to_have_text(
        ["C’était déjà pris en compte\xa0: rien n’a été fait en double."]
    )
    expect(gm.locator("#log .story")).to_have_text("Le rocher dévale la pente.")
