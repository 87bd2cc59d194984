"""Poor connections, two GMs at once, and what was typed but not sent."""

import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.test_memtis import queue
from tests.browser.test_paliers import in_round, is_live, resolve, submit
from tests.browser.waiting import caught_up, press_resolve, wait_until


def lose_an_answer(page, address):
    page.route(address, lambda route: (route.fetch(), route.abort()), times=1)


def held_back(page, address, press):
    """The route of the request that `press` makes, which the server has not had yet."""
    held = []
    page.route(address, lambda route: held.append(route), times=1)
    press()
    wait_until(page, lambda: held)
    return held[0]


def answer_late(page, route):
    response = route.fetch()
    page.wait_for_timeout(500)
    route.fulfill(response=response)


def test_resolve_pressed_again_after_a_lost_answer_plays_no_second_round(sample):
    gm, _ = sample
    route = held_back(gm, "**/resolve/", gm.locator("#resolve").click)
    route.abort()
    expect(gm.locator("#notices")).to_contain_text("pas répondu")
    assert gm.request.fetch(route.request).status == 204  # it got through all the same
    in_round(gm, 2)
    gm.locator("#resolve").click()
    expect(gm.locator("#notices p")).to_have_text([re.compile("fait en double")])
    expect(gm.locator("#log h3")).to_have_text(["Tour 1"])
    resolve(gm, 2)


def test_resolve_works_again_after_an_answer_that_came_later_than_its_push(sample):
    gm, _ = sample
    route = held_back(gm, "**/resolve/", gm.locator("#resolve").click)
    answer = route.fetch()
    in_round(gm, 2)
    with gm.expect_event("requestfinished"):
        route.fulfill(response=answer)
    resolve(gm, 2)
    expect(gm.locator("#notices p")).to_have_count(0)


def test_resolve_asks_if_nobody_has_declared_and_waits_after_another_gm_s_round(sample):
    gm, _ = sample
    other, asked = gm.context.new_page(), []
    other.goto(gm.url)
    is_live(other)
    # At the very moment when the new round shows.
    other.evaluate("""document.addEventListener("combat:placed", () => setTimeout(() => {
      document.getElementById("resolve").click();
      document.title = `pressed, with ${document.querySelectorAll(".htmx-request").length} requests`;
    }), { once: true })""")
    resolve(gm, 1)
    expect(other).to_have_title("pressed, with 0 requests")

    other.evaluate("window.asksAll = true")
    other.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    other.locator("#resolve").click()
    assert len(asked) == 1
    assert "Personne n’a déclaré d’action pour le tour 2" in asked[0]
    expect(other.locator("#log h3")).to_have_text(["Tour 1"])


def test_the_second_half_of_a_double_click_brings_in_no_other_reserve(sample):
    gm, _ = sample
    gm.locator("#add").click()
    gm.get_by_label("Monstre").select_option(label="Squelette")
    gm.get_by_label("Nombre").fill("2")
    gm.get_by_role("radio", name="En réserve").check()
    submit(gm, "Ajouter au combat")
    buttons, sent = gm.get_by_role("button", name="Faire entrer"), []
    gm.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    buttons.click()
    expect(buttons).to_have_accessible_name("Faire entrer Squelette")
    buttons.dispatch_event("click", {"detail": 2})
    gm.get_by_role("button", name="Raconter").click()
    expect(gm.get_by_role("dialog")).to_be_visible()
    assert len(sent) == 1


def test_drafts_outlast_a_reload_and_stay_with_their_own_form(sample):
    gm, phone = sample
    phone.get_by_role("radio", name="Autre chose").check()
    phone.get_by_label("Que tentez-vous").fill("Je grimpe")
    phone.reload()
    expect(phone.get_by_label("Que tentez-vous")).to_have_value("Je grimpe")
    phone.get_by_role("button", name="Déclarer").click()
    expect(gm.locator("#agenda")).to_contain_text("Je grimpe")

    gm.get_by_role("button", name="Raconter").click()
    gm.get_by_label("Ce qui se passe").fill("Il pleut.")
    lose_an_answer(gm, "**/narrate/")
    gm.get_by_role("button", name="Ajouter au journal").click()
    expect(gm.get_by_role("dialog")).to_contain_text("pas répondu")
    gm.reload()
    gm.get_by_role("button", name="Raconter").click()
    expect(gm.get_by_label("Ce qui se passe")).to_have_value("Il pleut.")
    submit(gm, "Ajouter au journal")
    expect(gm.locator("#notices")).to_contain_text("fait en double")
    expect(gm.locator("#log .story")).to_have_text(["Il pleut."])

    gm.get_by_role("link", name="Loup A").click()
    gm.get_by_label("Fixer les PV à").fill("7")
    gm.get_by_role("dialog").get_by_role("button", name=re.compile("(Révéler|Cacher) ses chiffres")).click()
    expect(gm.get_by_role("dialog")).to_be_hidden()
    caught_up(gm)
    gm.get_by_role("link", name="Loup A").click()
    expect(gm.get_by_label("Fixer les PV à")).to_have_value("7")
    gm.get_by_role("button", name="Recommencer").click()
    expect(gm.get_by_label("Fixer les PV à")).not_to_have_value("7")
    gm.keyboard.press("Escape")

    gm.locator("#resolve").click()
    gm.get_by_label("Ce qui se passe (obligatoire)").fill("Le rocher tient.")
    gm.keyboard.press("Escape")
    gm.get_by_role("link", name="Nightmare").click()
    gm.get_by_label("Renommer").fill("Cauchemar")
    submit(gm, "Appliquer")
    gm.locator("#rule").click()
    expect(gm.get_by_role("dialog")).to_contain_text("Cauchemar annonce")
    expect(gm.get_by_label("Ce qui se passe (obligatoire)")).to_have_value("Le rocher tient.")


