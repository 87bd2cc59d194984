"""A boss round, with a second turn, three adds and a free action, in three clicks."""

from playwright.sync_api import expect

from tests.browser.signing_in import sign_in_as_gm
from tests.browser.waiting import answered, caught_up

SECRETS = ("éveillée", "Squelette", "phylactère", "Étreinte", "couronne")
COUNT_CLICKS = "window.clicks = 0; addEventListener('pointerdown', () => window.clicks++, true);"


def test_the_lich_awakens_and_the_round_is_copied_in_three_clicks(demo, open_page):
    gm, phone, reader = open_page("fr"), open_page("fr", width=390), open_page("fr")
    pushed = []
    for page in (phone, reader):
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: pushed.append(frame)))
    gm.add_init_script(COUNT_CLICKS)
    sign_in_as_gm(gm, demo)
    for page, path in ((gm, "gm"), (phone, "player"), (reader, "log")):
        page.goto(demo["boss"][path])
        expect(page.locator("#connection")).to_have_attribute("data-state", "live")
    phone.get_by_label("Autre chose…").check()
    phone.get_by_label("Que tentez-vous").fill("Je renverse le brasero sur la Liche")
    phone.locator("#declare").click()
    for page in (gm, reader):
        expect(page.locator("#agenda")).to_contain_text("brasero")
    expect(gm.locator("#agenda")).to_contain_text("tour de jeu 2")
    expect(gm.locator("#phases")).to_contain_text("Liche éveillée")
    public = phone.content() + reader.content() + repr(pushed)
    assert pushed
    assert [secret for secret in SECRETS if secret in public] == []
    caught_up(gm)

    gm.locator("#resolve").click()
    dialog = gm.get_by_role("dialog")
    dialog.get_by_label("Jet préalable").fill("1d20")
    dialog.get_by_label("Dégâts").fill("2d6")
    dialog.get_by_label("Ce qui se passe (obligatoire)").fill("Les braises mordent le linceul.")
    dialog.locator(".primary").click()
    expect(gm.locator("#agenda h2")).to_have_text("Tour 2")
    answered(gm)
    gm.get_by_role("button", name="Copier pour le forum").click()
    expect(gm.locator(".post-preview")).to_contain_text("Liche devient Liche éveillée")
    assert gm.evaluate("window.clicks") == 3

    post = gm.evaluate("navigator.clipboard.readText()")
    assert "Les braises mordent le linceul." in post
    assert "Décision du MJ" not in post
    for page in (phone, reader):
        expect(page.locator("#roster")).to_contain_text("Squelette C")
        expect(page.locator("#log")).to_contain_text("Le phylactère se fend.")
    assert "couronne" not in post + phone.content() + reader.content() + repr(pushed)
