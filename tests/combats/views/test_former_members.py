"""What closing an account, or taking its role away, does to links and combats."""

import pytest

from characters.models import Character
from tests.combats.table import Table, text_of

WAIT = {"round": 1, "queued": 0, "action": "wait"}


def save(browser, member, role, **ticked):
    fields = {"username": member.username, "role": role, **ticked}
    return browser.post(f"/members/{member.pk}/", fields, follow=True)


def hand_over(browser, member, heir, *tables):
    fields = {"heir": heir.pk, "combats": [table.pk for table in tables]}
    return browser.post(f"/members/{member.pk}/handover/", fields, follow=True)


@pytest.fixture
def link(table, player):
    Character.objects.filter(name="Brann").update(owner=player)
    return table.link("Brann")


def test_closing_an_account_kills_its_links_and_no_other(table, link, visit, staff, player):
    other, revision = table.link("Éléonore"), table.combat.revision
    save(visit(staff), player, "player")
    assert visit().post(link, WAIT).status_code == 404
    assert visit().get(link + "now/").status_code == 404
    assert (table.link("Éléonore"), table.combat.revision) == (other, revision)


def test_a_stand_in_keeps_the_new_link_and_the_member_finds_it_on_coming_back(
    table, link, visit, staff, player
):
    save(visit(staff), player, "player")
    new = table.link("Brann")
    save(visit(staff), player, "gm")
    assert visit().post(new, WAIT).status_code == 302
    save(visit(staff), player, "player", is_active="on")
    assert new in visit(player).get("/").text


@pytest.mark.parametrize(("role", "ticked"), [("gm", {}), ("player", {"is_active": "on"})])
def test_closing_or_demoting_a_gm_offers_their_running_combats(
    table, visit, staff, gm, other_gm, role, ticked
):
    table.configure(co_gms=[other_gm], hold_back=True)
    table.resolve()
    kept = Table(gm, title="La tour")
    Table(gm, title="Le gué").end()
    page = text_of(save(visit(staff), gm, role, **ticked))
    assert "Maëlle can no longer run these combats" in page
    assert ("Les loups du col (with Autre MJ)" in page, "La tour" in page, "Le gué" in page) == (
        True,
        True,
        False,
    )
    assert "Autre MJ now runs: Les loups du col." in text_of(hand_over(visit(staff), gm, other_gm, table))
    assert (table.combat.gm, table.combat.is_held, kept.combat.gm) == (other_gm, True, gm)


def test_an_older_page_does_not_undo_a_handover(table, visit, staff, gm, other_gm):
    table.configure(gm=other_gm)
    assert "changed hands" in text_of(hand_over(visit(staff), gm, staff, table))
    assert table.combat.gm == other_gm


def test_only_staff_hand_over_and_only_to_a_gm(table, visit, staff, gm, other_gm, player):
    assert hand_over(visit(other_gm), gm, other_gm, table).status_code == 403
    assert "Only a game master" in text_of(hand_over(visit(staff), gm, player, table))
    assert "Tick at least one" in text_of(hand_over(visit(staff), gm, other_gm))
    assert table.combat.gm == gm
