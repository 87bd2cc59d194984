import pytest

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.scenario import ScenarioError
from tests.rules.custom.duel import ruleset_text
from tests.rulesets import FILES

DUEL = """\
system = "custom"
ruleset = "drill.toml"
fighters = [
  { name = "Aude", side = "party", stats = { force = 5 }, spells = ["Bolt"], gear = { weapon = "Sword" } },
  { name = "Loup", side = "foes", gauges = { hp = 20 } },
]
[[rounds]]
actions = [{ by = "Aude", do = "cast", spell = "Bolt", target = "Loup" }]
"""


def play(text, folder=FILES):
    return scenario_runs.run(scenario_runs.parse(text, folder))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('ruleset = "drill.toml"', "", "give `ruleset`"),
        ("drill.toml", "missing.toml", "cannot read the ruleset 'missing.toml': No such file"),
        ("drill.toml", "real", "cannot read the ruleset 'real'"),
        ("drill.toml", "\\u0000", "cannot read the ruleset"),
        ("drill.toml", "../x02-precedence.toml", "x02-precedence.toml: system: The format has no key"),
        ("force = 5", "power = 5", "Aude: undefined stat 'power'"),
        ("force = 5", 'force = "five"', "`force` must be a number"),
        ("force = 5", "force = inf", "`force` must be a number"),
        ("force = 5", "force = -30", "gauges.hp.max: The maximum is below the minimum."),
        ("gauges = { hp = 20 }", "hp = 20", "unknown field `hp`"),
        ("hp = 20", "hp = 25", "`hp` 25 is not between -3 and 24"),
        ("hp = 20", "hp_max = 25", "undefined gauge 'hp_max'"),
        ("gauges = { hp = 20 }", 'effects = ["plague"]', "undefined effect 'plague'"),
        ("gauges = { hp = 20 }", 'defence = "ask"', "undefined defence 'ask'"),
        ("gauges = { hp = 20 }", "cooldowns = { dance = 1 }", "Loup: undefined action or defence 'dance'"),
        ('"Sword"', '"Bolt"', "undefined weapon 'Bolt'"),
        ('spell = "Bolt", ', "", "round 1: no spell is named"),
        ('spell = "Bolt"', 'spell = "Potion"', "undefined spell 'Potion'"),
        ('do = "cast"', 'do = "hit"', "`hit` takes no `spell`"),
        ('do = "cast"', 'do = "cast", input = 2', "`cast` takes no `input`"),
        ('do = "cast"', 'do = "dance"', "undefined action 'dance'"),
    ],
)
def test_an_invalid_file_names_its_cause(old, new, cause):
    with pytest.raises(ScenarioError, match=cause):
        play(DUEL.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "damage = 3,",
            'damage = "1 / (force - 5)",',
            "round 1, Aude: catalogue.cast.Bolt.damage: It divides by 0",
        ),
        ("[round]", '[round]\nout = "1 / (force - 5)"', "Aude: round.out: It divides by 0"),
        ("burn = { turns = 2", 'burn = { turns = "1d4"', "Loup: effects.burn.turns: “1d4” rolls dice"),
    ],
)
def test_a_formula_that_fails_is_the_file_s_error(old, new, cause, tmp_path):
    drill = (FILES / "drill.toml").read_text(encoding="utf-8")
    (tmp_path / "drill.toml").write_text(drill.replace(old, new), encoding="utf-16")
    with pytest.raises(ScenarioError, match=cause):
        play(DUEL.replace("gauges = { hp = 20 }", 'effects = ["burn"]'), tmp_path)


def test_each_effect_s_duration_reads_those_listed_before_it():
    def burning_for(turns):
        rules = ruleset_text(f'effects = {{ rage.modifiers.force = 1, burn.turns = "{turns}" }}')
        fighter = '{ name = "Aude", side = "party", effects = ["rage", "burn"] }'
        return play(f"system = 'custom'\nruleset_text = '''{rules}'''\nfighters = [{fighter}]")

    assert burning_for("2 / (force - 4)").state.fighter(1).effects[1].turns == 2
    with pytest.raises(ScenarioError, match="“1d4” rolls dice"):
        burning_for("if(rage; 1d4; 2)")
