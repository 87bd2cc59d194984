"""The reader knows an action by the kind that its phrasebook gives it, never by its key."""

import pytest
from msgspec.structs import replace

from combats.forum.reading.own_line import own_line
from combats.forum.reading.phrasebook import Kind
from combats.systems.paliers.phrases import PaliersPhrasebook
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.state import Action

from .pastes import POSTS, cases_in, outcome, phpbb, roster

KEYS = {"attack": "frappe", "cast": "jutsu", "use": "outil"}
ORIGINALS = {new: old for old, new in KEYS.items()}


def renamed(action, keys):
    return replace(action, do=keys.get(action.do, action.do))


class Renamed:
    """Paliers, with other keys for its actions."""

    def menu(self, state, fighter):
        return [renamed(action, KEYS) for action in SYSTEM.menu(state, fighter)]

    def aims_at(self, state, fighter, action):
        return SYSTEM.aims_at(state, fighter, renamed(action, ORIGINALS))

    def check(self, state, fighter, action, before):
        assert action.do not in KEYS
        return SYSTEM.check(state, fighter, renamed(action, ORIGINALS), before)

    has_room = SYSTEM.has_room


class RenamedPhrasebook(PaliersPhrasebook):
    system = Renamed()
    kinds = {"frappe": Kind.ATTACK, "jutsu": Kind.SPELL, "outil": Kind.ITEM}


@pytest.fixture
def other():
    known = roster()
    known.phrasebook = RenamedPhrasebook()
    return known


def test_posts_are_read_alike_whatever_the_keys_of_the_actions(other):
    usual = roster()
    for case in cases_in(POSTS / "voices" / "voices-1.toml"):
        page = phpbb((case["by"], case["text"]))
        expected = "\n".join(outcome(page, usual))
        for old, new in KEYS.items():
            expected = expected.replace(f": {old}", f": {new}")
        assert "\n".join(outcome(page, other)) == expected, case["name"]


def test_a_players_line_is_written_whatever_the_keys(other):
    eleonore = other.state.fighter(2)
    assert own_line(other, eleonore, [Action(do="jutsu", spell="Soin")], "fr") == "Éléonore lance Soin"


def test_an_action_with_no_kind_and_no_verb_gets_no_line_and_is_never_an_attack(other):
    other.phrasebook.kinds = {}
    assert own_line(other, other.state.fighter(3), [Action(do="frappe", target=5)], "fr") == ""
    assert outcome("Brann attaque → Loup B", other) == ["Brann?"]
