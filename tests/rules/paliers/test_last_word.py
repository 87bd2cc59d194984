"""What scenario files cannot express: levels, free-form actions and the GM's commands."""

import pytest

from rpgcombat.rules import commands, events, scenario_runs
from rpgcombat.rules.paliers import events as paliers
from rpgcombat.rules.paliers.commands import SETTABLE, SetEffect
from rpgcombat.rules.paliers.effects import EFFECTS
from rpgcombat.rules.paliers.profile import level_up
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import ScriptedRoller
from rpgcombat.rules.state import Action, Answer, Plan

AUDE, LOUP, RAT = 1, 2, 3
CLIMB = Plan({AUDE: (Action(do="free", text="Grimpe"),)})


class Ones:
    def faces(self, state, actor, purpose, receiver, count, sides):
        return (1,) * count


@pytest.fixture
def state():
    return scenario_runs.starting_state(
        scenario_runs.parse("""
            system = "paliers"
            spells.Gel = { inflicts = ["freeze"], sure = true }
            fighters = [
              { name = "Aude", side = "party" },
              { name = "Loup", side = "foes", spells = ["Gel"] },
              { name = "Rat", side = "foes" },
            ]""")
    )


def run(state, *several, **dice):
    return commands.execute(SYSTEM, state, commands.Several(several), ScriptedRoller(dice))


def told(happened, kind):
    return [event for event in happened if isinstance(event, kind)]


def test_there_are_25_effects_of_which_7_help():
    assert (len(EFFECTS), sum(effect.helpful for effect in EFFECTS.values())) == (25, 7)


def test_p2_each_level_adds_a_tenth():
    gauges = [(100, 100)]
    for _ in range(5):
        gauges.append(level_up(*gauges[-1], ko=False))
    assert [maximum for _, maximum in gauges] == [100, 110, 121, 133, 146, 160]
    assert [level_up(3, 5, ko=False), level_up(0, 0, ko=False), level_up(0, 100, ko=True)] == [
        (4, 6),
        (0, 0),
        (0, 110),
    ]


def test_a_fighter_frozen_after_acting_loses_exactly_one_turn(state):
    freeze = Plan({AUDE: (), LOUP: (Action(do="cast", spell="Gel", target=AUDE),)})
    _, happened = run(state, commands.Play(freeze), *[commands.Play(Plan())] * 3, concentration=[1, 1])
    assert len(told(happened, paliers.TurnLost)) == 1
    assert [event.actor for event in told(happened, events.Waited)].count(AUDE) == 3


def test_a_free_form_action_stops_the_round_until_the_gm_rules(state):
    waiting, _ = run(state, commands.Play(CLIMB))
    assert (waiting.round, waiting.acted, waiting.question.text) == (1, [AUDE], "Grimpe")
    with pytest.raises(RefusedError, match="question_pending"):
        run(waiting, commands.Play(CLIMB))
    after, happened = run(waiting, commands.Play(CLIMB, answer=Answer(text="Elle y arrive.")))
    assert happened == [
        events.Ruled(AUDE, "Elle y arrive."),
        events.Waited(LOUP),
        events.Waited(RAT),
        events.RoundOpened(2),
    ]
    assert after.question is None


def test_a_free_form_action_counts_for_doom_but_not_for_what_the_ruling_put_on(state):
    waiting, _ = run(state, SetEffect(AUDE, "doom"), commands.Play(CLIMB))
    ruling = commands.Play(CLIMB, answer=Answer(text="Soit."))
    after, _ = run(waiting, SetEffect(AUDE, "protect"), SetEffect(AUDE, "petrifying"), ruling)
    assert after.fighter(AUDE).effects == {"doom": 2, "protect": 3, "petrifying": 3}


def test_step_by_step_plays_one_standing_fighter_at_a_time(state):
    state, _ = run(state, commands.SetGauge(LOUP, "hp", 0))
    state, first = run(state, commands.Play(Plan(), whole_round=False))
    state, second = run(state, commands.Play(Plan(), whole_round=False))
    assert [told(first, events.Waited), told(second, events.Waited)] == [
        [events.Waited(AUDE)],
        [events.Waited(RAT)],
    ]
    assert state.round == 2


@pytest.mark.parametrize("plan", [Plan(), Plan({AUDE: (), LOUP: (), RAT: (Action(do="free", text="Fuit"),)})])
def test_removing_the_last_fighter_at_its_turn_starts_the_next_round_once(state, plan):
    steps = [commands.Play(plan, whole_round=False)] * (3 if plan.actions else 2)
    state, _ = run(state, *steps, commands.Remove(RAT))
    assert (state.round, state.acted, state.question) == (2, [], None)
    state, happened = run(state, commands.Play(Plan()))
    assert [event.actor for event in told(happened, events.Waited)] == [AUDE, LOUP]
    assert state.round == 3


def test_setting_hp_to_zero_is_a_ko_and_above_it_revives(state):
    state, _ = run(
        state, SetEffect(AUDE, "blind"), SetEffect(AUDE, "venom"), commands.SetGauge(AUDE, "hp", 0)
    )
    assert (state.fighter(AUDE).status, list(state.fighter(AUDE).effects)) == ("ko", ["blind"])
    with pytest.raises(RefusedError, match="ko_clears_it"):
        run(state, SetEffect(AUDE, "poison"))
    assert run(state, commands.SetGauge(AUDE, "hp", 5))[0].fighter(AUDE).stands


@pytest.mark.parametrize("effect", [key for key in SETTABLE if key != "stone"])
def test_every_effect_lasts_as_long_as_the_gm_says(state, effect):
    state, _ = run(state, SetEffect(AUDE, effect, duration=2))
    parts, left = EFFECTS[effect].parts or (effect,), []
    for _round in range(2):
        state, _ = commands.execute(SYSTEM, state, commands.Play(Plan()), Ones())
        left.append({state.fighter(AUDE).effects.get(part) for part in parts})
    assert left == [{1}, {None}]


def test_stone_takes_no_duration(state):
    with pytest.raises(RefusedError, match="timeless"):
        run(state, SetEffect(AUDE, "stone", duration=2))


def test_an_effect_with_a_duration_does_not_go_home(state):
    state, _ = run(state, SetEffect(AUDE, "blind", duration=2), SetEffect(AUDE, "silence"))
    assert SYSTEM.condition(state.fighter(AUDE)).effects == ("silence",)
    assert run(state, commands.End())[0].fighter(AUDE).effects == {"silence": 0}


def test_only_the_effects_that_persist_go_home(state):
    state, _ = run(state, SetEffect(AUDE, "silence"), SetEffect(AUDE, "haste"), commands.End())
    assert SYSTEM.condition(state.fighter(AUDE)).effects == ("silence",)
    with pytest.raises(RefusedError, match="ended"):
        run(state, commands.Narrate("Trop tard."))
