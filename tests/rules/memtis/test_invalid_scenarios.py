import re

import pytest

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.scenario import ScenarioError


def play(top="", aude="level = 1", action='do = "attack", target = "Loup"'):
    text = f"""
        system = "memtis"
        {top}
        fighters = [{{ {aude}, name = "Aude", side = "a" }}, {{ name = "Loup", side = "b" }}]
        rounds = [{{ actions = [{{ by = "Aude", {action} }}] }}]
    """
    return scenario_runs.run(scenario_runs.parse(text), seed=1)


def test_the_file_that_the_other_tests_spoil_is_valid():
    assert play().outcome()["refused"] == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"top": "options = { parry_percent = 101 }"}, "parry_percent"),
        ({"top": "options = { retarget = true }"}, "retarget"),
        ({"top": 'spells.Feu = { state = "Brûlure" }'}, "spell 'Feu': undefined state 'Brûlure'"),
        ({"top": "spells.Feu = { cost = 2 }"}, "cost"),
        ({"top": 'spells.Feu = { magic = "d" }'}, "write dice as"),
        ({"top": "states.Gel = { rounds = 1, modifiers = { luck = 1 } }"}, "luck"),
        ({"top": "states.Gel = { rounds = -1 }"}, "rounds"),
        ({"top": "dice = { initiative = [21, 1] }"}, "no face 21"),
        ({"aude": 'states = ["Gel"]'}, "Aude: undefined state 'Gel'"),
        ({"aude": 'spells = ["Feu"]'}, "Aude: undefined spell 'Feu'"),
        ({"aude": "items = { Potion = 1 }"}, "Aude: undefined item 'Potion'"),
        ({"aude": "hp = -2"}, "max_hp"),
        ({"aude": "agility = -20"}, "agility"),
        ({"aude": 'defence = "ask"'}, "defence"),
        ({"aude": 'weapon = { dice = "1d6", tier = 1 }'}, "tier"),
        ({"aude": 'bag = [{ dice = "1d6" }]'}, "needs a `name`"),
        ({"aude": 'weapon = { name = "Arc" }, bag = [{ name = "Arc" }]'}, "two weapons are named 'Arc'"),
        ({"action": 'do = "dance"'}, "dance"),
        ({"action": 'do = "give"'}, "no item is named"),
        ({"action": 'do = "switch"'}, "needs a `weapon`"),
        ({"action": 'do = "move", target = "Loup"'}, "takes `to`"),
        ({"action": 'do = "attack", defence = {}'}, "either a `kind` or a `spell`"),
        ({"action": 'do = "attack", defence = { spell = "Brume" }'}, "undefined spell 'Brume'"),
        ({"action": 'do = "attack", defence = { kind = "parry", by = "Bran" }'}, "undefined fighter 'Bran'"),
        ({"action": 'do = "attack", defence = { kind = "dodge", by = "Loup" }'}, "`by` goes only with"),
    ],
)
def test_the_error_names_the_cause(fault, cause):
    with pytest.raises(ScenarioError, match=re.escape(cause)):
        play(**fault)
