"""X19 and X20: anything gives a ruleset or a refusal."""

import copy
import random
import tomllib
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgcombat.rules import codec, commands
from rpgcombat.rules.custom import documents, sheets
from rpgcombat.rules.custom.mistakes import MOST_MISTAKES, RulesetError, located
from rpgcombat.rules.custom.ruleset import Rules, survey
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.values import fold
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Answer, Plan
from tests.rules.custom.duel import hitting_for, ruleset_text
from tests.rulesets import document

CASES = tomllib.loads(Path(__file__).with_name("mistakes.toml").read_text(encoding="utf-8"))["cases"]


def mistakes_in(text):
    with pytest.raises(RulesetError) as raised:
        Rules(ruleset_text(text))
    return raised.value.mistakes


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["title"])
def test_a_ruleset_with_one_mistake_is_refused_until_it_is_mended(case):
    with pytest.raises(RulesetError) as raised:
        Rules(case["ruleset"])
    assert len(raised.value.mistakes) == 1
    assert [text for text in case["mentions"] if fold(text) not in fold(str(raised.value))] == []
    assert Rules(case["ruleset"].replace(*case["mend"])).name == "Essai"


def many(section, count, definition="{}"):
    return "\n".join(f"{section}.k{number} = {definition}" for number in range(count))


