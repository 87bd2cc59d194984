from fractions import Fraction

import pytest

from rpgcombat.rules import declaring
from rpgcombat.rules.commands import SetGauge
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis.commands import Place
from rpgcombat.rules.memtis.profile import Item, Spell, Weapon
from rpgcombat.rules.memtis.state import Action
from rpgcombat.rules.memtis.system import SYSTEM
from rpgcombat.rules.refusals import Refusal

HERO, WOLF, FRIEND = 1, 2, 3
ATTACK, STEP = Action(do="attack", target=WOLF), Action(do="move", to=1)
BOW, FIRE = Action(do="switch", weapon="bow"), Action(do="cast", spell="fire", target=WOLF)
DRINK, WAIT = Action(do="use", item="potion"), Action(do="wait")


@pytest.fixture(autouse=True)
def _a_wolf_one_step_away(arena):
    arena.join(
        "party",
        weapon="axe",
        weapons={"axe": Weapon(dice=Dice(1, 8)), "bow": Weapon(dice=Dice(1, 6), reach=2, precision=10)},
        spells={"fire": Spell(actions=2, magic=Dice(2, 6)), "mist": Spell(defence="dodge")},
        items={"potion": Item(heal=Dice(1, 6))},
        stock={"potion": 1},
    )
    arena.join("foes")
    arena.join("party")
    arena.run(Place(WOLF, 1))


@pytest.mark.parametrize(
    ("queue", "refusal"),
    [
        ([STEP, ATTACK, ATTACK], None),
        ([BOW, ATTACK, Action(do="switch", weapon="axe")], None),
        ([STEP, Action(do="move", to=2)], None),
        ([ATTACK], Refusal("out_of_reach")),
        ([Action(do="move", to=2)], Refusal("too_far")),
        ([STEP, ATTACK, ATTACK, ATTACK], Refusal("no_room")),
        ([WAIT, STEP], Refusal("no_room")),
        ([FIRE, FIRE], Refusal("not_enough_actions", 2)),
        ([BOW, BOW], Refusal("weapon_not_in_bag")),
        ([DRINK, DRINK], Refusal("item_not_held")),
        ([STEP, DRINK], None),
        ([STEP, Action(do="give", item="potion", target=FRIEND)], Refusal("out_of_reach")),
        ([STEP, Action(do="give", item="potion", target=WOLF)], Refusal("not_an_ally")),
        ([Action(do="attack", target=HERO)], Refusal("self_target")),
        ([Action(do="cast", spell="mist")], Refusal("defence_spell")),
        ([Action(do="cast", spell="ice")], Refusal("spell_not_known")),
        ([Action(do="aid", target=FRIEND)], Refusal("not_dying")),
        ([Action(do="dance")], Refusal("unknown_action")),
    ],
)
def test_each_action_is_checked_after_those_before_it(arena, queue, refusal):
    before = arena.state.copy()
    assert declaring.check(SYSTEM, arena.state, arena[HERO], queue) == refusal
    assert arena.state == before


def test_a_queue_keeps_what_defences_and_its_actions_leave(arena):
    arena.open()
    assert [SYSTEM.kept(arena.state, arena[HERO], queue) for queue in ([WAIT], [STEP], [FIRE])] == [3, 2, 1]
    arena.run(SetGauge(HERO, "actions", 1))
    assert SYSTEM.kept(arena.state, arena[HERO], [STEP]) == 0
    assert not SYSTEM.has_room(arena.state, arena[HERO], [STEP])


def test_a_round_not_yet_opened_is_declared_with_all_its_actions(arena):
    arena.run(SetGauge(HERO, "actions", 0))
    assert declaring.check(SYSTEM, arena.state, arena[HERO], [STEP, FIRE]) is None


def test_the_menu_and_the_chance_follow_the_queue(arena):
    menu = SYSTEM.menu(arena.state, arena[HERO], [STEP, BOW])
    assert {action.to for action in menu if action.do == "move"} == {None, 0, 1, 2}
    assert [action.weapon for action in menu if action.do == "switch"] == ["axe"]
    assert [action.spell for action in menu if action.do == "cast"] == ["fire"]
    assert SYSTEM.chance(arena.state, arena[HERO], ATTACK, [BOW]) == Fraction(50, 100)


def test_finishing_off_and_first_aid_are_offered_once_somebody_is_dying(arena):
    def open_on_the_wolf():
        offers = declaring.offers(SYSTEM, arena.state, arena[HERO], [STEP])
        allowed = [one.action for one in offers for aim in one.aims if aim.target == WOLF and not aim.refusal]
        return {(action.do, action.finish) for action in allowed if action.do != "move"}

    assert open_on_the_wolf() == {("attack", False), ("cast", False), ("use", False)}
    arena.run(SetGauge(WOLF, "hp", -1))
    assert open_on_the_wolf() == {("attack", True), ("cast", True), ("use", False), ("aid", False)}


def test_the_unconscious_can_only_wait(arena):
    arena.run(SetGauge(HERO, "hp", 0))
    offers = declaring.offers(SYSTEM, arena.state, arena[HERO])
    assert {offer.refusal for offer in offers if offer.action != WAIT} == {Refusal("cannot_act")}
    assert declaring.check(SYSTEM, arena.state, arena[HERO], [WAIT]) is None
