import pytest

from tests.combats.table import text_of


@pytest.mark.parametrize(
    ("effect", "told"),
    [("blind", "Brann is under Blind for 2 turns."), ("doom", "Brann is under Doom, with 2 actions left.")],
)
def test_a_duration_is_kept_and_told(table, visit, gm, effect, told):
    browser = visit(gm)
    table.post(browser, "fighter", table["Brann"].id, put_on=effect, duration=2)
    assert table["Brann"].effects == {effect: 2}
    assert table.log()[-1] == told
    assert "Stays after the combat" not in browser.get(table.combat.log_url).text


def test_a_duration_that_cannot_be_kept_is_refused(table, visit, gm):
    response = table.post(visit(gm), "fighter", table["Brann"].id, put_on="stone", duration=2)
    assert "Stone cannot be given a duration" in text_of(response)
    assert table["Brann"].effects == {}
