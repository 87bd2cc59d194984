"""axe on every page that links lead to, and on every dialog of the dashboard."""

import pytest
from playwright.sync_api import expect

from rpgcombat.rules.registry import KEYS
from tests.browser.accessibility import faults_of
from tests.browser.crawling import reachable
from tests.browser.signing_in import sign_in_as_gm

LOOKS = pytest.mark.parametrize(("language", "width", "scheme"), [("fr", 360, "dark"), ("en", 1280, "light")])
# The admin, the rules and the catalogue have their own tests.
ELSEWHERE = r"^/(admin|rules|catalogue)/"


def unfolded_faults(page):
    page.evaluate("document.querySelectorAll('main details').forEach((fold) => (fold.open = true))")
    return faults_of(page)


def test_a_fault_is_found_on_each_page_that_a_tab_opens(open_page):
    page = open_page()
    for path in ("/", "/sign-in/"):
        page.goto(path)
        page.evaluate("document.querySelector('main').append(new Image(9, 9))")
        page.evaluate("document.querySelector('.card p.soft').style.color = '#ddd'")
        assert {fault.split(": ")[1] for fault in faults_of(page)} == {"image-alt", "color-contrast"}


@LOOKS
def test_every_page_that_staff_can_reach(server, open_page, language, width, scheme):
    page = open_page(language, width, scheme)
    page.goto("/")
    faults = faults_of(page)
    page.goto(server.first_account_url)
    faults += faults_of(page)
    page.locator("[name=username]").fill("Maëlle")
    for field in page.locator("[type=password]").all():
        field.fill("un secret tout neuf")
    page.locator("main button").click()
    page.wait_for_url(f"{server.url}/")
    seen = set()
    for kind in reachable(page, server, ["/", "/sign-in/", "/nowhere/"], ELSEWHERE):
        seen.add(kind)
        faults += unfolded_faults(page)
    assert {"/combats/N/", "/log/N/", "/sheets/N/edit/", "/members/", "/settings/rules/"} <= seen
    assert faults == []


REAL_STAKES = "from combats.models import Combat; Combat.objects.filter(kind='duel').update(flashback=False)"


def test_the_pages_around_a_duel_and_a_training(demo, server, open_page):
    server.run("shell", "-c", REAL_STAKES)
    gm, player, faults = open_page(width=360), open_page(width=360, scheme="dark"), []

    def go_through(page, link, button):
        page.get_by_role("link", name=link).click()
        expect(page.get_by_role("button", name=button)).to_be_visible()
        faults.extend(faults_of(page))
        page.get_by_role("button", name=button).dblclick()

    gm.goto(demo["sign_in"])
    gm.locator("main button").click()
    player.goto(demo["duel"]["players"][0])
    for link, button, answer, outcome in (
        ("Call a GM…", "Call a GM", "Become its GM", "is the GM of this fight"),
        ("Forfeit…", "Forfeit", "Approve the stakes", "approved the stakes"),
    ):
        go_through(player, link, button)
        player.wait_for_url(f"**{demo['duel']['players'][0]}")
        gm.goto("/")
        gm.goto(gm.locator("#for-referee a").get_attribute("href"))
        faults += faults_of(gm)
        gm.get_by_role("button", name=answer).dblclick()
        for page in (gm, player):
            expect(page.locator("main")).to_contain_text(outcome)

    gm.goto("/characters/")
    gm.get_by_role("link", name="Brann").click()
    player.goto(gm.locator("#player-link").input_value())
    player.goto("/training/")
    faults += faults_of(player)
    player.get_by_label("Loup", exact=True).select_option("2")
    player.get_by_role("button", name="Start the fight").dblclick()
    go_through(player, "Stop the training…", "Stop the training")
    expect(player.get_by_role("button", name="Fight them again")).to_be_visible()
    assert faults == []


@LOOKS
@pytest.mark.parametrize("sample", range(len(KEYS)), ids=KEYS)
def test_a_combats_pages_and_dialogs(demo, open_page, sample, language, width, scheme):
    gm, player = open_page(language, width, scheme), open_page(language, width, scheme)
    sign_in_as_gm(gm, demo)
    gm.goto(demo["combats"][sample]["gm"])
    gm.locator("#resolve").click()
    expect(gm.locator("#agenda h2")).to_contain_text("2")
    player.goto(demo["combats"][sample]["player"])
    faults = unfolded_faults(gm) + unfolded_faults(player)
    openers = gm.locator("button[hx-get]:not([id^=edit-]):visible, #fighter-1")
    for opener in [*openers.all(), gm.locator("[id^=edit-]").first, gm.locator("#end")]:
        opener.click()
        expect(gm.get_by_role("dialog")).to_be_visible()
        faults += unfolded_faults(gm)
        gm.keyboard.press("Escape")
    gm.locator("#end").click()
    gm.locator("dialog .primary").click()
    expect(gm.locator("#end")).to_have_count(0)
    player.goto(demo["combats"][sample]["log"])
    assert faults + unfolded_faults(gm) + unfolded_faults(player) == []
