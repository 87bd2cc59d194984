"""Kiùkuni behind the common interface."""

from collections.abc import Container, Sequence
from fractions import Fraction
from typing import cast, get_args

from msgspec.structs import replace

from .. import flight
from ..dice import Dice
from ..events import Stopped
from ..refusals import Refusal
from ..script import EffectChange
from ..state import Answer, Condition, Gauge, Plan, Question, Slot
from ..system import Proposal, System
from . import actions, events, gauges, guards, openings, order, tactics, turns
from .commands import SetEffect
from .potential import action_potential
from .profile import DEAD, STARTING_ENERGY, DamageType, Profile, natural_weapon
from .scenario import Scenario
from .state import EFFECT, PENALTY, Action, Fight, Fighter, State


class Kiukuni(System[State, Fighter, Action]):
    key = "kiukuni"
    name = "Kiùkuni"
    state_type = State
    fighter_type = Fighter
    action_type = Action
    profile_type = Profile
    event_types = events.EVENTS
    scenario_type = Scenario
    announces_order = True

    def improvise(self, state: State, level: int, hp: int, dice: Dice) -> Profile:
        start = Condition(gauges={"hp": hp, "energy": STARTING_ENERGY})
        weapon = natural_weapon(dice)
        return Profile(level=level, max_hp=hp, max_energy=STARTING_ENERGY, start=start, weapon=weapon)

    def enlist(self, fighter_id: int, name: str, side: str, profile: Profile) -> Fighter:
        start = profile.start
        dead = DEAD in start.effects
        return Fighter(
            id=fighter_id,
            name=name,
            side=side,
            profile=profile,
            hp=0 if dead else start.gauges["hp"],
            energy=start.gauges["energy"],
            items=dict(start.items),
            potential=action_potential(profile).hundredths,
            dead=dead,
        )

    def condition(self, fighter: Fighter) -> Condition:
        return Condition(
            gauges={"hp": fighter.hp, "energy": fighter.energy},
            effects=(DEAD,) if fighter.dead else (),
            items=dict(fighter.items),
        )

    def gauges(self, fighter: Fighter) -> list[Gauge]:
        return [
            Gauge("hp", fighter.hp, fighter.profile.max_hp),
            Gauge("energy", fighter.energy, fighter.profile.max_energy),
        ]

    def store_gauge(self, fighter: Fighter, key: str, value: int) -> None:
        if key == "hp":
            fighter.hp = value
        else:
            fighter.energy = value

    def refit(self, fighter: Fighter, profile: Profile) -> None:
        """The new PA counts from the next announcement."""
        super().refit(fighter, profile)
        fighter.potential = action_potential(profile).hundredths

    def set_gauge(self, fight: Fight, fighter: Fighter, key: str, value: int) -> None:
        if key == "hp":
            gauges.set_hp(fight, fighter, value)
        else:
            super().set_gauge(fight, fighter, key, value)

    def set_effect(self, fight: Fight, fighter: Fighter, change: EffectChange) -> None:
        SetEffect(fighter.id, change.key, change.on).run(self.as_shared, fight)

    def protections(self, state: State) -> tuple[str, ...]:
        return get_args(DamageType)

    def protection(self, fight: Fight, target: Fighter, kind: str) -> Stopped:
        return Stopped(kind, target.profile.armour.against(cast(DamageType, kind)))

    def menu(self, state: State, fighter: Fighter, before: Sequence[Action] = ()) -> list[Action]:
        items = [Action(do="use", item=key) for key in fighter.profile.items]
        others = [actions.REST, actions.GUARD, actions.RESTRAIN, actions.WAIT, actions.FREE, actions.FLEE]
        return actions.ways_to_attack(fighter) + actions.ways_to_support(fighter) + items + others

    def aims_at(self, state: State, fighter: Fighter, action: Action) -> str:
        return actions.MEANT_FOR.get(action.do, "")

    def has_room(self, state: State, fighter: Fighter, before: Sequence[Action]) -> bool:
        """One action for each slot: none for whoever is ambushed, surprised or fallen as the round opens."""
        ahead = [action for nth, action in enumerate(before) if not state.is_played(fighter, nth)]
        return len(before) < order.count_slots(state, fighter) and not flight.is_among(ahead)

    def check(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Refusal | None:
        return actions.check(state, fighter, action, before)

    def needs_ruling(self, action: Action) -> bool:
        return bool(action.part) or super().needs_ruling(action)

    def without_favour(self, action: Action) -> Action:
        return replace(action, modifier=0)

    def chance(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Fraction | None:
        return actions.chance(state, fighter, action, len(before))

    def propose(self, state: State, fighter: Fighter) -> Proposal[Action]:
        return tactics.propose(state, fighter)

    def open_round(self, fight: Fight) -> None:
        openings.open_round(fight)

    def order(self, state: State, plan: Plan) -> list[Slot]:
        return order.remaining(state)

    def played_in(self, slot: Slot, declared: tuple[Action, ...]) -> tuple[Action, ...]:
        return declared[slot.nth : slot.nth + 1]

    def play_turn(self, fight: Fight, slot: Slot, plan: Plan) -> None:
        turns.begin(fight, slot, plan.actions.get(slot.fighter, ()))

    def pass_over(self, state: State, slot: Slot) -> None:
        if guards.ends_guard(slot):
            state.fighter(slot.fighter).ward = 0

    def resume_turn(self, fight: Fight, plan: Plan) -> None:
        turns.resume(fight)

    def answer(self, fight: Fight, question: Question, answer: Answer) -> None:
        if question.kind in (PENALTY, EFFECT):
            turns.settle_aim(fight, question, answer)
        else:
            super().answer(fight, question, answer)

    def close_round(self, fight: Fight) -> None:
        order.close(fight.state)

    def finish(self, fight: Fight, beaten: Container[int]) -> None:
        for fighter in fight.state.fighters:
            fighter.winded, fighter.restrained, fighter.ward = False, False, 0


SYSTEM = Kiukuni()
