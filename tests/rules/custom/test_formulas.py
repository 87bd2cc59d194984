"""X1 to X5, beyond the worked fights."""

import re
from fractions import Fraction

import pytest

from rpgcombat.rules.custom import sheets
from rpgcombat.rules.custom.definitions import Rule
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.scopes import Reckoning
from rpgcombat.rules.formulas.parser import parse
from tests.rules.custom.duel import hitting_for, ruleset_text


def value_of(formula):
    """Every die shows its highest face."""
    rules = Rules.parse(ruleset_text(hitting_for(formula)))
    fighter = sheets.fighter_of(sheets.profile_of(rules, sheets.Sheet()))
    reckoning = Reckoning(rules, 3, lambda count, sides, *_: [sides] * count)
    return reckoning.scope(fighter).work(Rule(parse(formula), ()))


def mistake_in(formula):
    with pytest.raises(RulesetError) as raised:
        Rules.parse(ruleset_text(hitting_for(formula)))
    [mistake] = raised.value.mistakes
    return mistake


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 / 3 + 1 / 6", Fraction(1, 2)),
        (".5 + 0,25", Fraction(3, 4)),
        ("2\u00a0×\u202fFORCE", 8),
        ("\ufeff= 2 X force", 8),
        ("7 – 2", 5),
        ("2 d 6", 12),
        ("D(force)", 4),
        ("0d0", 0),
        ("(force - 4)d(force - 4)", 0),
        ("1d100%", 1),
        ("min(50; 80)% * 10", 5),
        ("- - -force", -4),
        ("non non non force", 0),
        ("not not force", 1),
        ("2 * -force", -8),
        ("highest((3d6); 2.9)", 12),
        ("lowest(3d6; -1)", 0),
        ("count(4d6; 5.5)", 4),
        ("max(hp_max,force)", 20),
        ("tour + round(2.5)", 6),
        ("“É” = ' e '", 1),
        ("(" * 30 + "1" + ")" * 30, 1),
        ("+".join(["1"] * 250), 250),
        ("-" * 498 + "1", 1),
    ],
)
def test_a_formula_has_its_value(formula, value):
    assert value_of(formula) == value


@pytest.mark.parametrize(
    ("formula", "code", "word", "mends"),
    [
        ("", "empty", "", ()),
        (" = ", "empty", "", ()),
        ("2 +", "unfinished", "+", ()),
        ("2d", "unfinished", "2d", ()),
        ("2 force", "no_operator", "force", ()),
        ("2(force)", "no_operator", "(", ()),
        ("force x2", "stray", "x2", ("× 2",)),
        ("force%", "percent", "%", ()),
        ("force)", "stray", ")", ()),
        ("2 ^ 3", "stray", "^", ()),
        ('"feu', "open_quote", '"', ()),
        ("si(1; 2)", "arguments", "si", ()),
        ("max()", "arguments", "max", ()),
        ("highest(force)", "needs_dice", "highest", ()),
        ("highest(4d6,3)", "comma", "6,3", ("6.3", "6; 3")),
        ("max(1.5,2)", "comma", "1.5,2", ("1.5; 2",)),
        ('si(1; 2; "a")', "text_as_number", '"a"', ()),
        ('"a" < "b"', "text_as_number", '"a"', ()),
        ('"a" = 1', "number_as_text", "1", ()),
        ("mxa(1; 2)", "unknown_name", "mxa", ("max",)),
        ("Cible.Forse", "unknown_name", "Cible.Forse", ("Cible.force",)),
        ("cibel.force", "unknown_name", "cibel.force", ("cible.force",)),
        ("nivau", "unknown_name", "nivau", ("niveau",)),
        ("action.cout", "only_in_action", "action.cout", ()),
        ("1d0", "die_size", "1d0", ()),
        ("(force)d1001", "die_size", "(force)d1001", ()),
        ("101d6", "too_many_dice", "101d6", ()),
        ("1000000000001", "too_large", "1000000000001", ()),
        ("0.0000000000001", "too_fine", "0.0000000000001", ()),
        ("(" * 31 + "1" + ")" * 31, "too_deep", "", ()),
    ],
)
def test_a_mistake_gives_its_word_and_its_mend(formula, code, word, mends):
    mistake = mistake_in(formula)
    assert (mistake.code, mistake.word, mistake.mends) == (code, word, mends)
    assert mistake.place == ("actions", "hit", "outcomes", 0, "then", 0, "amount")
    assert not word or formula[slice(*mistake.span)] == word


