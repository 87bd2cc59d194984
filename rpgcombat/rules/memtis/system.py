"""Memtis behind the common interface."""

from collections.abc import Container, Sequence
from fractions import Fraction

from msgspec.structs import replace

from .. import codec
from ..dice import Dice
from ..events import Stopped
from ..refusals import Refusal
from ..script import EffectChange
from ..state import Answer, Choice, Condition, Gauge, Plan, Slot
from ..system import Proposal, System
from . import checks, defences, effects, events, health, initiative, menus, scores, tactics, turns
from .commands import SetState
from .experience import experience
from .profile import STANCES, Effect, Profile, Score, Weapon
from .scenario import Scenario
from .state import DEATH, Action, Fight, Fighter, Question, State

IMPROVISED: dict[Score, int] = {"physical_precision": 50, "dodge": 25, "parry": 25}
"""A fighter made on the spot has no characteristics, so that its blows do just the dice typed."""


class Memtis(System[State, Fighter, Action]):
    key = "memtis"
    name = "Memtis"
    state_type = State
    fighter_type = Fighter
    action_type = Action
    profile_type = Profile
    event_types = events.EVENTS
    scenario_type = Scenario
    announces_order = True
    xp_by_level = True
    stances = STANCES

    def improvise(self, state: State, level: int, hp: int, dice: Dice) -> Profile:
        return Profile(
            level=level,
            max_hp=hp,
            start=Condition(gauges={"hp": hp}),
            overrides=dict(IMPROVISED),
            weapon="natural",
            weapons={"natural": Weapon(dice=dice)},
        )

    def enlist(self, fighter_id: int, name: str, side: str, profile: Profile) -> Fighter:
        hp = profile.start.gauges["hp"]
        fighter = Fighter(
            id=fighter_id,
            name=name,
            side=side,
            profile=profile,
            hp=hp,
            actions=profile.actions if hp > 0 else 0,
            weapon=profile.weapon,
            items=dict(profile.start.items),
        )
        for key in () if fighter.dead else profile.start.effects:
            effects.put_on(fighter, key, profile.states[key], profile.states[key].rounds)
        return fighter

    def condition(self, fighter: Fighter) -> Condition:
        return Condition(
            gauges={"hp": health.hp_afterwards(fighter)},
            effects=tuple(borne.key for borne in effects.lasting(fighter)),
            items=dict(fighter.items),
        )

    def carried_on(self, fighter: Fighter) -> Profile:
        """With the definitions of the states put on it and of the items given to it. The beaten stay down."""
        return replace(
            fighter.profile,
            start=replace(self.condition(fighter), gauges={"hp": fighter.hp}),
            states=fighter.profile.states | {borne.key: borne.effect for borne in effects.lasting(fighter)},
            items=fighter.gifts | fighter.profile.items,
        )

    def gauges(self, fighter: Fighter) -> list[Gauge]:
        return [
            Gauge("hp", fighter.hp, fighter.profile.max_hp, min(DEATH, fighter.hp)),
            Gauge("actions", fighter.actions, fighter.profile.actions if fighter.hp > 0 else 0),
        ]

    def store_gauge(self, fighter: Fighter, key: str, value: int) -> None:
        if key == "hp":
            fighter.hp = value
        else:
            fighter.actions = value

    def refit(self, fighter: Fighter, profile: Profile) -> None:
        """Spent actions stay spent, and a weapon switched to stays in hand unless the sheet's has changed."""
        old = fighter.profile
        fighter.gifts = {key: fighter.item(key) for key in fighter.items if key not in profile.items}
        if profile.weapon != old.weapon or fighter.weapon not in profile.weapons:
            fighter.weapon = profile.weapon
        fighter.actions = max(fighter.actions + profile.actions - old.actions, 0)
        super().refit(fighter, profile)

    def set_gauge(self, fight: Fight, fighter: Fighter, key: str, value: int) -> None:
        if key == "hp" and value < fighter.hp:
            health.lose(fight, fighter, fighter.hp - value)
            return
        if key == "hp" and fighter.hp <= 0 < value:
            fighter.actions = fighter.profile.actions
        super().set_gauge(fight, fighter, key, value)

    def set_effect(self, fight: Fight, fighter: Fighter, change: EffectChange) -> None:
        effect = codec.load(change.definition, Effect) if change.definition else None
        SetState(fighter.id, change.key, change.on, effect).run(self.as_shared, fight)

    def protections(self, state: State) -> tuple[str, ...]:
        return ("armour", "resistance")

    def protection(self, fight: Fight, target: Fighter, kind: str) -> Stopped:
        return Stopped(kind, scores.total(scores.of(target, "armour" if kind == "armour" else "resistance")))

    def default_stance(self, fighter: Fighter) -> str:
        return fighter.profile.stance

    def menu(self, state: State, fighter: Fighter, before: Sequence[Action] = ()) -> list[Action]:
        return menus.menu(state, fighter, before)

    def aims_at(self, state: State, fighter: Fighter, action: Action) -> str:
        return menus.aims_at(fighter, action)

    def has_room(self, state: State, fighter: Fighter, before: Sequence[Action]) -> bool:
        return menus.has_room(state, fighter, before)

    def kept(self, state: State, fighter: Fighter, queued: Sequence[Action]) -> int:
        """M5: the action points that this queue leaves for defence."""
        return checks.after(state, fighter, queued).actions

    def check(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Refusal | None:
        return checks.why_not(state, checks.after(state, fighter, before), action)

    def chance(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Fraction | None:
        """Before any defence. First aid has a chance too."""
        if action.do == "aid":
            return Fraction(scores.percent(fighter.profile.survival), 100)
        if not checks.is_hostile(fighter, action, state.fighter(action.target or fighter.id)):
            return None
        ahead = effects.after_casting(checks.after(state, fighter, before), before)
        means = ahead.profile.spells[action.spell] if action.do == "cast" else ahead.in_hand
        return scores.chance_to_hit(ahead, means)

    def propose(self, state: State, fighter: Fighter) -> Proposal[Action]:
        return tactics.propose(state, fighter)

    def open_round(self, fight: Fight) -> None:
        """M3, M4 and the refill of M5."""
        initiative.roll(fight)
        for fighter in fight.state.fighters:
            fighter.actions = fighter.profile.actions if fighter.hp > 0 else 0
            if (fighter.states or fighter.hp < 0) and not fighter.removed:
                fight.actor = fighter.id
                effects.play_phase(fight, fighter)

    def order(self, state: State, plan: Plan) -> list[Slot]:
        return initiative.still_to_play(state)

    def renew(self, fighter: Fighter) -> None:
        fighter.actions = fighter.profile.actions if fighter.hp > 0 else 0

    def play_turn(self, fight: Fight, slot: Slot, plan: Plan) -> None:
        turns.begin(fight, fight.state.fighter(slot.fighter), plan)

    def resume_turn(self, fight: Fight, plan: Plan) -> None:
        turns.resume(fight, plan)

    def choices(self, state: State) -> list[Choice]:
        blow = state.question.blow if state.question else None
        return defences.choices(state, blow) if blow else []

    def answer(self, fight: Fight, question: Question, answer: Answer) -> None:
        if question.blow:
            turns.answer(fight, question.blow, answer.choice)
        else:
            super().answer(fight, question, answer)

    def finish(self, fight: Fight, beaten: Container[int]) -> None:
        for fighter in fight.state.fighters:
            fighter.states = effects.lasting(fighter)
            if fighter.status == "unconscious" and fighter.id not in beaten:
                fighter.hp = health.hp_afterwards(fighter)
                if not fighter.removed:
                    fight.tell(events.Woke(fighter.id))

    def experience(self, state: State, fighter: Fighter, base: int) -> int:
        """M16. An enemy that was removed counts only if it had fallen: clearing bodies away changes no XP."""
        fought = (one for one in state.fighters if not one.removed or one.fled or one.hp <= 0)
        enemies = [one.profile.level for one in fought if one.side != fighter.side]
        return experience(base, fighter.profile.level, enemies)


SYSTEM = Memtis()