def test_the_closing_screen_comes_back_as_it_was_left(sample):
    gm, _ = sample
    opener = gm.locator("#heading [hx-get$='/end/']")
    opener.click()
    gm.get_by_role("dialog").get_by_label(re.compile("XP")).first.fill("35")
    gm.keyboard.press("Escape")
    opener.click()
    expect(gm.get_by_role("dialog").locator(".changes").first).to_contain_text("35")


def test_a_refusal_outlasts_the_panel_s_refresh_and_unreachable_does_not_outlast_the_outage(sample):
    gm, phone = sample
    phone.get_by_role("radio", name="Autre chose").check()
    phone.get_by_label("Que tentez-vous").fill("Je grimpe")
    route = held_back(phone, re.compile("/play/[^/]+/$"), phone.get_by_role("button", name="Déclarer").click)
    resolve(gm, 1)
    in_round(phone, 2)
    # The clock is stopped, so that the refusal stays recent however slow the machine.
    phone.evaluate("{ const now = performance.now(); performance.now = () => now; }")
    route.continue_()
    expect(phone.locator("#panel .error")).to_contain_text("tour 1")
    gm.get_by_role("link", name="Nightmare").click()
    gm.get_by_label("Fixer les PV à").fill("9")
    submit(gm, "Appliquer")
    expect(phone.locator("#panel")).to_contain_text("9/121")
    expect(phone.locator("#panel .error")).to_contain_text("tour 1")
    phone.evaluate("delete performance.now")

    lose_an_answer(phone, re.compile("/play/[^/]+/$"))
    phone.get_by_role("radio", name="Attendre").check()
    phone.get_by_role("button", name="Déclarer").click()
    expect(phone.locator("#panel")).to_contain_text("Déclaré pour le tour 2")
    assert not phone.locator("#panel .error").count()

    caught_up(gm)
    gm.context.set_offline(True)
    gm.get_by_role("button", name="Raconter").click()
    expect(gm.locator("#notices")).to_contain_text("injoignable")
    gm.context.set_offline(False)
    expect(gm.locator("#notices p")).to_have_count(0)


@pytest.fixture
def warrior(demo, open_page):
    """A Memtis player, who may queue several actions."""
    phone = open_page("fr", width=360)
    phone.goto(demo["combats"][1]["player"])
    is_live(phone)
    return phone


def test_a_player_s_retry_counts_once_although_the_panel_was_redrawn(warrior):
    declared = warrior.locator("#declaration .success li")

    def press_twice(button, leaves):
        lose_an_answer(warrior, re.compile("/play/[^/]+/$"))
        button.click()
        expect(declared).to_have_count(leaves)
        button.click()
        expect(warrior.locator("#notices")).to_contain_text("fait en double")
        expect(declared).to_have_count(leaves)

    # Each step changes who is within reach, and so the targets of the actions that are not chosen.
    warrior.get_by_role("radio", name="Un pas à droite").check()
    press_twice(warrior.locator("#declare"), leaves=1)

    for _ in range(3):
        warrior.wait_for_timeout(500)  # or it would be a double click
        queue(warrior, "Contourner un obstacle")
    press_twice(warrior.locator("[name=drop]").first, leaves=3)


def test_a_player_s_draft_outlasts_a_change_of_stance_and_a_withdrawal(warrior):
    queue(warrior, "Un pas à droite")
    warrior.get_by_role("radio", name="Autre chose").check()
    text = warrior.get_by_label("Que tentez-vous")
    text.fill("Je grimpe")
    # The answer comes after its push, so the panel has no reason to fetch itself again.
    warrior.route("**/stance/", lambda route: answer_late(warrior, route))
    warrior.locator("#stance-ask").click()
    expect(warrior.locator("#stance-ask")).to_have_attribute("aria-pressed", "true")
    expect(text).to_have_value("Je grimpe")

    warrior.get_by_role("button", name="Retirer").click()
    expect(warrior.locator("#declaration .success")).to_have_count(0)
    expect(text).to_have_value("Je grimpe")
    warrior.locator("#declare").click()
    expect(warrior.locator("#declaration .success")).to_contain_text("Je grimpe")
    expect(text).to_have_value("")


