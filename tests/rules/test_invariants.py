"""Any commands in any order, from the rosters of the worked fights, in every system."""

import json
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rpgcombat.rules import codec, commands, declaring, scenario_runs
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.registry import KEYS, system_named
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Answer, Plan


@cache
def rosters(key):
    paths = sorted((Path(__file__).parent.parent / "scenarios" / key).glob("*.toml"))
    paths += list((Path(__file__).parent / key).glob("crowd.toml")) * 10
    return [scenario_runs.starting_state(scenario_runs.read(path)) for path in paths]


def mixed_roster(rng, system):
    """The fighters of three worked fights in one, so that their rules meet."""
    ruleset = rng.choice(rosters(system.key)).ruleset
    picked = rng.choices([state for state in rosters(system.key) if state.ruleset == ruleset], k=3)
    fighters = [fighter for state in picked for fighter in state.copy().fighters]
    fighters = [replace(one, id=n, name=f"F{n}", profile_id=n) for n, one in enumerate(fighters, 1)]
    return replace(picked[0].copy(), fighters=fighters)


def any_plan(rng, system, state):
    """Allowed or not: a declaration can become impossible before it is played."""
    actions, stances = {}, system.stances_in(state)
    for fighter in rng.sample(state.present(), len(state.present())):
        menu = system.menu(state, fighter)
        picked = [rng.choice(menu) for _ in range(rng.randint(0, 3))]
        actions[fighter.id] = tuple(
            replace(one, target=rng.choice(state.fighters).id) if system.aims_at(state, fighter, one) else one
            for one in picked
        )
    return Plan(actions, {one: rng.choice(stances) for one in actions if stances})


def any_command(rng, system, state):
    fighter, plan = rng.choice(state.fighters), any_plan(rng, system, state)
    gauge = rng.choice(system.gauges(fighter))
    choice = rng.choice([one.key for one in system.choices(state)] or [""])
    order = list(range(len(system.order(state, plan))))
    rng.shuffle(order)
    play = commands.Play(
        plan, rng.random() < 0.6, Answer(choice=choice, text="Soit.") if state.question else None
    )
    return rng.choice(
        [play] * 8
        + [
            commands.Play(plan),
            commands.Open(),
            commands.Reorder(plan, tuple(order)),
            commands.Remove(fighter.id),
            commands.Return(fighter.id),
            commands.Rename(fighter.id, "Other"),
            commands.SetSide(fighter.id, "third"),
            commands.SetGauge(fighter.id, gauge.key, rng.randint(gauge.minimum - 1, gauge.maximum + 1)),
            commands.Join("New", fighter.side, fighter.profile, fighter.profile_id),
            commands.Refresh(fighter.id, fighter.profile, fighter.profile_id),
        ]
    )


def through_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("key", KEYS)
@settings(max_examples=60)
@given(rng=st.randoms(use_true_random=True))
def test_the_invariants_hold_after_every_command(key, rng):
    system = system_named(key)
    state = mixed_roster(rng, system)
    for _ in range(25):
        command, stored = any_command(rng, system, state), through_json(codec.dump_state(state))
        profiles = {
            one.profile_id: codec.load(through_json(codec.dump(one.profile)), system.profile_type)
            for one in state.fighters
        }
        reloaded = codec.load_state(system, stored, profiles, str(state.ruleset or ""))
        assert reloaded == state, "the state survives JSON"
        try:
            after, events = commands.execute(system, state, command, SealedRoller("secret"))
        except RefusedError:
            assert state == reloaded, "a refusal changes nothing"
            continue
        assert state == reloaded, "a command leaves the old state as it was"
        assert commands.execute(system, reloaded, command, SealedRoller("secret")) == (after, events)
        assert codec.load_events(system, through_json(codec.dump(events))) == events
        state = after
        assert not state.question or state.turn, "a question belongs to a turn"
        for fighter in state.fighters:
            assert all(one.minimum <= one.value <= one.maximum for one in system.gauges(fighter))
            assert all(count > 0 for count in fighter.items.values())


@pytest.mark.parametrize("key", KEYS)
@settings(max_examples=40)
@given(rng=st.randoms(use_true_random=True))
def test_what_is_offered_or_proposed_may_be_declared(key, rng):
    system = system_named(key)
    state, _ = commands.execute(system, mixed_roster(rng, system), commands.Open(), SealedRoller("secret"))
    for fighter in state.standing():
        assert declaring.check(system, state, fighter, system.propose(state, fighter).actions) is None
        for offer in declaring.offers(system, state, fighter) if system.has_room(state, fighter, ()) else ():
            for aim in offer.aims:
                assert (
                    declaring.check(system, state, fighter, [replace(offer.action, target=aim.target)])
                    == aim.refusal
                )
