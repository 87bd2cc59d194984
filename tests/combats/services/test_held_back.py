"""While results are held back, nothing that the GM does reaches players, even through an error."""

import pytest

from combats.records.checking import check
from combats.services import playing, roster
from rpgcombat.rules import commands
from rpgcombat.rules.registry import SYSTEM_NAMES
from tests.combats.exports import export
from tests.combats.table import Table, text_of
from tests.equipment.page_forms import values_on


@pytest.fixture
def held(table):
    table.configure(hold_back=True)
    return table


def public(table, visit):
    pages = [table.combat.log_url + tail for tail in ("", "now/", "export.json")]
    return "".join(visit().get(page).text for page in (*pages, table.link("Brann")))


def test_a_declaration_aimed_at_a_newcomer_breaks_no_page_and_names_nobody(held, visit):
    held.improvise("Ogre")
    held.declare("Brann", target="Ogre", as_gm=True)
    assert "Ogre" not in public(held, visit)


def test_a_player_removed_meanwhile_is_only_told_that_the_gm_is_writing(held, visit):
    link = held.link("Brann")
    held.decide(commands.Remove(3))
    for page, fields in (
        (link, {"round": 1, "queued": 0, "action": "wait"}),
        (link + "stance/", {}),
        (link + "answer/", {}),
    ):
        assert "The GM is writing" in visit().post(page, fields).context["declined"]


def test_a_slip_undone_before_publishing_gives_nothing_away(held, visit):
    held.improvise("Assassin", visibility="reserve")
    roster.bring_in(held.combat, held.by_gm, held.combat.seats.last().pk)
    held.undo()
    held.decide(commands.SetVeil(4, veiled=False))
    held.decide(commands.SetGauge(4, "hp", 7))
    held.undo()
    held.undo()
    playing.publish(held.combat, held.by_gm)
    assert [secret for secret in ("Assassin", "45 to 7") if secret in public(held, visit)] == []
    assert "Undone: an arrival" in public(held, visit)


def test_a_round_undone_before_publishing_stays_in_the_log(held, visit):
    held.resolve()
    held.undo()
    playing.publish(held.combat, held.by_gm)
    assert "To hit" in public(held, visit)


@pytest.mark.parametrize("system", SYSTEM_NAMES)
def test_a_round_undone_with_the_arrival_of_a_reserve_shows_only_its_dice(gm, visit, system):
    table = Table(gm, system)
    table.improvise("Brann", side="Héros", for_player=True)
    table.improvise("Loup")
    table.improvise("Assassin", side="Ombres", visibility="reserve")
    table.configure(hold_back=True)
    roster.bring_in(table.combat, table.by_gm, table.combat.seats.last().pk)
    if table.scene().system.announces_order_in(table.state):
        table.decide(commands.Open())
    table.resolve()
    while len(table.state.fighters) == 3:
        table.undo()
    table.end()
    shown = public(table, visit) + visit().get(table.combat.log_url + "dice/").text
    assert [secret for secret in ("Assassin", "Ombres") if secret in shown] == []
    assert "Only its dice are shown" in shown
    verdict = check(export(table.scene(gm=False)))
    assert (verdict.faults, verdict.undone > 0) == ([], True)
    assert "Assassin" in visit(gm).get(table.url("dashboard_now") + "?from=1").json()["parts"]["round-1"]


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        (commands.SetVeil(4, veiled=False), False),
        (commands.SetSide(1, "Traîtres"), False),
        (commands.SetGauge(1, "hp", 7), True),
    ],
)
def test_an_undone_round_is_told_unless_it_would_give_a_secret_away(held, visit, slip, told):
    held.decide(slip)
    held.resolve()
    held.undo()
    held.undo()
    playing.publish(held.combat, held.by_gm)
    assert ("To hit" in public(held, visit)) == told


def test_a_round_undone_with_a_fighters_return_is_not_told(table, visit):
    table.decide(commands.Remove(4))
    table.configure(hold_back=True)
    table.decide(commands.Return(4))
    table.resolve()
    table.undo()
    table.undo()
    playing.publish(table.combat, table.by_gm)
    assert "To hit" not in public(table, visit)


def test_settings_left_open_never_publish_what_a_co_gm_has_held_back(table, visit, gm):
    browser, url = visit(gm), table.url("settings")
    fields = values_on(browser.get(url))
    table.configure(hold_back=True)
    table.resolve()
    browser.post(url, fields | {"title": "Autre titre"})
    assert (table.combat.title, table.combat.is_held) == ("Autre titre", True)

    fields = values_on(browser.get(url))
    del fields["hold_back"]
    table.resolve()
    for days, message in ((0, "greater than or equal to 1"), (3, "The combat has moved on")):
        response = browser.post(url, fields | {"days_a_round": days})
        assert message in text_of(response)
        assert table.combat.is_held
        fields = values_on(response)
    browser.post(url, fields)
    assert not table.combat.is_held
