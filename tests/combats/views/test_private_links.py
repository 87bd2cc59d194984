"""One link for a character, what a device remembers of it, and replacing it."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from characters.models import Character
from characters.services import sheets
from combats import devices
from combats.models import Combat
from combats.services import duels, links, roster, sequels
from combats.services.locked import DeclinedError
from tests.combats.duels.people import Person
from tests.combats.fights import SYSTEMS, duel, table_of
from tests.combats.table import Table, text_of
from tests.equipment.page_forms import values_on
from tests.spreadsheets.files import errors


@pytest.fixture
def brann(table, player):
    Character.objects.filter(name="Brann").update(owner=player)
    return table.sheet("Brann")


def link(character):
    return links.link_of(character).get_absolute_url()


def another(gm, title, **how):
    table = Table(gm, title=title)
    table.add("Loup")
    table.add("Brann", **how)
    return table


def titles(response):
    return [
        [one.title for one in response.context.get(part) or ()] for part in ("waiting", "running", "ended")
    ]


def test_it_goes_straight_to_the_only_running_combat_and_otherwise_lists_them(table, brann, visit, gm):
    another(gm, "Le gué").end()
    assert visit().get(link(brann)).url == table.link("Brann")
    another(gm, "La tour").declare("Brann", "wait")
    Combat.objects.update(deadline=timezone.now() + timedelta(days=7, hours=1))
    page = visit().get(link(brann))
    assert titles(page) == [["Les loups du col"], ["La tour"], ["Le gué"]]
    assert "My combats (2)" in text_of(page)
    assert "Your turn Paliers · Round 1, until" in text_of(page)
    assert "7 days left" in text_of(page)


def test_it_tells_of_no_reserve_and_of_no_arrival_that_is_held_back(table, brann, visit, gm):
    another(gm, "Embuscade", visibility="reserve")
    held = Table(gm, title="Surprise")
    held.configure(hold_back=True)
    held.add("Brann")
    browser = visit()
    assert browser.get(link(brann)).url == table.link("Brann")
    home = browser.get("/")
    assert titles(home) == [["Les loups du col"], [], []]
    assert "My combats (1)" in home.text
    held.configure(hold_back=False)
    assert "Surprise" in browser.get("/").text


def test_a_device_remembers_a_link_until_it_forgets_it(table, brann, visit):
    browser = visit()
    cookie = browser.get(link(brann), follow=True).cookies[devices.COOKIE]
    assert (cookie["httponly"], cookie["samesite"], cookie.value) == (True, "Lax", links.link_of(brann).token)
    browser.get(table.link("Éléonore"))
    assert [one.name for one in browser.get("/").context["remembered"]] == ["Les loups du col", "Brann"]
    home = browser.post("/links/forget/", {"token": links.link_of(brann).token}, follow=True)
    assert [one.fighter for one in home.context["waiting"]] == ["Éléonore"]
    home = browser.post("/links/forget/", {"token": table.seat("Éléonore").token}, follow=True)
    assert "My combats" not in home.text
    assert "you need no account" in home.text


@pytest.mark.parametrize("cookie", ["...", "é.%00.a b", "f" * 32, "a." * 3000])
def test_a_spoilt_cookie_is_put_right(table, visit, cookie):
    browser = visit()
    browser.cookies[devices.COOKIE] = cookie
    assert "My combats" not in browser.get("/").text
    assert browser.get(table.link("Brann")).cookies[devices.COOKIE].value == table.seat("Brann").token
    assert browser.post("/links/forget/", {"token": "\0"}).status_code == 302


def test_an_owner_who_signs_out_leaves_no_link_behind(table, brann, visit, player):
    browser = visit(player)
    browser.get(table.link("Brann"))
    assert "My combats (1)" in browser.get("/").text
    browser.post("/sign-out/")
    assert browser.get(table.link("Brann")).status_code == 200  # a tab that was left open
    assert "Les loups" not in browser.get("/").text
    browser.get(table.link("Éléonore"))
    assert [one.fighter for one in browser.get("/").context["waiting"]] == ["Éléonore"]
    assert devices.COOKIE in visit().get(table.link("Brann")).cookies


def test_the_log_leads_its_own_players_to_their_page_and_nobody_else(table, brann, visit, player, gm):
    log, own = table.combat.log_url, table.link("Brann")
    by_seat, by_character = visit(), visit()
    by_seat.get(own)
    by_character.get(link(brann))
    for browser in (visit(player), by_seat, by_character):
        page = browser.get(log)
        assert (f'href="{own}">Play Brann' in page.text, page.text.count("/play/")) == (True, 1)
        assert "private" in page["Cache-Control"]
        assert "/play/" not in browser.get(log + "now/").text
    assert "/play/" not in by_character.get(another(gm, "Piège", visibility="reserve").combat.log_url).text
    assert "/play/" not in visit(gm).get(log).text
    with CaptureQueriesContext(connection) as queries:
        page = visit().get(log)
    assert "Open your private link, or sign in" in text_of(page)
    assert f'href="/sign-in/?next={log}"' in page.text
    assert [one for one in queries if "combats_playerlink" in one["sql"]] == []
    table.end()
    assert "private link" not in visit().get(log).text


def test_a_seats_link_gives_only_its_own_combat_and_the_characters_leads_to_the_sequel(
    table, brann, visit, player
):
    by_seat, by_character, old = visit(), visit(), table.link("Brann")
    by_character.get(link(brann))
    table.end()
    new = table_of(sequels.carry_on(table.combat, table.by_gm)).link("Brann")
    for page in (by_seat.get(old), by_seat.get("/"), by_seat.get(old + "sheet/")):
        assert new not in page.text
        assert links.link_of(brann).token not in page.text
    assert new in by_character.get(old).text
    assert new in visit(player).get(old).text
    assert visit().get(link(brann)).url == new


def test_invite_hands_out_the_characters_link_or_else_the_seats(table, brann, visit, gm):
    table.improvise("Aude", for_player=True)
    page = visit(gm).get(table.url("links")).text
    assert (link(brann) in page, table.link("Brann") in page, table.link("Aude") in page) == (
        True,
        False,
        True,
    )


def test_only_its_owner_and_gms_see_it_on_the_sheet_or_replace_it(table, brann, visit, player, other_gm):
    other = table.sheet("Éléonore")
    for member in (player, other_gm):
        assert link(brann) in visit(member).get(brann.get_absolute_url()).text
    before = link(other)
    assert before not in visit(player).get(other.get_absolute_url()).text
    assert visit(player).post(f"/sheets/{other.pk}/link/").status_code == 403
    assert visit(other_gm).post(f"/sheets/{table.sheet('Loup').pk}/link/").status_code == 403
    assert visit(other_gm).post(f"/sheets/{10**30}/link/").status_code == 404
    assert link(other) == before


@pytest.mark.parametrize("how", ["sheet", "invite", "closed account", "new owner", "no owner"])
def test_replacing_it_replaces_every_link_that_it_led_to(table, brann, visit, gm, staff, player, how):
    ended = another(gm, "Le gué")
    ended.end()
    old, kept = [link(brann), table.link("Brann"), ended.link("Brann")], table.link("Éléonore")
    device = visit()
    device.get(old[0])

    if how == "sheet":
        visit(player).post(f"/sheets/{brann.pk}/link/")
    elif how == "invite":
        table.post(visit(gm), "replace_link", table["Brann"].id)
    elif how == "closed account":
        visit(staff).post(f"/members/{player.pk}/", {"username": player.username, "role": "player"})
    else:
        brann.owner = gm if how == "new owner" else None
        sheets.save_from_admin(brann, staff, lambda: None)
    assert [visit().get(path).status_code for path in (*old, kept)] == [404, 404, 404, 200]
    assert "Les loups" not in device.get("/").text
    assert visit().get(link(brann)).url == table.link("Brann")


def test_a_player_who_gets_an_account_keeps_their_link(table, visit, gm, player):
    sheet, browser = table.sheet("Brann"), visit(gm)
    before, url = link(sheet), f"/sheets/{sheet.pk}/edit/"
    for changes in ({"owner": player.pk}, {"xp": 9}):
        assert browser.post(url, values_on(browser.get(url)) | changes).status_code == 302
    assert (table.sheet("Brann").owner, link(sheet)) == (player, before)


def test_a_gm_gets_no_link_of_a_character_that_they_are_duelling(table, visit, gm):
    fight = duel()
    own, rival = (seat.character for seat in fight.combat.seats.all())
    Character.objects.filter(pk=own.pk).update(owner=gm)
    browser, seats = visit(gm), list(rival.seats.all())
    secrets = [links.link_of(rival).token, *(seat.token for seat in seats)]
    browser.cookies[devices.COOKIE] = secrets[0]  # opened before the duel
    for path in (table.url("links"), rival.get_absolute_url(), "/", "/combats/"):
        page = browser.get(path).text
        assert [secret for secret in secrets if secret in page] == [], path
    for path in (link(rival), fight.link(rival.name)):  # a notification may lead to the second
        assert browser.get(path).status_code == 403
    assert browser.post(fight.link(rival.name) + "stance/").status_code == 403
    assert browser.get(fight.link(own.name)).status_code == 200
    assert browser.post(f"/sheets/{rival.pk}/link/").status_code == 403
    with pytest.raises(DeclinedError, match="cannot see or replace"):
        roster.replace_link(table.combat, table.by_gm, table[rival.name].id)
    assert [links.link_of(rival).token, *(seat.token for seat in rival.seats.all())] == secrets

    duels.forfeit(fight.combat, fight.by_player(own.name), fight[own.name].id)
    assert link(rival) in browser.get(table.url("links")).text


@pytest.mark.parametrize("page", ["/sheets/{}/edit/", "/admin/characters/character/{}/change/"])
@pytest.mark.parametrize("has_owner", [True, False])
def test_nor_by_changing_its_owner_which_a_neutral_gm_may_do(
    table, visit, staff, gm, player, page, has_owner
):
    def give(member, page, owner):
        browser, url = visit(member), page.format(rival.pk)
        response = browser.post(url, values_on(browser.get(url)) | {"owner": owner.pk}, follow=True)
        rival.refresh_from_db()
        return text_of(response)

    own, rival = (seat.character for seat in duel().combat.seats.all())
    former = player if has_owner else None
    Character.objects.filter(pk=own.pk).update(owner=staff)
    Character.objects.filter(pk=rival.pk).update(owner=former)
    before = link(rival)
    for owner in (staff, gm):
        text = give(staff, page, owner)
        assert (rival.owner, link(rival)) == (former, before)
        assert "cannot change this sheet's owner" in text
    assert "cannot change this sheet's owner" in errors(f"Nom;Joueur\n{rival};{gm}", author=staff)
    give(gm, "/sheets/{}/edit/", gm)
    assert rival.owner == gm


def test_nor_of_one_that_a_challenge_names_until_it_is_answered(table, brann, visit, gm, other_gm, player):
    own = table.sheet("Nightmare")
    Character.objects.filter(pk=own.pk).update(owner=gm)
    maelle, challenger = Person(gm, own, visit(gm)), Person(player, brann, visit(player))
    challenge = challenger.challenges(maelle)
    page = maelle.browser.get(table.url("links")).text
    assert [link(table.sheet(name)) in page for name in ("Brann", "Nightmare", "Éléonore")] == [
        False,
        True,
        True,
    ]
    for member in (other_gm, player):
        assert link(brann) in visit(member).get(brann.get_absolute_url()).text
    maelle.answers(challenge, "decline")
    assert link(brann) in maelle.browser.get(table.url("links")).text


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_player_with_no_account_reads_their_sheet(gm, visit, player, system):
    table = Table(gm, system)
    sheet = table.cast()[0][0]
    table.add(sheet.name)
    table.improvise("Aude", for_player=True)
    url = table.link(sheet.name) + "sheet/"
    assert f'href="{url}"' in visit().get(table.link(sheet.name)).text
    page = visit().get(url)
    assert "Level and gauges" in page.text
    assert "/sheets/" not in page.text
    assert visit(player).get(url).url == sheet.get_absolute_url()
    assert "sheet/" not in visit().get(table.link("Aude")).text
    assert visit().get(table.link("Aude") + "sheet/").status_code == 404