def test_open_forms_still_work_after_signing_in_again_in_another_tab(sample):
    gm, phone = sample
    gm.get_by_role("button", name="Raconter").click()
    gm.get_by_label("Ce qui se passe").fill("Il pleut.")
    for page in (gm, phone):  # as signing in does
        page.context.add_cookies([{"name": "csrftoken", "value": "n" * 32, "url": urljoin(page.url, "/")}])
    submit(gm, "Ajouter au journal")
    expect(gm.locator("#log .story")).to_have_text(["Il pleut."])

    phone.get_by_role("radio", name="Loup B").first.check()
    expect(phone.locator("#own-line-text")).to_contain_text("Loup B")
    phone.locator("#declare").click()
    expect(phone.locator("#panel")).to_contain_text("Déclaré pour le tour 1")


def test_a_late_answer_to_a_button_does_not_close_a_dialog_opened_since(sample):
    gm, _phone = sample
    route = held_back(gm, "**/resolve/", gm.locator("#resolve").click)
    gm.get_by_role("button", name="Inviter").click()
    expect(gm.get_by_role("dialog")).to_be_visible()
    with gm.expect_response("**/resolve/"):
        route.continue_()
    expect(gm.locator("#agenda h2")).to_contain_text("2")
    expect(gm.get_by_role("dialog")).to_be_visible()


def test_a_refusal_or_a_failure_shows_although_a_push_has_redrawn_its_button(sample):
    gm, phone = sample

    def resolve_while_a_player_presses(button):
        expect(gm.locator("#resolve")).to_be_enabled()
        pressed = gm.locator("#resolve").element_handle()
        route = held_back(gm, "**/resolve/", pressed.click)
        button.click()
        pressed.wait_for_element_state("hidden")
        return route

    phone.get_by_role("radio", name="Attendre").check()
    resolve_while_a_player_presses(phone.locator("#declare")).continue_()
    expect(gm.locator("#notices .error")).to_contain_text("déclar")
    resolve_while_a_player_presses(phone.get_by_role("button", name="Retirer")).abort()
    expect(gm.locator("#notices .error")).to_contain_text("pas répondu")


def test_declare_pressed_again_after_a_lost_answer_does_not_declare_for_the_next_round(demo, open_page):
    first, last = open_page("fr", width=390), open_page("fr", width=390)
    for page, link in zip((first, last), demo["duel"]["players"], strict=True):
        page.goto(link)
    is_live(first, last)

    def wait_a_round(page):
        page.get_by_role("radio", name="Attendre").check()
        page.locator("#declare").click()

    for page, status in ((first, "Vous avez déclaré"), (last, "C’est à vous · tour 2")):
        lose_an_answer(page, re.compile("/play/[^/]+/$"))
        wait_a_round(page)
        expect(page.locator("#status")).to_contain_text(status)
    expect(last.locator("#notices")).to_contain_text("pas répondu")
    wait_a_round(last)
    expect(last.locator("#notices")).to_contain_text("fait en double")
    expect(last.locator("#status")).to_contain_text("C’est à vous · tour 2")

    # The other has seen that press arrive, and the round played since: the next one is new.
    expect(first.locator("#status")).to_contain_text("C’est à vous · tour 2")
    expect(first.locator("#notices p")).to_have_count(0)
    wait_a_round(first)
    expect(first.locator("#bar")).to_contain_text("noté pour le tour 2")


def test_publishing_after_a_lost_answer_is_a_new_press(sample):
    gm, phone = sample
    gm.locator("#settings").click()
    gm.locator("[name=hold_back]").check()
    submit(gm, "Enregistrer")
    lose_an_answer(gm, "**/publish/")
    for number in (2, 3):
        press_resolve(gm)
        expect(phone.locator("#status")).to_have_attribute("data-status", "held")
        gm.locator("#publish").click()
        expect(phone.locator("#status")).to_contain_text(f"tour {number}")
        expect(gm.locator("#publish")).to_have_count(0)


def test_an_earlier_success_is_not_left_beside_a_lost_answer(demo, open_page):
    phone = open_page(width=390)
    phone.goto(demo["duel"]["players"][0])
    phone.get_by_role("link", name="Call a GM").click()
    phone.get_by_role("button", name="Call a GM").click()
    expect(phone.locator("#notices")).to_contain_text("Your call has gone")
    is_live(phone)
    phone.route("**/play/*/", lambda route: route.abort())
    phone.locator("#declare").click()
    expect(phone.locator("#notices .notice")).to_have_text([re.compile("No answer came")])
