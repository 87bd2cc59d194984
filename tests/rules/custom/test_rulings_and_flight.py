"""C9 and C10 under a forum's own rules."""

import pytest

from rpgcombat.rules.custom.state import FLEE, Action
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.rulings import Outcome
from tests.rules.custom.duel import Duel, hitting_for


def test_armour_is_what_the_actions_take_off_their_damage():
    duel = Duel("""
        stats = { force.default = 4, hide.default = 3, agility.default = 9 }
        [actions.hit]
        values = { aim = "1d20 - target.agility", harm = "force - target.hide" }
        outcomes = [{ when = "aim > 0", then = [{ lose = "hp", amount = "harm" }] }, {}]
    """)
    assert SYSTEM.protections(duel.state) == ("hide",)
    duel.run(Outcome(targets=(2,), damage=Dice.fixed(10), protection="hide"))
    assert duel[2].hp == 13


def test_nothing_is_played_after_a_flight():
    duel = Duel("round.actions = 2\n" + hitting_for(5))
    duel.play(FLEE, "hit")
    assert (duel[1].fled, duel[2].hp) == (True, 20)


@pytest.mark.parametrize(("key", "label"), [("flee", "Feinte"), ("retraite", "Fuir"), ("partir", "S’enfuir")])
def test_a_forums_own_flight_replaces_ours(key, label):
    duel = Duel(hitting_for(5, label=label).replace("actions.hit", f"actions.{key}"))
    assert [one.do for one in SYSTEM.menu(duel.state, duel[1])] == [key, "wait", "free"]
    duel.play(Action(do=key, target=2))
    assert (duel[1].fled, duel[2].hp) == (False, 15)
