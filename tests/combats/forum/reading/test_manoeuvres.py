"""Paliers' optional actions."""

import pytest
from msgspec.structs import replace

from combats.forum.reading.own_line import own_line
from combats.forum.reading.roster import Roster
from rpgcombat.rules import scenario_runs
from rpgcombat.rules.paliers.system import SYSTEM

from .pastes import outcome, phpbb

FIGHT = """
system = "paliers"
spells.Carapace = { inflicts = ["protect"] }
fighters = [
  { name = "Brann", side = "party", spares = { "Arc court" = { dice = "2d6" }, Dague = { dice = "1d6" } } },
  { name = "Ysée", side = "party", spells = ["Carapace"] },
  { name = "Loup A", side = "foes" },
]
"""
LINES = [
    ("Brann protège Ysée", "Brann: guard Ysée"),
    ("Je m'interpose devant Ysée.", "Brann: guard Ysée"),
    ("Brann guards Ysée", "Brann: guard Ysée"),
    ("Brann change d'arme → arc", "Brann: switch Arc court"),
    ("Brann change d’arme pour sa dague", "Brann: switch Dague"),
    ("Brann dégaine son arc", "Brann: switch Arc court"),
    ("Brann switches weapon → Dague", "Brann: switch Dague"),
    ("Brann range sa dague et sort son arc", "Brann: switch Arc court"),
    ("Brann range sa dague et dégaine son arc", "Brann: switch Arc court"),
    ("Brann sort son arc et tire sur le Loup A", "Brann?"),
    ("Brann change d'arme", "Brann?"),
    ("Brann protège le Loup A", "Brann?"),
    ("Brann attaque le Loup A avec son arc", "Brann?"),
    ("Brann attaque le Loup A pour protéger Ysée", "Brann: attack Loup A"),
]


def roster(options="options = { guarding = true, changing_weapon = true }"):
    return Roster("paliers", scenario_runs.starting_state(scenario_runs.parse(options + FIGHT)))


@pytest.mark.parametrize(("text", "expected"), LINES)
def test_they_are_read(text, expected):
    assert outcome(phpbb(("Brann", text)), roster()) == [expected]


def test_a_spell_that_protects_stays_a_spell():
    assert outcome("Ysée protège Brann avec Carapace", roster()) == ["Ysée: cast Carapace Brann"]


@pytest.mark.parametrize("text", ["Brann protège Ysée", "Brann change d'arme → arc"])
def test_without_the_options_they_are_questions(text):
    assert outcome(phpbb(("Brann", text)), roster("")) == ["Brann?"]


@pytest.mark.parametrize("language", ["fr", "en"])
def test_a_players_page_has_a_line_for_each(language):
    against = roster()
    brann = against.state.fighter(1)
    actions = [one for one in SYSTEM.menu(against.state, brann) if one.do == "switch"]
    for action in [*actions, SYSTEM.action_type(do="guard", target=2)]:
        assert own_line(against, brann, [action], language), action


def test_putting_one_weapon_away_for_another_is_one_action():
    against = roster()
    brann = against.state.fighter(1)
    brann.profile = replace(brann.profile, weapon=replace(brann.profile.weapon, name="Crève-Cœur"))
    read = outcome("Brann range Crève-Cœur et sort son arc", against)
    assert read == ["Brann: switch Arc court"]
