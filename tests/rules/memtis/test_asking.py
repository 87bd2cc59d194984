import pytest

from rpgcombat.rules.commands import Play, Refresh, Remove, SetGauge
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.events import Refused, Ruled
from rpgcombat.rules.memtis import events
from rpgcombat.rules.memtis.commands import Place
from rpgcombat.rules.memtis.profile import Effect, Spell
from rpgcombat.rules.memtis.state import Action
from rpgcombat.rules.memtis.system import SYSTEM
from rpgcombat.rules.refusals import Refusal, RefusedError
from rpgcombat.rules.state import Choice

BEAR, ELF, KNIGHT = 1, 2, 3
MAUL, HEX = Action(do="attack", target=ELF), Action(do="cast", spell="hex", target=ELF)
ASK = {ELF: "ask"}


@pytest.fixture(autouse=True)
def _bear_elf_and_knight(arena):
    curse = {"curse": Effect(name="Guigne", rounds=2, modifiers={"armour": -1})}
    arena.join("foes", magic=10, spells={"hex": Spell(state="curse")}, states=curse)
    thorns = Spell(name="Ronces", defence="parry", bonus=20, state="cut", state_on="attacker")
    cut = Effect(name="Plaie", rounds=2, damage=Dice.fixed(1))
    arena.join("party", agility=5, constitution=8, spells={"thorns": thorns}, states={"cut": cut})
    arena.join("party", constitution=30, armour=5)
    arena.open()


def keys(arena):
    return [choice.key for choice in SYSTEM.choices(arena.state)]


def test_a_hit_stops_the_round_and_offers_each_defence_with_its_chance(arena):
    arena.turn({BEAR: [MAUL]}, ASK, hit=[1])
    assert (arena.state.question.kind, arena.state.question.fighter, arena[ELF].hp) == ("defence", ELF, 20)
    assert SYSTEM.choices(arena.state) == [
        Choice("dodge", ELF, 20, protects=True),
        Choice("parry", ELF, 32, protects=True),
        Choice("spell:thorns", ELF, 52, protects=True),
        Choice("protect:3", KNIGHT, 100, protects=True),
        Choice("none", ELF),
    ]


@pytest.mark.parametrize(
    ("choice", "faces", "hp", "actions"),
    [
        ("dodge", [20], (20, 20), (2, 3)),
        ("dodge", [21], (10, 20), (2, 3)),
        ("parry", [32], (18, 20), (2, 3)),
        ("spell:thorns", [52], (18, 20), (2, 3)),
        ("protect:3", [100], (20, 19), (3, 1)),
        ("none", [], (10, 20), (3, 3)),
    ],
)
def test_each_answer_is_paid_for_and_played(arena, choice, faces, hp, actions):
    arena.turn({BEAR: [MAUL]}, ASK, hit=[1])
    arena.answer(choice, defence=faces)
    assert (arena[ELF].hp, arena[KNIGHT].hp) == hp
    assert (arena[ELF].actions, arena[KNIGHT].actions) == actions
    assert bool(arena[BEAR].borne("cut")) == (choice == "spell:thorns")
    assert arena.state.question is arena.state.turn is None


def test_the_turn_goes_on_after_an_answer_and_asks_again(arena):
    arena.turn({BEAR: [MAUL] * 3}, ASK, hit=[1])
    arena.answer("protect:3", defence=[1], hit=[99, 1])
    assert keys(arena) == ["dodge", "parry", "spell:thorns", "none"]


def test_an_answer_that_was_not_offered_is_refused(arena):
    arena.run(Place(KNIGHT, 1))
    arena.turn({BEAR: [MAUL]}, ASK, hit=[1])
    with pytest.raises(RefusedError, match="no_such_choice"):
        arena.answer("protect:3")


def test_nobody_is_asked_when_no_defence_can_be_paid_for(arena):
    arena.run(SetGauge(ELF, "actions", 0))
    arena.run(SetGauge(KNIGHT, "actions", 1))
    arena.turn({BEAR: [MAUL]}, ASK, hit=[1])
    assert (arena.state.question, arena[ELF].hp) == (None, 10)
    assert arena.told(events.Undefended) == [events.Undefended(ELF, Refusal("not_enough_actions", 1))]


def test_an_ally_may_parry_for_the_unconscious(arena):
    arena.run(SetGauge(ELF, "hp", 0))
    arena.turn({BEAR: [Action(do="attack", target=ELF, finish=True)]}, ASK, hit=[1])
    assert keys(arena) == ["protect:3", "none"]


def test_a_plain_parry_is_not_offered_against_a_spell_with_no_damage(arena):
    arena.turn({BEAR: [HEX]}, ASK, hit=[1])
    assert keys(arena) == ["dodge", "spell:thorns", "protect:3", "none"]


def test_the_turn_goes_on_when_the_fighter_asked_is_removed(arena):
    arena.turn({BEAR: [MAUL, MAUL, Action(do="attack", target=KNIGHT)]}, ASK, hit=[1])
    arena.run(Remove(ELF))
    arena.run(Play(arena.plan, whole_round=False), hit=[1])
    assert [(one.actor, one.refusal, one.do) for one in arena.told(Refused)] == [
        (BEAR, Refusal("no_such_fighter"), "attack")
    ]
    assert (arena[ELF].hp, arena[KNIGHT].hp) == (20, 15)


def test_a_blow_lands_even_if_its_spell_left_the_sheet_meanwhile(arena):
    arena.turn({BEAR: [HEX]}, ASK, hit=[1])
    arena.run(Refresh(BEAR, arena.sheet(BEAR, spells={}, states={})))
    arena.answer("none")
    assert arena[ELF].borne("curse").effect.name == "Guigne"


@pytest.mark.parametrize(
    ("stance", "action", "rolled"),
    [
        ("dodge", MAUL, ["dodge"]),
        ("parry", MAUL, ["parry"]),
        ("best", MAUL, ["parry"]),
        ("never", MAUL, []),
        ("parry", HEX, []),
        ("best", HEX, ["dodge"]),
    ],
)
def test_the_plan_gives_the_standing_order(arena, stance, action, rolled):
    arena.turn({BEAR: [action]}, {ELF: stance}, hit=[1], defence=[1] * len(rolled))
    assert [event.how for event in arena.told(events.Defended)] == rolled


def test_a_free_action_costs_one_and_waits_for_the_gm(arena):
    arena.turn({BEAR: [Action(do="free", text="Rugit"), MAUL]})
    assert (arena.state.question.kind, SYSTEM.choices(arena.state), arena[BEAR].actions) == ("ruling", [], 2)
    arena.answer(text="Les oiseaux fuient", hit=[1])
    assert (arena.told(Ruled), arena[ELF].hp) == ([Ruled(BEAR, "Les oiseaux fuient")], 10)
