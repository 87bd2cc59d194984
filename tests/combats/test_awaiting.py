"""The dashboard, the home page and the reminder agree on whom a combat is waiting for."""

from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from combats.audiences import overview
from combats.audiences.agenda import agenda
from combats.awaiting import Need
from combats.forum.posting.posts import Writer
from combats.models import Combat
from combats.narration.lines import plain
from combats.services import declaring, roster
from rpgcombat.rules import commands
from tests.combats.table import Table


def told(table, hours_waited=24):
    """What the GM's home page says, whom a reminder names, and whom the dashboard shows as silent."""
    Combat.objects.update(waiting_since=timezone.now() - timedelta(hours=hours_waited))
    [listed] = overview.run_by(table.gm, ended=False)
    shown, late = agenda(table.scene()), plain(Writer(table.combat, str).late())
    assert shown.remindable == bool(late)
    return listed.waits, late, [row.name for row in shown.rows if row.silent_since]


def test_nobody_is_called_silent_before_a_day_has_passed(table):
    assert told(table, hours_waited=23)[2] == []
    assert sorted(told(table)[2]) == ["Brann", "Nightmare", "Éléonore"]


def test_a_player_whose_turn_has_passed_is_no_longer_awaited(table):
    table.resolve(whole_round=False)
    table.declare("Éléonore", "wait")
    assert told(table) == ("", "Brann", ["Brann"])
    table.declare("Brann", "wait")
    assert told(table) == ("Everyone has declared", "", [])
    shown = agenda(table.scene())
    assert (shown.declared, shown.players) == (2, 2)


def test_nobody_is_reminded_of_a_round_that_only_the_gm_may_change(table):
    table.resolve()
    table.undo()
    assert told(table) == ("A round to play again", "", [])
    assert sum(row.will_wait for row in agenda(table.scene()).rows) == 3


def test_players_are_awaited_while_every_foe_is_in_reserve(gm):
    table = Table(gm)
    table.improvise("Aude", side="Héros", for_player=True)
    ambush = roster.Recruit("Loup", "Meute", table["Aude"].profile, visibility=roster.RESERVE)
    roster.add(table.combat, table.by_gm, [ambush])
    assert told(table)[1:] == ("Aude", ["Aude"])


def test_a_fight_that_is_decided_waits_for_the_gm_alone(table):
    table.decide(commands.Several(tuple(commands.SetGauge(wolf, "hp", 0) for wolf in (4, 5, 6))))
    assert told(table) == ("Ready to end", "", [])
    assert [one.waits for one in overview.played_in(table.sheet("Brann").seats.all(), ended=False)] == [""]


def test_players_may_declare_while_the_gm_rules_but_hold_nothing_up(table):
    table.declare("Brann", "free", text="Je grimpe")
    table.resolve()
    assert told(table) == ("A ruling to give", "", ["Nightmare", "Éléonore"])


@pytest.mark.parametrize(
    ("for_player", "need", "words"),
    [(True, Need.ANSWER, ("", "Aude")), (False, Need.RULING, ("A ruling to give", ""))],
)
def test_a_defence_waits_for_whoever_runs_the_defender(gm, for_player, need, words):
    table = Table(gm, "memtis")
    table.improvise("Aude", side="Héros", for_player=for_player)
    profile = replace(table["Aude"].profile, overrides={"physical_precision": 100})
    roster.add(table.combat, table.by_gm, [roster.Recruit("Loup", "Meute", profile)])
    table.decide(commands.Open())
    table.declare("Aude", "wait")
    table.declare("Loup", target="Aude")
    declaring.set_stance(table.combat, table.by_gm, 1, "ask")
    table.resolve()
    assert (table.scene().awaited.need, told(table)[:2]) == (need, words)