STEP = '{ lose = "hp", amount = 1 }'
DOUBLING = "\n".join(f'stats.s{n}.formula = "s{n + 1} + s{n + 1}"' for n in range(20)) + "\nstats.s20 = {}"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("format = 2", "format: A ruleset starts with format = 1."),
        ('name = " "', "name: “name” is missing."),
        ("gauges = {}", "gauges: There must be at least one."),
        (many("gauges", 7), "gauges: There can be at most 6 "),
        (many("stats", 61), "stats: There can be at most 60 "),
        (many("effects", 101), "effects: There can be at most 100 "),
        (f"round.each_turn = [{', '.join([STEP] * 21)}]", "round.each_turn: There can be at most 20 "),
        ("round.actions = 21", "round.actions: A turn has at most 20 action points."),
        (DOUBLING, "A formula takes at most 10\u202f000 operations"),
        ("gear.arme = {}\n" + many("catalogue.arme", 5001), "catalogue: There can be at most 5000 "),
        ('stats."Agilité" = {}', "starts with a letter. Did you mean “agilite”?"),
        ("stats.hp_max = {}", "stats.hp_max: “hp_max” already names something else."),
        ("gear.attaque = {}", "gear.attaque: “attaque” already has a meaning"),
        ("actions.wait.outcomes = [{}]", "actions.wait: “wait” already has a meaning"),
        ("gear.arme = {}\nactions.arme.outcomes = [{}]", "actions.arme: “arme” already names"),
        (hitting_for(1, input={"key": "force"}), "actions.hit.input.key: “force” already names"),
        ("stats.a = { default = 9, max = 5 }", "stats.a.default: “9” is not between"),
        ("stats.a = { default = nan }", "stats.a.default: A number stays between"),
        ("stats.a = { default = 1e-999999 }", "stats.a.default: A fraction's denominator"),
        ('stats.a = { choices = ["Feu", "feu"] }', "stats.a.choices[2]: “feu” is there twice."),
        ('stats.a = { formula = "1d6" }', "“1d6” rolls dice, and this must be known before any roll."),
        ('gauges.hp = { max = "10 + tour" }', "gauges.hp.max: “tour” changes during a fight"),
        ('gauges = { a.max = "b_max", b.max = "a_max" }', "in a circle: a_max → b_max → a_max."),
        ("gauges.hp = { max = 3, min = 5 }", "gauges.hp.max: The minimum is above the maximum."),
        ('dice.a.faces = [1, "b"]', "dice.a.faces: These must be all numbers or all texts."),
        ("tables.a.from = [[5, 1], [5, 2]]", "tables.a.from: Each threshold must be higher"),
        ('tables.a.rows.b = 1\nround.order = "a(force)"', "“force” is a number, and a text is needed"),
        ('tables.a.rows.b = 1\nround.order = "a"', "“a” is a table."),
        ('gear.a.fields.b = {}\nround.order = "a"', "after a dot. Did you mean “a.b”?"),
        ('gear.a.fields.b = {}\nround.order = "b"', "“b” does not exist. Did you mean “a.b”?"),
        ("gear.a.fields.b.effect = true", "gear.a.fields.b.effect: The format has no key"),
        (
            'gear.a.fields.b = {}\ncatalogue.a.Axe.b = "cible.force"',
            "catalogue.a.Axe.b: “cible.force” depends",
        ),
        ('gear.a.fields.b = {}\ncatalogue.a.Axe.b = "a.b"', "in a circle: a.b → a.b."),
        ('gear.a = {}\ncatalogue.a = { "Épée" = {}, epee = {} }', "catalogue.a.epee: “epee” is there twice."),
        ("stats.a.formula = '\"b\"'\neffects.e.modifiers.a = 1", "There is no stat “a” that is a number."),
        ('effects.e.blocks = ["hti"]\n' + hitting_for(1), "Did you mean “hit”?"),
        ("actions.a.outcomes = [{}, {}]", "actions.a.outcomes[1].when: Every outcome but the last needs"),
        ('actions.a.outcomes = [{ then = [{ lose = "hp" }] }]', "amount: “amount” is missing."),
        (hitting_for(1, target="ennemy"), "Did you mean “enemy”?"),
        (hitting_for(1, values={"a": "cible.hp"}, target="enemies", repeat="a"), "“a” depends on the target"),
        (hitting_for(1, values={"a": "1d6"}, requires="a > 1"), "actions.hit.requires: “a” rolls dice"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_is_told_with_its_place(text, found):
    [mistake] = mistakes_in(text)
    assert found in located(mistake)


def test_every_mistake_is_found_at_once_up_to_a_limit():
    text = 'stats.a.formula = "b +"\ngauges.hp.max = "c"\nrounding = "sideways"'
    assert sorted(one.code for one in mistakes_in(text)) == ["not_among", "unfinished", "unknown_name"]
    assert len(mistakes_in(many("effects", 100, '{ turns = "zzz" }'))) == MOST_MISTAKES


def test_formulas_have_a_limit_in_all():
    rows = "\n".join(f'r{number}.b = "{number:0499}"' for number in range(1003))
    [mistake] = mistakes_in(f"gear.a.fields.b = {{}}\n[catalogue.a]\n{rows}")
    assert (mistake.code, mistake.limit) == ("too_many_formulas", 500_000)


def test_what_the_contract_allows_is_accepted():
    rules = Rules(
        ruleset_text("""
            stats = { attaque = { min = 1 }, "dex" = { default = 0.1 } }
            gear.arme.fields = { max = {}, d6 = {}, niveau = {} }
            round.order = "attaque + dex + arme.max + arme.d6 + arme.niveau"
        """)
    )
    assert rules.stats["dex"].default * 10 == 1


def test_rows_from_outside_the_file_are_checked_with_the_rules_that_read_them():
    rules = Rules.of(document("example"))
    [row] = rules.checked_rows([("technique", "Onde", {"Coût": "2 × force", "nature": "EAU"})])
    assert (row.formulas, row.texts) == (
        {"cout": "2 × force", "puissance": "0"},
        {"nature": "eau", "effet": ""},
    )
    with pytest.raises(RulesetError, match=r"actions\.technique\.cost\.chakra: “action\.cout” rolls dice"):
        rules.checked_rows([("technique", "Onde", {"cout": "1d6"})])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "format = ",
        "a." * 500_000 + "a = 1",
        "a = " + "[" * 5000,
        "a = 1" + "0" * 5000,
        "a = 1e" + "9" * 30,
    ],
    ids=lambda text: text[:12],
)
def test_a_text_that_is_no_ruleset_is_refused(text):
    with pytest.raises(RulesetError):
        Rules(text)


