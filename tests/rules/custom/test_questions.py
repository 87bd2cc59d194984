"""X17 and X19: a round that stops for a defence, or for a formula that fails."""

import pytest

from rpgcombat.rules import commands
from rpgcombat.rules.custom import events, sheets
from rpgcombat.rules.custom.commands import Recharge, SetEffect
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.state import FAILURE, Choice, Plan
from tests.rules.custom.duel import Duel, hitting_for

DODGING = """
gauges = { hp.default = 20, mp.default = 3 }
[actions.hit]
repeat = 2
values = { aim = "1d6 / 2", harm = "1d8" }
outcomes = [{ when = "aim > 0", then = [{ lose = "hp", amount = "harm" }], defences = ["dodge", "odd"] }, {}]
[defences.dodge]
cost = { mp = 3 }
values = { roll = "1d4" }
outcomes = [{ when = "roll > attack.aim", through = 0 }, {}]
[defences.odd]
cost = { hp = 1 }
values = { roll = "1d4" }
outcomes = [{ through = "1 / (roll - 1)" }]
"""


def test_the_target_is_asked_for_each_blow_with_the_chances_of_what_it_can_pay_for():
    duel = Duel(DODGING)
    duel.play("hit", stance="ask", aim=[5], harm=[7])
    assert duel[2].hp == 20
    assert SYSTEM.choices(duel.state) == [
        Choice("dodge", 2, 50, True),
        Choice("odd", 2, 50, True),
        Choice("none", 2),
    ]
    duel.answer("dodge", roll=[3], aim=[1], harm=[4])
    assert (duel[2].gauges, [one.key for one in SYSTEM.choices(duel.state)]) == (
        {"hp": 20, "mp": 0},
        ["odd", "none"],
    )
    duel.answer("none")
    assert (duel[2].hp, duel.state.round, duel.state.question) == (16, 2, None)


def test_a_chance_that_would_tell_of_a_veiled_attacker_is_not_given():
    duel = Duel(DODGING)
    duel.run(commands.SetVeil(1, True))
    duel.play("hit", stance="ask", aim=[5], harm=[7])
    assert [one.chance for one in SYSTEM.choices(duel.state)] == [None, 50, None]


def test_nobody_is_asked_who_can_use_no_defence():
    duel = Duel(DODGING.replace(', "odd"', ""), {}, {"gauges": {"mp": 2}})
    duel.play("hit", stance="ask", aim=[5, 5], harm=[7, 1])
    assert (duel[2].hp, duel.state.question) == (12, None)


def test_a_defence_that_fails_is_not_paid_and_its_blow_is_not_applied():
    duel = Duel(DODGING)
    duel.play("hit", stance="odd", aim=[5], harm=[7], roll=[1])
    [failed] = duel.told(events.Failed)
    assert (duel[2].hp, failed.mistake.place) == (20, ("defences", "odd", "outcomes", 0, "through"))
    assert [roll.faces for roll in failed.rolls] == [(1,)]
    duel.answer(aim=[5], harm=[8], roll=[3])
    assert duel[2].hp == 20 - 1 - 4


CHAIN = {f"v{n}": f"v{n + 1} + 1" for n in range(900)} | {"v900": 1}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (hitting_for("1 / (force - 4)"), "by_zero"),
        (hitting_for("mod(1; force - 4)"), "by_zero"),
        (hitting_for("sqrt(-force)"), "negative_root"),
        (hitting_for("999999999999 * force"), "too_large"),
        (hitting_for("1 / 999999999999 / force"), "too_fine"),
        (hitting_for("(force * 30)d6"), "too_many_dice"),
        (hitting_for("1d(force - 4)"), "die_size"),
        ("tables.t.from = [[5, 1]]\n" + hitting_for("t(force)"), "no_match"),
        (hitting_for(1, repeat="force * 6"), "too_many_times"),
        (hitting_for(1, cost={"hp": "1 / (force - 4)"}), "by_zero"),
        ('round.actions = "force * 6"\n' + hitting_for(1), "too_many_points"),
        (hitting_for("v0", values=CHAIN), "too_nested"),
    ],
    ids=lambda text: text[-40:],
)
def test_a_formula_that_fails_changes_nothing_and_stops_the_round(text, code):
    duel = Duel(text)
    duel.play("hit")
    assert (duel.state.question.kind, duel.state.question.mistake.code) == (FAILURE, code)
    assert (duel[1].hp, duel[2].hp, SYSTEM.choices(duel.state)) == (20, 20, [])
    duel.answer()
    assert 2 in duel.state.acted or duel.state.round == 2