NAMED = """
    stats = { force = {}, sang_froid_d_acier = {} }
    dice.de_de_duel.faces = ["parfait", "Coup manqué"]
    gear.arme.fields = { degats = {}, bonus_de_base.default = "FIELD" }
    tables.bonus_de_rang.from = [[1, 0]]
    defences.parer.outcomes = [{ through = "DEFENCE" }]
    [actions.sort]
    entries = "known"
    fields = { degats = {}, cout = {} }
    values = { jet = "de_de_duel", accuracy = "1d10", trial = "ACTION" }
    outcomes = [{ defences = ["parer"] }]
"""


def named(where, formula):
    text = NAMED.replace(f'"{where}"', f"'''{formula}'''")
    return ruleset_text(re.sub('"[A-Z]+"', "1", text))


@pytest.mark.parametrize(
    ("where", "formula", "code", "mends"),
    [
        ("ACTION", "Dé de duel", "no_operator", ("Dé_de_duel",)),
        ("ACTION", "Dé de duel = «parfait» et force", "no_operator", ("Dé_de_duel",)),
        ("ACTION", "force et cible.HP max et 1", "no_operator", ("cible.HP_max",)),
        ("ACTION", "1 + Sang-froid d’acier - 2", "no_operator", ("Sang_froid_d_acier",)),
        ("ACTION", "force-Arme.Bonus de base", "no_operator", ("Arme.Bonus_de_base",)),
        ("ACTION", "Bonus de rang(3)", "no_operator", ("Bonus_de_rang",)),
        ("ACTION", "jet = coup manque", "no_operator", ('"Coup manqué"',)),
        ("ACTION", "force force", "no_operator", ()),
        ("FIELD", "2 * HP max", "no_operator", ("HP_max",)),
        ("ACTION", "jet = parfait", "unknown_name", ('"parfait"',)),
        ("ACTION", "2 * parfait", "unknown_name", ()),
        ("ACTION", "Coût", "unknown_name", ("action.Coût",)),
        ("ACTION", "Dégâts", "unknown_name", ("action.Dégâts", "arme.degats")),
        ("ACTION", "Sort.Dégâts", "unknown_name", ("action.Dégâts",)),
        ("ACTION", "Armme.Dégâts", "unknown_name", ("action.Dégâts", "arme.degats")),
        ("DEFENCE", "accuracy", "unknown_name", ("attack.accuracy",)),
        ("DEFENCE", "Sort.accuracy", "unknown_name", ("attack.accuracy",)),
        ("DEFENCE", "Coût", "unknown_name", ()),
    ],
)
def test_a_natural_mistake_has_a_mend_that_works(where, formula, code, mends):
    with pytest.raises(RulesetError) as raised:
        Rules(named(where, formula))
    [mistake] = raised.value.mistakes
    assert (mistake.code, mistake.mends) == (code, mends)
    start, end = mistake.span
    assert formula[start:end] == mistake.word
    for mend in mends:
        Rules(named(where, formula[:start] + mend + formula[end:]))


def test_a_row_from_outside_the_file_is_told_that_a_name_has_no_spaces():
    with pytest.raises(RulesetError, match=r"read “HP max” as several words\. Did you mean “HP_max”"):
        Rules(named("FIELD", "1")).checked_rows([("arme", "Dague", {"degats": "HP max"})])
