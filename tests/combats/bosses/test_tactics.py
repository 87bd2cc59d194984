import pytest

from rpgcombat.rules import scenario_runs
from tests.combats.bosses.lair import enter, lair, monster, open_round, set_hp
from tests.combats.fights import SYSTEMS


def targets(table):
    intents = (one for one in table.scene().intents.values() if not one.seat.for_player)
    return [table.state.fighter(next(a.target for a in one.actions if a.target)).name for one in intents]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    ("columns", "expected"), [({}, ["Brann", "Cyr", "Aude"]), ({"tactics": "weakest"}, ["Brann"] * 3)]
)
def test_three_adds_spread_out_unless_told_to_go_for_the_weakest(gm, system, columns, expected):
    table = lair(gm, system)
    set_hp(table, "Brann", 5000)
    enter(table, monster(table, "Goule", **columns), count=3)
    open_round(table)
    assert targets(table) == expected


def test_random_targets_vary_but_hold_still_while_the_gm_looks(gm):
    table = lair(gm)
    enter(table, monster(table, "Goule", tactics="random"), count=30)
    assert targets(table) == targets(table)
    assert set(targets(table)) == {"Aude", "Brann", "Cyr"}


def test_revenge_goes_to_whoever_hurt_it_most_and_never_blames_the_gm(gm):
    table = lair(gm, heroes=["Aude"])
    table.improvise("Brann", "Héros", hp=9500, dice="2", level=30, for_player=True)
    table.improvise("Cyr", "Héros", hp=9900, dice="9", level=30, for_player=True)
    enter(table, monster(table, "Ours", tactics="revenge"))
    for name in ("Aude", "Brann", "Cyr"):
        table.declare(name, *(["wait"] if name == "Aude" else ["attack", "Ours"]))
    set_hp(table, "Ours", 100)
    table.resolve()
    assert set(table.state.grudges[4].lost_to) == {2, 3}
    assert targets(table) == ["Cyr"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_favourite_spell_comes_first_and_the_scenario_file_keeps_it(gm, system):
    table = lair(gm, system)
    party, foes = table.cast()
    for sheet in [*party, *(one for one, _count in foes)]:
        sheet.is_monster, sheet.owner = True, None
        sheet.save()
    enter(table, *(caster := _casters(table, party)[:1]))
    open_round(table)
    scene, fighter = table.scene(), table.state.fighters[-1]
    usual = {one.spell for one in scene.intents[fighter.id].actions}
    hostile = [
        one.spell
        for one in scene.system.menu(scene.state, fighter)
        if one.spell and scene.system.aims_at(scene.state, fighter, one) == "enemy"
    ]
    favourite = min(hostile, key=lambda key: key in usual)
    caster[0].favours = [favourite]
    caster[0].save()
    again = lair(gm, system)
    enter(again, caster[0])
    open_round(again)
    intent = again.scene().intents[fighter.id]
    assert (intent.reason, favourite in [one.spell for one in intent.actions]) == ("favoured", True)
    assert "favours = [" in scenario_runs.write(scene.system, again.state, "", {})


def _casters(table, sheets):
    """The sheets with most spells first."""
    return sorted(sheets, key=lambda one: -one.figures.spells.count())
