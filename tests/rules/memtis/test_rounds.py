from rpgcombat.rules.commands import Join, Open, Play, SetGauge, execute
from rpgcombat.rules.memtis import events
from rpgcombat.rules.memtis.state import Action
from rpgcombat.rules.memtis.system import SYSTEM
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Plan, Slot


def test_the_order_is_announced_with_each_roll_and_its_tie_breaks(arena):
    for side in ("party", "party", "foes"):
        arena.join(side)
    assert SYSTEM.order(arena.state, Plan()) == []
    arena.run(Open(), initiative=[7, 12, 7, 3, 19])
    assert SYSTEM.order(arena.state, Plan()) == [Slot(2, 0, "12"), Slot(3, 0, "7"), Slot(1, 0, "7")]
    order = arena.told(events.InitiativeRolled)[0].order
    assert [[roll.total for roll in rank.rolls] for rank in order] == [[12], [7, 19], [7, 3]]


def test_whoever_enters_or_gets_up_after_the_roll_plays_last(arena):
    fallen, hero, wolf = arena.join("party", hp=0), arena.join("party"), arena.join("foes")
    arena.open()
    arena.turn({})
    late = arena.join("foes")
    arena.run(SetGauge(fallen, "hp", 5))
    assert SYSTEM.order(arena.state, Plan()) == [Slot(wolf, 0, "19"), Slot(fallen), Slot(late)]
    plan = Plan({late: (Action(do="attack", target=hero),), fallen: (Action(do="attack", target=wolf),)})
    arena.run(Play(plan), hit=[1, 1], initiative=[4, 3, 2, 1])
    assert (arena.state.round, arena[hero].hp, arena[wolf].hp) == (2, 10, 10)


def test_one_more_fighter_changes_nobody_elses_sealed_initiative(arena):
    def dice(state):
        roller = SealedRoller("secret")
        execute(SYSTEM, state, Open(), roller)
        return set(roller.rolled)

    arena.join("party", hp=0)
    arena.join("foes")
    arena.join("party")
    before = dice(arena.state)
    arena.run(SetGauge(1, "hp", 5))
    arena.run(Join("Loup", "foes", arena.profile()))
    assert len(before) >= 2
    assert before < dice(arena.state)
