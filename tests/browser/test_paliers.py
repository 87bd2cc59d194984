"""A whole Paliers combat against the real server: a GM, a player on a phone, and a reader."""

import pytest
from playwright.sync_api import expect

from tests.browser.waiting import caught_up, copy_with, press_resolve, wait_until


def is_live(*pages, state="live"):
    for page in pages:
        expect(page.locator("#connection")).to_have_attribute("data-state", state)


def in_round(page, number):
    expect(page.locator("#agenda h2")).to_have_text(f"Tour {number}")


def resolve(gm, number):
    press_resolve(gm)
    in_round(gm, number + 1)


def submit(gm, button):
    gm.get_by_role("dialog").get_by_role("button", name=button, exact=True).click()
    expect(gm.get_by_role("dialog")).to_be_hidden()
    caught_up(gm)


def gauge_of(gm, name):
    return gm.locator("#roster .fighter", has_text=name).locator(".gauge").first.inner_text()


def attack(phone, gm, target):
    phone.get_by_role("radio", name="Attaque").check()
    phone.get_by_role("radio", name=target).check()
    phone.get_by_role("button", name="Déclarer").click()
    expect(gm.locator(".plan li").first).to_contain_text(f"Attaque → {target}")


def first_account(gm, server):
    gm.goto(server.first_account_url)
    gm.get_by_label("Pseudo").fill("Maëlle")
    for field in gm.locator("[type=password]").all():
        field.fill("un secret tout neuf")
    gm.locator("main button").click()


def set_up_a_combat(gm):
    gm.get_by_role("link", name="Nouveau combat").click()
    gm.get_by_label("Titre").fill("Embuscade au gué")
    gm.get_by_role("button", name="Créer le combat").click()
    gm.get_by_role("button", name="Ajouter des combattants").click()
    gm.get_by_label("Nightmare").check()
    gm.get_by_label("Brann").check()
    submit(gm, "Ajouter au combat")
    expect(gm.locator("#roster")).to_contain_text("Brann")
    gm.get_by_role("button", name="Ajouter des combattants").click()
    gm.get_by_label("Monstre").select_option(label="Loup")
    gm.get_by_label("Nombre").fill("3")
    submit(gm, "Ajouter au combat")
    expect(gm.locator("#roster .name")).to_have_text(["Brann", "Nightmare", "Loup A", "Loup B", "Loup C"])


def test_from_the_first_account_to_the_end_of_a_fight_across_a_restart(server, open_page):
    gm, phone, reader = open_page("fr"), open_page("fr", width=360), open_page("fr", scheme="dark")
    first_account(gm, server)
    expect(gm.get_by_role("link", name="Les loups du col")).to_be_visible()
    set_up_a_combat(gm)

    gm.get_by_role("button", name="Inviter").click()
    phone.goto(copy_with(gm.get_by_role("dialog").get_by_role("button", name="Copier").first))
    phone.get_by_role("link", name="Embuscade au gué").click()  # Brann is in the sample too
    reader.goto(gm.get_by_label("Journal public").input_value())
    gm.keyboard.press("Escape")
    is_live(gm, phone, reader)
    for page in (gm, phone, reader):
        page.evaluate("window.neverReloaded = true")

    attack(phone, gm, "Loup A")
    resolve(gm, 1)
    for page in (gm, phone, reader):
        expect(page.locator("#round-1 li", has_text="Toucher").first).to_contain_text("Brann")
        in_round(page, 2)

    server.stop()
    is_live(gm, phone, reader, state="offline")
    expect(phone.get_by_text("Hors ligne")).to_be_in_viewport()
    server.start()
    is_live(gm, phone, reader)

    # Whatever the dice, the GM's last word makes sure of the winner.
    for wolf in ("Loup A", "Loup B", "Loup C"):
        gm.get_by_role("link", name=wolf).click()
        gm.get_by_label("Fixer les PV à").fill("1")
        gm.get_by_label("Appliquer un effet").select_option("Stop")
        gm.get_by_label("Durée").fill("99")
        submit(gm, "Appliquer")
    for number in range(2, 40):
        standing = gm.locator("#roster .fighter:not(.out) .name", has_text="Loup")
        if not standing.count():
            break
        expect(phone.locator("[name=round]")).to_have_value(str(number))
        attack(phone, gm, standing.first.inner_text())
        resolve(gm, number)
    expect(gm.locator("#agenda")).to_contain_text("Dernier camp debout")
    hp = gauge_of(gm, "Brann")
    gm.get_by_role("button", name="Terminer le combat…").click()
    submit(gm, "Terminer le combat")
    for page in (gm, phone, reader):
        expect(page.locator("#log")).to_contain_text("Le combat est terminé.")
        assert page.evaluate("window.neverReloaded")
    expect(phone.locator("#status")).to_contain_text("Vous avez gagné")

    gm.get_by_role("link", name="Personnages").click()
    gm.get_by_role("link", name="Brann").click()
    expect(gm.get_by_role("main")).to_contain_text(hp)


