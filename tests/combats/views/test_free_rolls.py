"""The GM's free rolls take formulas, in every system."""

import pytest

from combats.narration.lines import plain
from combats.records.checking import check
from combats.systems.registry import presenter_for
from rpgcombat.rules import codec, commands
from rpgcombat.rules.rollers import ScriptedRoller
from tests.combats.exports import export
from tests.combats.table import text_of

pytestmark = pytest.mark.usefixtures("in_english")


def told(formula, faces):
    presenter = presenter_for("paliers")
    system, roller = presenter.system, ScriptedRoller({"free": faces})
    state, events = commands.execute(
        system, codec.new_state(system, {}), commands.RollFormula(formula), roller
    )
    [line] = presenter.narrate(codec.load_events(system, codec.dump(events)), state, 1, gm=False)
    return plain(line.sentence).removeprefix(f"The GM rolls {formula}: "), " · ".join(
        map(plain, line.working)
    )


@pytest.mark.parametrize(
    ("formula", "faces", "result", "working"),
    [
        ("2d6 − 2d3", [1, 2, 3, 3], "−3.", "[1] [2] − [3] [3] = −3"),
        ("2d6 + 1d4", [5, 2, 4], "11.", "[5] [2] + [4] = 11"),
        ("1d100 <= 65", [41], "yes.", "[41] ≤ 65"),
        ("1d100 <= 65", [80], "no.", "[80] > 65"),
        ("1d20 + 3 >= 15", [12], "yes.", "[12] + 3 = 15 ≥ 15"),
        ("meilleur(4d6; 3)", [1, 6, 3, 5], "14.", "highest([1] [6] [3] [5] ; 3) = 14"),
        ("1d6 / 3", [2], "≈0.67.", "[2] ÷ 3 ≈ 0.67"),
        ('si(1d2 = 1; "Pile"; "Face")', [2], "Face.", "([2] = 1) → Face"),
        ("6 / (1d6 - 1)", [1], "no result.", "[1] · It divides by 0."),
    ],
)
def test_a_formula_shows_its_working(formula, faces, result, working):
    assert told(formula, faces) == (result, working)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("2d6 +", "Something is missing after “+”."),
        ("1d20 + force", "“force” is neither dice nor a number."),
        ("meileur(4d6; 3)", "Did you mean “meilleur”?"),
        ("60d6 + 60d6", "At most 100 dice"),
        ("1d6 / 0", "It divides by 0."),
        ("2 + 2", "roll at least one die"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_rolled(client, gm, empty_table, typed, why):
    client.force_login(gm)
    response = empty_table.post(client, "tool", "roll", dice=typed)
    assert why in text_of(response)
    assert f'value="{typed}"' in response.text
    assert empty_table.combat.head.number == 0


def test_plain_dice_are_stored_as_before_and_formulas_pass_the_check(client, gm, empty_table):
    client.force_login(gm)
    empty_table.post(client, "tool", "roll", dice="2D6 + 1")
    step = empty_table.combat.head
    assert [event["kind"] for event in step.events] == ["rolled"]
    assert [die[0] for die in step.dice] == ["1/1/0/free/0/1/1", "1/1/0/free/0/1/2"]
    for formula in ("6d6 − 3d3", "1d100 <= 65", "(1d4)d6"):
        empty_table.post(client, "tool", "roll", dice=formula)
    empty_table.end()
    assert len(empty_table.log()) == 5
    assert not check(export(empty_table.scene(gm=False))).faults