def play_a_little(rules):
    """With the whole catalogue. A formula may fail, but only ever as a question for the GM."""
    rows = {row.name: row for row in rules.rows.values()}
    gear = {row.of: row for row in rows.values() if row.of in rules.gear}
    sheet = sheets.Sheet(gear=gear, spells=rows, items=rows, counts=dict.fromkeys(rows, 2))
    state, roller = codec.new_state(SYSTEM, {}, rules.text), QuickRoller(1)
    with suppress(FormulaError):
        profile = sheets.profile_of(rules, sheet)
        for side in "ab":
            state, _ = commands.execute(SYSTEM, state, commands.Join(side, side, profile), roller)
    for _ in range(3 if state.standing() else 0):
        menus = {one.id: SYSTEM.menu(state, one) for one in state.fighters}
        actions = {
            key: tuple(SYSTEM.action_type(**codec.dump(one) | {"target": 3 - key}) for one in menu)
            for key, menu in menus.items()
        }
        answer = (
            Answer(choice=next((one.key for one in SYSTEM.choices(state)), "")) if state.question else None
        )
        if answer or state.standing():
            plan = Plan(actions, dict.fromkeys(actions, "ask"))
            state, events = commands.execute(SYSTEM, state, commands.Play(plan, answer=answer), roller)
            assert codec.load_events(SYSTEM, codec.dump(events)) == events


WORDS = [
    *[
        "(",
        ")",
        "(",
        ")",
        ";",
        ",",
        "+",
        "-",
        "*",
        "/",
        "%",
        "d",
        "x",
        "=",
        "<=",
        "et",
        "ou",
        "non",
        "si(",
        "max(",
        "highest(",
        "count(",
        "mod(",
        "sqrt(",
        ".",
        '"',
        "«",
        "»",
    ],
    *("1", "0", "2,5", "1d6", "d20", "999999999999", "force", "hp", "hp_max", "cible.force", '"a"', " ", "é"),
]


@settings(max_examples=250)
@given(st.lists(st.sampled_from(WORDS), max_size=9).map("".join) | st.text(max_size=12))
def test_any_formula_is_refused_or_plays(formula):
    try:
        rules = Rules(ruleset_text(hitting_for(formula)))
    except RulesetError as error:
        assert all(map(located, error.mistakes))  # noqa: PT017
    else:
        play_a_little(rules)


ODD = [
    0,
    -1,
    10**13,
    True,
    Decimal("0.5"),
    Decimal("inf"),
    "",
    "hp",
    "1/0",
    "action.curse",
    [],
    {},
    [[]],
    [{}],
]
ODD += [{"a": {}}, {"": 1}, date(2026, 1, 1), "target.hp", "é" * 600, "1d6", "self", "\0"]


def containers(node):
    if node and isinstance(node, dict | list):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from containers(child)


def damaged(rng, original):
    changed = copy.deepcopy(original)
    for _ in range(rng.randint(1, 2)):
        parent, other = rng.choices(list(containers(changed)), k=2)
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        borrowed = copy.deepcopy(rng.choice(list(other.values() if isinstance(other, dict) else other)))
        if rng.random() < 0.25:
            del parent[key]
        else:
            parent[key] = rng.choice([copy.deepcopy(rng.choice(ODD)), borrowed])
    return changed


def test_any_damaged_ruleset_is_refused_or_plays():
    rng, original, played = random.Random(1), document("everything"), 0
    for _ in range(200):
        changed = damaged(rng, original)
        if mistakes := survey(changed)[1].mistakes:
            assert all(map(located, mistakes))
        else:
            play_a_little(Rules(documents.write(changed)))
            played += 1
    assert played > 20
