from combats.records.checking import check
from combats.services.entrants import at_stake
from tests.combats.exports import export


def test_fleeing_loses_a_duel_that_has_no_gm(aude, basile):
    table = aude.duels(basile)
    table.declare("Éléonore", "wait")
    table.declare("Nightmare", "flee")
    assert (table.state.ended, table.state.standing_sides()) == (True, {table["Éléonore"].side})
    assert "You have won" in basile.reads(table.link("Éléonore"))
    assert "The combat is over" in aude.reads(table.link("Nightmare"))


def test_fleeing_does_not_escape_real_stakes(aude, basile):
    table = aude.duels(basile, real_stakes=True)
    table.declare("Éléonore", "wait")
    table.declare("Nightmare", "flee")
    assert (table.state.ended, table.combat.awaits_approval) == (True, True)
    assert list(at_stake([aude.sheet.pk])) == [aude.sheet.pk]
    assert check(export(table.scene(gm=False))).faults == []
