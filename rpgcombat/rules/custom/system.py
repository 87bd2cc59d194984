"""A forum's own rules behind the common interface."""

from collections.abc import Container, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from ..dice import Dice
from ..events import Stopped
from ..formulas.mistakes import FormulaError
from ..refusals import Refusal
from ..script import EffectChange
from ..state import Answer, Choice, Condition, Gauge, Plan, Slot
from ..system import Proposal, System
from . import armour, blows, events, forecasts, menus, order, sheets, steps, tactics, turns
from .commands import SetEffect
from .definitions import ASK, NEVER, NO_DEFENCE
from .explaining import reckoning_in, rolls_of, workings_of
from .profile import Profile
from .scenario import Scenario
from .state import FLEE, FREE, WAIT, Action, Blow, Fight, Fighter, Question, State


class Custom(System[State, Fighter, Action]):
    key = "custom"
    name = "Custom"
    state_type = State
    fighter_type = Fighter
    action_type = Action
    profile_type = Profile
    event_types = events.EVENTS
    scenario_type = Scenario
    plays_rulesets = True

    def announces_order_in(self, state: State) -> bool:
        return state.ruleset.round.order is not None

    # Fighters

    def improvise(self, state: State, level: int, hp: int, dice: Dice) -> Profile:
        """With the default stats. The dice are its weapon's, if the ruleset has weapons."""
        rules, gear = state.ruleset, {}
        if rules.weapon_field:
            slot, field = rules.weapon_field
            gear[slot] = rules.gear[slot].row("", {field: str(dice)})
        maxima = {rules.health: max(hp, rules.gauges[rules.health].minimum)}
        sheet = sheets.Sheet(level=level, maxima=maxima, gear=gear)
        return sheets.profile_of(rules, sheet, forgiving=True)

    def enlist(self, fighter_id: int, name: str, side: str, profile: Profile) -> Fighter:
        return sheets.fighter_of(profile, fighter_id, name, side)

    def arrive(self, fight: Fight, fighter: Fighter) -> None:
        """X18 for the effects that it brings, then X11."""
        reckoning = reckoning_in(fight, "step", receiver=fighter)
        try:
            for effect in map(fight.state.ruleset.effects.__getitem__, fighter.profile.start.effects):
                steps.add_effect(fighter, effect, steps.duration(reckoning, fighter, effect))
        except FormulaError as error:
            steps.fail(fight, fighter, error, rolls_of(reckoning))
        else:
            if rolls_of(reckoning):
                fight.tell(events.Timed(fighter.id, workings_of(reckoning)))
        steps.check_out(fight, fighter, alone=True)

    def condition(self, fighter: Fighter) -> Condition:
        """X9: a gauge that has a `start` is not carried."""
        return Condition(
            gauges=fighter.gauges | fighter.profile.starts,
            effects=tuple(held.key for held in fighter.effects if held.lasting),
            items=dict(fighter.items),
        )

    def restored(self, profile: Any) -> Profile:
        assert isinstance(profile, Profile)
        return replace(
            profile, start=replace(profile.start, gauges=profile.maxima | profile.starts, effects=())
        )

    def scaled(self, profile: Any, percent: int) -> Profile:
        new = super().scaled(profile, percent)
        assert isinstance(new, Profile)
        if new.max_hp == profile.max_hp:
            return new
        key, starts = new.health, dict(new.starts)
        if key in starts:
            starts[key] = Gauge(key, starts[key], profile.max_hp).share_of(new.max_hp)
        return replace(new, maxima=new.maxima | {key: new.max_hp}, starts=starts)

    def gauges(self, fighter: Fighter) -> list[Gauge]:
        profile = fighter.profile
        return [
            Gauge(key, value, profile.maxima[key], profile.minima.get(key, 0))
            for key, value in fighter.gauges.items()
        ]

    def store_gauge(self, fighter: Fighter, key: str, value: int) -> None:
        fighter.store(key, value)

    def refit(self, fighter: Fighter, profile: Profile) -> None:
        super().refit(fighter, profile)
        fighter.items = {key: count for key, count in fighter.items.items() if key in profile.items}

    def set_gauge(self, fight: Fight, fighter: Fighter, key: str, value: int) -> None:
        fighter.store(key, value)
        steps.check_out(fight, fighter, alone=True)

    def set_effect(self, fight: Fight, fighter: Fighter, change: EffectChange) -> None:
        SetEffect(fighter.id, change.key, change.on).run(self.as_shared, fight)

    # Rulings

    def protections(self, state: State) -> tuple[str, ...]:
        return armour.kinds(state.ruleset)

    def protection(self, fight: Fight, target: Fighter, kind: str) -> Stopped:
        return armour.stopped(fight, target, kind)

    def hurt(self, fight: Fight, target: Fighter, amount: int) -> None:
        for effect in fight.state.ruleset.ending_when_hurt:
            steps.end_effect(fight, target, effect, "hurt")
        super().hurt(fight, target, amount)

    # Declaring

    def stances_in(self, state: State) -> tuple[str, ...]:
        defences = state.ruleset.defences
        return (*defences, NEVER, ASK) if defences else ()

    def default_stance(self, fighter: Fighter) -> str:
        return fighter.profile.stance

    def menu(self, state: State, fighter: Fighter, before: Sequence[Action] = ()) -> list[Action]:
        own = [action for _, action in menus.own_actions(state.ruleset, fighter)]
        return [*own, WAIT, FREE, *([FLEE] if state.ruleset.has_common_flight else [])]

    def is_flight(self, state: State, action: Action) -> bool:
        return action == FLEE and state.ruleset.has_common_flight

    def aims_at(self, state: State, fighter: Fighter, action: Action) -> str:
        move = state.ruleset.actions.get(action.do)
        return {"enemy": "enemy", "ally": "friend", "fallen": "friend"}.get(move.target, "") if move else ""

    def has_room(self, state: State, fighter: Fighter, before: Sequence[Action]) -> bool:
        return order.has_place(state, fighter) and menus.has_room(state, fighter, before)

    def check(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Refusal | None:
        return menus.why_not(state, fighter, action, before)

    def chance(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Fraction | None:
        """Before any defence."""
        aim = menus.aim_of(state, fighter, action, before)
        return menus.chance_to_land(state, aim) if aim else None

    def propose(self, state: State, fighter: Fighter) -> Proposal[Action]:
        return tactics.propose(state, fighter)

    # Playing

    def open_round(self, fight: Fight) -> None:
        order.roll(fight)

    def order(self, state: State, plan: Plan) -> list[Slot]:
        return order.still_to_play(state, plan)

    def play_turn(self, fight: Fight, slot: Slot, plan: Plan) -> None:
        turns.begin(fight, fight.state.fighters[slot.fighter - 1], plan)

    def resume_turn(self, fight: Fight, plan: Plan) -> None:
        turns.resume(fight, plan)

    def choices(self, state: State) -> list[Choice]:
        if not (blow := state.question.blow if state.question else None):
            return []
        usable = (_choice(state, blow, key) for key in blows.listed_for(state, blow))
        return [*filter(None, usable), Choice(NO_DEFENCE, blow.target)]

    def answer(self, fight: Fight, question: Question, answer: Answer) -> None:
        if not question.blow:
            super().answer(fight, question, answer)
            return
        if answer.choice not in fight.state.ruleset.defences:
            fight.tell(events.Undefended(question.fighter))
        blows.meet(fight, question.blow, answer.choice)

    def finish(self, fight: Fight, beaten: Container[int]) -> None:
        for fighter in fight.state.fighters:
            fighter.effects = [held for held in fighter.effects if held.lasting]
            fighter.cooldowns = {}


def _choice(state: State, blow: Blow, key: str) -> Choice | None:
    """Its chance is that of lessening the blow. It is not given if it would tell of a veiled attacker."""
    try:
        if not blows.price_of_defence(state, blow, key):
            return None
    except FormulaError:
        return None
    defence = state.ruleset.defences[key]
    found = forecasts.defence_chances(state, blow, defence, forecasts.QUICK)
    chance = sum(chance for (_, lessens), chance in found.results.items() if lessens)
    rules = (
        *defence.values.values(),
        *(rule for way in defence.outcomes for rule in (way.when, way.through)),
    )
    tells = any(name.owner for rule in rules if rule for name in rule.formula.names)
    is_shown = chance > 0 and not (tells and state.fighter(blow.actor).veiled)
    return Choice(key, blow.target, round(100 * chance) if is_shown else None, protects=chance > 0)


SYSTEM = Custom()