def test_a_phone_offline_for_several_rounds_says_so_then_shows_each_once_in_order(sample):
    gm, phone = sample
    phone.context.set_offline(True)
    expect(phone.get_by_text("Hors ligne")).to_be_visible()
    phone.get_by_role("radio", name="Attendre").check()
    phone.get_by_role("button", name="Déclarer").click()
    expect(phone.get_by_role("alert")).to_contain_text("Le serveur n’a pas répondu")
    for number in range(1, 6):
        resolve(gm, number)
    expect(phone.locator("#log h3")).to_have_text(["Tour 1"])
    rounds, sockets = phone.locator("#log h3"), []
    phone.clock.install()
    phone.route("**/now/*", lambda route: route.abort("timedout"))  # as behind a queue of heavy work
    phone.on("websocket", lambda socket: socket.once("framereceived", lambda _: sockets.append(socket)))
    phone.context.set_offline(False)
    wait_until(phone, lambda: len(sockets) > 1)
    expect(rounds).to_have_text(["Tour 5", "Tour 4", "Tour 3", "Tour 1"])
    phone.unroute("**/now/*")
    wait_until(phone, lambda: phone.clock.run_for(1000) or rounds.count() == 5)
    expect(rounds).to_have_text([f"Tour {number}" for number in (5, 4, 3, 2, 1)])
    is_live(phone)


@pytest.mark.parametrize("delay", [0, 120])
def test_a_double_click_on_resolve_plays_one_round(sample, delay):
    gm, _ = sample
    gm.get_by_role("button", name="Résoudre le tour").dblclick(delay=delay)
    in_round(gm, 2)
    gm.get_by_role("button", name="Annuler le tour 1").click()
    submit(gm, "Annuler le tour 1")
    in_round(gm, 1)
    expect(gm.locator("#log .undone")).to_have_count(1)


@pytest.mark.parametrize("delay", [0, 120])
def test_a_narration_survives_closing_its_dialog_and_a_double_click_adds_it_once(sample, delay):
    gm, _ = sample
    for typed in ("Le vent ", "se lève."):
        gm.keyboard.press("Escape")
        gm.get_by_role("button", name="Raconter").click()
        expect(gm.get_by_role("dialog")).to_be_visible()
        gm.get_by_label("Ce qui se passe").press("End")
        gm.keyboard.type(typed)
    gm.get_by_role("button", name="Ajouter au journal").dblclick(delay=delay)
    expect(gm.locator("#log .story")).to_have_text(["Le vent se lève."])
    gm.get_by_role("button", name="Raconter").click()
    expect(gm.get_by_role("dialog")).to_be_visible()
    expect(gm.get_by_label("Ce qui se passe")).to_be_empty()
    in_round(gm, 1)


def test_pushes_wipe_nothing_that_is_being_typed(sample):
    gm, phone = sample
    phone.get_by_role("radio", name="Autre chose").check()
    phone.get_by_label("Que tentez-vous").fill("Je grimpe sur le")
    gm.get_by_role("link", name="Nightmare").click()
    gm.get_by_label("Fixer les PV à").fill("99")
    submit(gm, "Appliquer")
    expect(phone.locator("#panel")).to_contain_text("99/121")
    phone.keyboard.type(" rocher")

    gm.get_by_role("button", name="Raconter").click()
    gm.get_by_label("Ce qui se passe").fill("Le vent se lève.")
    phone.get_by_role("button", name="Déclarer").click()
    expect(gm.locator("#agenda")).to_contain_text("Je grimpe sur le rocher")
    submit(gm, "Ajouter au journal")
    expect(phone.locator("#log")).to_contain_text("Le vent se lève.")

    gm.get_by_role("button", name="Résoudre le tour").click()
    gm.get_by_label("Ce qui se passe (obligatoire)").fill("Le rocher tient bon.")
    submit(gm, "Trancher et poursuivre")
    expect(phone.locator("#round-1")).to_contain_text("Le rocher tient bon.")
    in_round(phone, 2)


def test_the_gm_reorders_steps_through_and_replaces_a_link(sample):
    gm, phone = sample
    gm.get_by_role("button", name="Réordonner").click()
    gm.get_by_role("button", name="Monter Brann").click()
    submit(gm, "Garder cet ordre")
    expect(phone.locator(".roll-call b").first).to_have_text("Brann")
    gm.get_by_role("button", name="Pas à pas").click()
    expect(gm.locator("#agenda")).to_contain_text("Déjà joué : Brann")

    gm.on("dialog", lambda confirmation: confirmation.accept())
    gm.get_by_role("button", name="Inviter").click()
    gm.get_by_role("button", name="Remplacer").first.click()
    expect(gm.get_by_role("dialog")).to_contain_text("Voici le nouveau lien")
    is_live(phone, state="withdrawn")
    phone.get_by_role("button", name="Déclarer").click()
    expect(phone.get_by_role("alert")).to_contain_text("demandez le nouveau")
