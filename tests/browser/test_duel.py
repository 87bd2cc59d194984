"""A duel from its challenge to its checked dice, on two phones, on a site that has no GM at all."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import faults_of
from tests.browser.waiting import copy_with
from tests.servers import Server
from tests.stand_ins import StandIn

PASSWORD = "un secret tout neuf"
TWO_PLAYERS = f"""
from characters.services.samples import sample_sheets
from rpgcombat.community.models import Member
for name, sheet in zip(["Aude", "Basile"], sample_sheets("paliers", None)[0]):
    sheet.owner = Member.objects.create_user(name, {PASSWORD!r})
    sheet.save()
"""
DAYS_PASS = """
from django.utils import timezone
from combats.models import Combat
Combat.objects.update(deadline=timezone.now())
"""


@pytest.fixture
def push_service():
    with StandIn() as service:
        yield service


@pytest.fixture
def server(browser, tmp_path, push_service):
    with Server(tmp_path / "site", push_service.env) as running:
        running.run("shell", "-c", TWO_PLAYERS)
        yield running
    assert "Traceback" not in running.output, running.output


def sign_in(page, name):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("main button").click()


def ask_to_be_told(page):
    page.wait_for_load_state()
    page.get_by_role("button", name="Me prévenir").click()
    expect(page.locator("[data-says=on]")).to_be_visible()


def copy(page):
    return copy_with(page.get_by_role("button", name="Copier", exact=True))


def play(page, number, action):
    """False if the duel ended before this turn."""
    expect(page.locator("#status")).to_contain_text(re.compile(f"C’est à vous · tour {number}|Victoire"))
    if page.locator("#status").get_attribute("data-status") == "over":
        return False
    page.locator(f"[name=action][value={action}]").click()
    page.locator("#declare").click()
    return True


def test_two_players_fight_a_duel_from_their_phones(server, open_page, push_service):
    aude, basile = open_page("fr", 390), open_page("fr", 390, "dark")
    phones = {aude: push_service.phone(), basile: push_service.phone()}
    for page, phone in phones.items():
        phone.stand_in_for(page)

    # She challenges him from her sheet, and sends the link.
    aude.goto("/characters/")
    sign_in(aude, "Aude")
    aude.get_by_role("link", name="Nightmare").click()
    aude.get_by_role("link", name="Lancer un défi").click()
    aude.get_by_label("Adversaire").select_option(label="Éléonore (Basile)")
    aude.get_by_label("Fin du duel").select_option("75")
    aude.get_by_text("Rythme, délai et titre").click()
    aude.locator("[name=pace][value=turns]").check()
    faults = faults_of(aude)
    aude.get_by_role("button", name="Lancer le défi").click()
    ask_to_be_told(aude)
    basile.goto(copy(aude))
    basile.get_by_role("link", name="Se connecter pour répondre").click()
    sign_in(basile, "Basile")
    expect(basile.get_by_role("heading", level=1)).to_have_text("Nightmare contre Éléonore")
    faults += faults_of(basile)
    basile.get_by_role("button", name="Accepter pour Éléonore").click()

    # Her page follows by itself. The toss says who begins.
    for page in phones:
        expect(page.locator("#terms")).to_contain_text("Amical")
    ask_to_be_told(basile)
    toss = aude.locator("#log li", has_text="tirage au sort").locator("b").first.inner_text()
    first, second = (aude, basile) if toss == "Nightmare" else (basile, aude)
    faults += faults_of(first)

    # Each is told of their turn, and the lead changes. One lets a deadline pass.
    play(first, 1, "wait")
    assert phones[second].wait_for("Tour 1\xa0: à vous de jouer")
    play(second, 1, "wait")
    play(second, 2, "wait")
    assert phones[first].wait_for("Tour 2\xa0: à vous de jouer")
    server.run("shell", "-c", DAYS_PASS)
    turns = (
        (page, number) for number in range(3, 99) for page in [first, second][:: 1 if number % 2 else -1]
    )
    assert not all(play(page, number, "attack") for page, number in turns)

    # Either copies the result, whose link checks the dice.
    posts = []
    for page in phones:
        page.get_by_role("link", name="Copier le résultat pour le forum").click()
        posts.append(copy(page))
    assert posts[0] == posts[1]
    assert re.search(r"Victoire.: \[b\](Nightmare|Éléonore)", posts[0])
    faults += faults_of(basile)
    aude.get_by_label("Message").select_option(label="Tout le combat")
    expect(aude.locator(".post-preview")).to_contain_text("n’a pas joué")
    basile.goto(re.search(r"http[^\]]+/dice/", posts[0])[0])
    expect(basile.locator("#site-verdict")).to_be_visible()
    expect(basile.locator("#browser-check.success")).to_be_visible()
    expect(basile.locator(".rolls tbody tr").first).to_contain_text("tirage au sort")
    assert faults == []
