import re

import pytest

from combats.records.chart import chart
from combats.records.summary import Record, Summary, summary
from combats.systems.presenter import Blow
from combats.systems.registry import presenter_for
from rpgcombat.rules.commands import Open, SetVeil
from rpgcombat.rules.dice import Roll
from rpgcombat.rules.events import Check
from rpgcombat.rules.paliers import events
from rpgcombat.rules.paliers.commands import SetEffect
from tests.combats.records.fights import SYSTEMS, play, sample_fight
from tests.combats.table import Table, text_of


def records_of(table):
    table.end()
    return {record.name: record for record in summary(table.scene(gm=False)).records}


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_duels_damage_is_the_hp_lost_without_what_was_undone(gm, system):
    table = Table(gm, system, **({"lethal_criticals": False} if system == "kiukuni" else {}))
    table.improvise("Ours", side="Forêt", hp=900, dice="2d6")
    table.improvise("Troll", side="Pont", hp=900, dice="2d6")
    if table.scene().system.announces_order_in(table.state):
        table.decide(Open())
    hp = {0: 900}
    for number in range(1, 9):
        play(table)
        hp[number] = table["Ours"].hp
    table.undo()
    play(table)
    bear, troll = records_of(table).values()

    assert bear.taken == troll.dealt == 900 - table["Ours"].hp > 0
    assert troll.taken == bear.dealt == 900 - table["Troll"].hp > 0
    assert bear.hp == hp


@pytest.mark.parametrize(
    ("system", "has_criticals"), [("paliers", True), ("memtis", False), ("kiukuni", True)]
)
def test_the_page_has_a_chart_of_the_unveiled_and_its_figures(gm, visit, system, has_criticals):
    table = sample_fight(gm, system)
    play(table, 2)
    assert "comes when the combat ends" in text_of(visit().get(f"{table.combat.log_url}summary/"))
    table.end()
    page = visit().get(f"{table.combat.log_url}summary/")
    unveiled = [fighter.name for fighter in table.state.fighters if not fighter.veiled]

    assert re.findall(r"<title>([^<]*)</title></path>", page.text) == unveiled
    assert "The same figures as a table" in page.text
    assert ("Criticals" in page.text) == has_criticals


def test_criticals_are_counted_as_the_log_tells_them(empty_table):
    empty_table.improvise("Mur", side="Ville", hp=9000, dice="1")
    empty_table.improvise("Rat", count=20, dice="1")
    for _ in range(8):
        empty_table.resolve()
    told = sum("critical hit" in sentence for sentence in empty_table.log())

    assert sum(record.criticals for record in records_of(empty_table).values()) == told > 0


def test_poison_does_not_give_away_a_veiled_fighters_maximum(empty_table):
    for name, visibility in (("Ogre", "veiled"), ("Troll", "open")):
        empty_table.improvise(name, hp=7919, visibility=visibility)
        empty_table.decide(SetEffect(empty_table[name].id, "poison"))
    empty_table.resolve()
    records = records_of(empty_table)

    assert empty_table["Ogre"].hp < 7919
    assert (records["Ogre"].taken, records["Ogre"].hp) == (0, {})
    assert records["Troll"].taken == 7919 - empty_table["Troll"].hp > 0


def test_a_curve_starts_when_its_fighter_is_unveiled(table):
    table.resolve()
    table.decide(SetVeil(table["Loup A"].id, False))
    table.resolve()

    assert list(records_of(table)["Loup A"].hp) == [2]


def test_a_paliers_spell_is_its_casters_and_shared_harm_is_nobodys():
    roll = Roll(6, (3, 4))
    happened = [
        events.Cast(1, 2, "fire", 5, events.Concentration(roll, "bonus")),
        events.Blasted(2, events.Damage(7, roll)),
        events.Shared(3, 2, 3),
        events.Healed(2, "hp", -4, roll),
        events.Healed(1, "hp", 9, roll),
        events.Struck(2, 1, "main", Check(roll, 4, True), None, critical=True),
    ]

    assert list(presenter_for("paliers").blows(happened)) == [
        Blow(1, 2, 7),
        Blow(0, 3, 3),
        Blow(1, 2, 4),
        Blow(2, 1, 0, True),
    ]


def test_a_chart_spans_negative_hp_and_leaves_a_gap_for_an_absence():
    drawn = chart(Summary(4, [Record("Mage", False, hp={0: 20, 1: 10, 4: -5})], False, "HP"))

    assert drawn.curves[0].path == "M40,10 117,74h0 M348,170h0"
    assert [hp for hp, _ in drawn.levels] == [-5, 0, 5, 10, 15, 20]