def test_none_of_a_blow_s_steps_is_applied_if_a_later_one_fails():
    steps = '[{ lose = "hp", amount = "1d6" }, { lose = "hp", amount = "1 / 0" }]'
    duel = Duel(f"actions.hit.outcomes = [{{ then = {steps} }}]")
    duel.play("hit", step=[5])
    assert (duel[2].hp, duel.told(events.Failed)[0].rolls[0].faces) == (20, (5,))


def test_whoever_fails_to_work_out_its_order_plays_last():
    duel = Duel('round.order = "1d6 / force"', {"stats": {"force": 0}}, {})
    duel.run(commands.Open(), {"order": [6, 1]})
    assert (duel.state.question.fighter, [slot.fighter for slot in duel.state.queue]) == (1, [2, 1])
    duel.plan = Plan()
    duel.answer()
    assert (duel.state.question, duel.state.turn, duel.state.acted) == (None, None, [])


def test_a_failing_out_formula_asks_for_a_ruling_even_on_joining():
    duel = Duel('round.out = "1 / force < 0"', {}, {"stats": {"force": 0}})
    assert (duel.state.question.mistake.place, duel[2].stands) == (("round", "out"), True)


def test_a_lasting_effect_may_roll_its_duration_on_joining():
    duel = Duel('effects.curse = { lasting = true, turns = "10 + 1d1" }', {}, {"effects": ("curse",)})
    assert [(held.key, held.turns) for held in duel[2].effects] == [("curse", 11)]
    assert duel.told(events.Timed)[0].workings[0].result == 11


def test_a_fighter_takes_home_its_lasting_effects_and_no_gauge_that_has_a_start():
    duel = Duel("""
        gauges = { hp.default = 20, fury = { max = 9, start = 2 } }
        effects = { scar.lasting = true, haste = {} }
    """)
    changes = (
        SetEffect(1, "scar"),
        SetEffect(1, "haste"),
        commands.SetGauge(1, "fury", 7),
        commands.SetGauge(1, "hp", 3),
    )
    duel.run(commands.Several(changes))
    condition = SYSTEM.condition(duel[1])
    assert (condition.gauges, condition.effects) == ({"hp": 3, "fury": 2}, ("scar",))


def test_the_gm_s_changes_put_a_fighter_out_and_back():
    duel = Duel('effects.stone.lasting = true\nround.out = "stone or hp < 5"')
    for command, stands in [(SetEffect(2, "stone"), False), (SetEffect(2, "stone", on=False), True)]:
        duel.run(command)
        assert duel[2].stands == stands
    duel.run(commands.SetGauge(2, "hp", 4))
    assert duel.told(events.WentOut) == [events.WentOut(2)]


def test_the_gm_can_end_cooldowns_and_give_uses_back():
    duel = Duel(hitting_for(1, cooldown=3, uses=1))
    duel.play("hit")
    duel.run(Recharge(1))
    assert (duel[1].cooldowns, duel[1].used) == ({}, {})
    with pytest.raises(RefusedError, match="no_change"):
        duel.run(Recharge(1))


def test_a_stat_that_is_nested_too_deep_is_shown_as_a_mistake():
    nested = (f'stats.s{n}.formula = "{"(1 * " * 30}s{n - 1}{")" * 30}"' for n in range(1, 60))
    duel = Duel("\n".join(["stats.s0 = {}", *nested]))
    assert sheets.stats_of(duel.rules, duel[1])["s59"].code == "too_nested"


def test_an_effect_that_breeds_stops_at_a_thousand_stacks():
    steps = ", ".join(['{ add = "swarm" }'] * 10)
    swarm = f'effects.swarm = {{ again = "stack", max_stacks = 1_000_000, each_turn = [{steps}] }}'
    duel = Duel(swarm, {"effects": ("swarm",)}, {})
    for _round in range(3):
        duel.play()
    assert duel[1].stacks("swarm") == 1000
