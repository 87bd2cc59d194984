import codecs
from pathlib import Path

import pytest

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.scenario import ScenarioError

WORKED = sorted((Path(__file__).parent.parent / "scenarios").glob("*/*.toml"))
DUEL = """\
system = "paliers"
fighters = [
  { name = "Éloïse", side = "party", weapon = { kind = "two_handed", tier = 1 }, items = { Potion = 1 } },
  { name = "Loup", side = "foes", level = 3, hp = 30 },
]
items.Potion = { heal = "30" }
spells.Brasier = { damage = "2d6", school = "feu" }
[[rounds]]
actions = [{ by = "Éloïse", do = "attack", target = "Loup" }]
[dice]
hit = [2, 3]
damage = [4, 1]
[expect]
fighters.Loup = { hp = 25 }
"""
SWORD = 'weapon = { kind = "two_handed", tier = 1 }'


def play(text):
    return scenario_runs.run(scenario_runs.parse(text))


def test_no_worked_fight_has_gone_missing():
    assert len(WORKED) >= 197


@pytest.mark.parametrize("path", WORKED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_worked_fight_ends_as_it_expects(path):
    scenario = scenario_runs.read(path)
    assert scenario.expect
    assert scenario_runs.run(scenario).misses() == []


@pytest.mark.parametrize(
    ("expectation", "miss"),
    [
        ("fighters.Loup = { hp = 24 }", "fighters.Loup.hp: expected 24, got 25"),
        ('fighters."Éloïse" = { items = {} }', "items: expected {}, got {'Potion': 1}"),
        ("fighters.Loup = { pv = 25 }", "expect.fighters.Loup.pv: no such key"),
        ("refused = 1", "refused: expected 1, got 0"),
    ],
)
def test_a_missed_expectation_is_named(expectation, miss):
    [found] = play(DUEL.replace("fighters.Loup = { hp = 25 }", expectation)).misses()
    assert miss in found


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"paliers"', '"dnd"', "`system` must be one of"),
        ("level = 3", "levle = 3", "unknown field `levle`"),
        ("level = 3", "level = 0", "level"),
        ("hp = 30", "hp = 30, max_hp = 20", "above `max_hp`"),
        ("hp = 30", "hp = 0", "give `max_hp`"),
        ("hp = 30", 'effects = ["virus"]', "undefined effect 'virus'"),
        ("hp = 30", 'spells = ["Soin"]', "undefined spell 'Soin'"),
        ('name = "Loup"', 'name = "Éloïse"', "2 fighters are named 'Éloïse'"),
        ('target = "Loup"', 'target = "Lou"', "round 1: undefined fighter 'Lou'"),
        ('do = "attack"', 'do = "use"', "no item is named"),
        ('do = "attack"', 'do = "dance"', "dance"),
        ('"30"', '"1d0"', "a die has from 2 to 1000 faces"),
        ("tier = 1", "tier = 11", "tier"),
        (SWORD, SWORD + ', off_hand = { kind = "buckler" }', "more than two hands"),
        (SWORD, 'weapon = { kind = "heavy", tier = 1 }', "does not go there"),
        (SWORD, 'weapon = { dice = "2d6", tier = 1 }', "takes no other key"),
        (SWORD, 'off_hand = { kind = "trophy", tier = 1, enchantment = 1 }', "only weapons and armours"),
        (SWORD, 'off_hand = { kind = "school_grimoire", tier = 1, school = "feu" }', "share one school"),
        ("hit = [2, 3]", "hit = [2]", "`hit` dice ran out"),
        ("hit = [2, 3]", "hit = [2, 7]", "a d6 has no face 7"),
        ("hit = [2, 3]", "hit = [2, 3, 4]", "left over: `hit` \\[4\\]"),
        ("[dice]", "[dice", "not valid TOML"),
    ],
)
def test_an_invalid_file_names_its_cause(old, new, cause):
    with pytest.raises(ScenarioError, match=cause):
        play(DUEL.replace(old, new))


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + DUEL.encode(),
        DUEL.encode("utf-16"),
        DUEL.encode("utf-16-be"),
        DUEL.replace("\n", "\r\n").encode("cp1252"),
        DUEL.replace("\n", "\r").encode(),
        DUEL.replace("É", "E\u0301", 1).encode(),
    ],
    ids=["bom", "utf-16", "utf-16-no-bom", "windows", "old-mac", "decomposed"],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, tmp_path):
    (tmp_path / "duel.toml").write_bytes(saved)
    assert scenario_runs.run(scenario_runs.read(tmp_path / "duel.toml")).outcome() == play(DUEL).outcome()


def test_a_seed_repeats_a_fight_with_no_dice():
    scenario = scenario_runs.parse(DUEL.split("[dice]")[0])
    fights = [scenario_runs.run(scenario, seed).events for seed in (1, 1, 2)]
    assert fights[0] == fights[1] != fights[2]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("level = 3", 'resists = ["ice"], weak_to = ["ice"]', "Loup: 'ice' is in both"),
        ("level = 3", 'weapon = { dice = "2", inflicts = ["gout"] }', "Loup: undefined effect 'gout'"),
        ("level = 3", 'off_hand = { kind = "buckler", element = "ice" }', "Loup: only a weapon"),
        ('damage = "2d6"', "drain = 50", "Brasier: .* needs `damage`"),
    ],
)
def test_an_element_an_effect_or_a_drain_that_cannot_count_is_an_error(old, new, cause):
    with pytest.raises(ScenarioError, match=cause):
        play(DUEL.replace(old, new))
