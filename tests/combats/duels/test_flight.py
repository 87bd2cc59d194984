def test_fleeing_loses_a_duel_that_has_no_gm(aude, basile):
    table = aude.duels(basile)
    table.declare("Éléonore", "wait")
    table.declare("Nightmare", "flee")
    assert (table.state.ended, table.state.standing_sides()) == (True, {table["Éléonore"].side})
    assert "You have won" in basile.reads(table.link("Éléonore"))
    assert "The combat is over" in aude.reads(table.link("Nightmare"))
