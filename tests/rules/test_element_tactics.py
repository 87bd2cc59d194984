"""Proposals that heed elements, drains and Kiùkuni's spells with no damage."""

import pytest

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.registry import system_named

SPELLS = {
    "paliers": """
        spells.Feu = { damage = "20", element = "fire" }
        spells.Givre = { damage = "16", element = "ice" }
        spells.Sangsue = { damage = "15", drain = 100 }""",
    "kiukuni": """
        spells.Baume = { cost = 2, heal = "4" }
        spells.Miracle = { cost = 8, heal = "12" }
        spells.Liens = { cost = 2, restrains = true }
        spells.Effroi = { cast_on = "enemy" }""",
}


def state_of(system, aude="", loup="", more=""):
    known = [line.split()[0].removeprefix("spells.") for line in SPELLS[system].strip().splitlines()]
    text = f"""
        system = "{system}"
        {SPELLS[system]}
        fighters = [
          {{ name = "Aude", side = "party", spells = {known}{aude} }},
          {{ name = "Loup", side = "foes"{loup} }}, {more}
        ]"""
    state = scenario_runs.starting_state(scenario_runs.parse(text))
    state.round = 1
    return state


def proposed(system, state):
    (action,) = system_named(system).propose(state, state.fighter(1)).actions
    return action.spell or action.do, state.fighter(action.target).name


@pytest.mark.parametrize(
    ("aude", "loup", "spell"),
    [
        ("", "", "Feu"),
        ("", ', resists = ["fire"]', "Givre"),
        ("", ', weak_to = ["ice"]', "Givre"),
        (", hp = 60, max_hp = 100", "", "Sangsue"),
        (', hp = 60, max_hp = 100, effects = ["zombie"]', "", "Feu"),
    ],
)
def test_paliers_picks_the_spell_that_does_most(aude, loup, spell):
    assert proposed("paliers", state_of("paliers", aude, loup)) == (spell, "Loup")


def test_a_proposal_knows_of_a_veiled_resistance_only_once_it_has_shown():
    state = state_of("paliers", loup=', resists = ["fire"]')
    state.fighter(2).veiled = True
    assert proposed("paliers", state) == ("Feu", "Loup")
    state.fighter(2).revealed = ("resistance:fire",)
    assert proposed("paliers", state) == ("Givre", "Loup")


@pytest.mark.parametrize(
    ("aude", "loup", "brann_hp", "expected"),
    [
        ("", "", 6, ("Miracle", "Brann")),
        (", energy = 7", "", 6, ("Baume", "Brann")),
        (", energy = 1", "", 6, ("attack", "Loup")),
        ("", "", 7, ("Liens", "Loup")),
        ("", ", colossal = true", 7, ("attack", "Loup")),
        ("", ", restrained = true", 7, ("attack", "Loup")),
        ("", "", 0, ("attack", "Loup")),
    ],
)
def test_kiukuni_heals_who_is_low_and_restrains_a_lone_foe(aude, loup, brann_hp, expected):
    brann = f'{{ name = "Brann", side = "party", hp = {brann_hp}, max_hp = 20 }}'
    assert proposed("kiukuni", state_of("kiukuni", aude, loup, brann)) == expected
