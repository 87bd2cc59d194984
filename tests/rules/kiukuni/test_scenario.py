import pytest

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.scenario import ScenarioError

CUT = '{ name = "cut", type = "slashing", dice = "1d6" }'


def run(top="", aude="", action='do = "wait"'):
    text = f"""
        system = "kiukuni"
        {top}
        fighters = [{{ name = "Aude", side = "party" {aude} }}, {{ name = "Loup", side = "foes" }}]
        rounds = [{{ actions = [{{ by = "Aude", {action} }}] }}]
    """
    return scenario_runs.run(scenario_runs.parse(text), seed=1)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"top": 'ambush = "wolves"'}, "`ambush` 'wolves' .known: party, foes"),
        ({"top": 'ambush = "foes"\nsurprise = true'}, "not both"),
        ({"top": "options.critical_rate = 101"}, "critical_rate"),
        ({"top": "options.lethal = false"}, "lethal"),
        ({"top": "spells.Feu = { area = true }"}, "area"),
        ({"top": 'spells.Feu = { heal = "1d6", damage = "2" }'}, "Feu: .* not both"),
        ({"aude": ", mp = 3"}, "mp"),
        ({"aude": ", strength = -1"}, "strength"),
        ({"aude": ", energy = 11, max_energy = 10"}, "Aude: `energy` 11 is above"),
        ({"aude": ", energy = -1"}, "Aude: `energy` cannot be below 0"),
        ({"aude": ", extra_weight = -1"}, "extra_weight"),
        ({"aude": ", extra_weight = nan"}, "extra_weight"),
        ({"aude": ", shield = { weight = inf }"}, "shield.weight"),
        ({"aude": ", armour = { fire = 2 }"}, "fire"),
        ({"aude": ', weapon = { skill = "sword" }'}, "Aude: .*`strikes`"),
        ({"aude": f", weapon = {{ strikes = [{CUT}, {CUT}] }}"}, "2 `strikes` are named 'cut'"),
        ({"aude": ', weapon = { strikes = [{ type = "fire" }] }'}, "fire"),
        ({"aude": ', weapon = { strikes = [{ type = "blunt", dice = "d" }] }'}, "write dice as"),
        ({"aude": ', spells = ["Feu"]'}, "Aude: undefined spell 'Feu'"),
        ({"aude": ", items = { Baume = 1 }"}, "Aude: undefined item 'Baume'"),
        ({"action": 'do = "cast", target = "Loup"'}, "round 1: no spell is named"),
        ({"action": 'do = "guard", target = "Bran"'}, "undefined fighter 'Bran'"),
        ({"action": 'do = "move"'}, "move"),
    ],
)
def test_an_invalid_scenario_names_its_cause(parts, cause):
    with pytest.raises(ScenarioError, match=cause):
        run(**parts)


def test_an_unknown_strike_is_a_refused_action_and_not_an_invalid_file():
    assert run(action='do = "attack", target = "Loup", strike = "cut"').outcome()["refused"] == 1
