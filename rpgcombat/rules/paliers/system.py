"""Paliers behind the common interface."""

from collections.abc import Container, Sequence
from fractions import Fraction

from msgspec.structs import replace

from .. import flight
from ..dice import Dice, Roll
from ..events import Stopped
from ..refusals import Refusal, RefusedError
from ..script import EffectChange
from ..state import Action, Condition, Gauge, Plan, Slot
from ..system import Proposal, System
from . import actions, damage, effects, events, manoeuvres, strikes, tactics, turns
from .commands import SetEffect
from .effects import EFFECTS
from .loadout import Loadout, natural_weapon
from .profile import Profile
from .scenario import Scenario
from .state import Fight, Fighter, State


class Paliers(System[State, Fighter, Action]):
    key = "paliers"
    name = "Paliers"
    state_type = State
    fighter_type = Fighter
    action_type = Action
    profile_type = Profile
    event_types = events.EVENTS
    scenario_type = Scenario

    def improvise(self, state: State, level: int, hp: int, dice: Dice) -> Profile:
        start = Condition(gauges={"hp": hp, "mp": 0})
        loadout = Loadout(weapon=natural_weapon(dice))
        return loadout.profile(level=level, max_hp=hp, max_mp=0, start=start, known={}, items={})

    def enlist(self, fighter_id: int, name: str, side: str, profile: Profile) -> Fighter:
        start = profile.start
        keys = [part for key in start.effects for part in EFFECTS[key].parts or (key,)]
        fighter = Fighter(
            id=fighter_id,
            name=name,
            side=side,
            profile=profile,
            hp=0 if "ko" in keys else start.gauges["hp"],
            mp=start.gauges["mp"],
            items=dict(start.items),
            effects={key: effects.full_duration(EFFECTS[key], profile.level) for key in keys if key != "ko"},
        )
        if not fighter.hp:
            effects.keep_lasting(fighter)
        return fighter

    def condition(self, fighter: Fighter) -> Condition:
        """P24."""
        lasting = tuple(effects.taken_home(fighter))
        return Condition(
            gauges={"hp": fighter.hp, "mp": fighter.mp}, effects=lasting, items=dict(fighter.items)
        )

    def gauges(self, fighter: Fighter) -> list[Gauge]:
        return [
            Gauge("hp", fighter.hp, fighter.profile.max_hp),
            Gauge("mp", fighter.mp, fighter.profile.max_mp),
        ]

    def store_gauge(self, fighter: Fighter, key: str, value: int) -> None:
        if key == "hp":
            fighter.hp = value
        else:
            fighter.mp = value

    def transform(self, fighter: Fighter, profile: Profile) -> None:
        """It has other gear, and its veil covers the new form's resistances (P25)."""
        fighter.trophy_spent, fighter.spare, fighter.revealed = False, "", ()
        super().transform(fighter, profile)

    def set_gauge(self, fight: Fight, fighter: Fighter, key: str, value: int) -> None:
        if key == "hp" and value == 0 and fighter.hp:
            effects.knock_out(fight, fighter)
        else:
            super().set_gauge(fight, fighter, key, value)

    def set_effect(self, fight: Fight, fighter: Fighter, change: EffectChange) -> None:
        if not change.on and not any(
            key in fighter.effects for key in EFFECTS[change.key].parts or (change.key,)
        ):
            raise RefusedError("no_change")
        SetEffect(fighter.id, change.key, change.on).run(self.as_shared, fight)

    def protections(self, state: State) -> tuple[str, ...]:
        return ("armour",)

    def protection(self, fight: Fight, target: Fighter, kind: str) -> Stopped:
        roll = damage.roll_armour(fight, target)
        return Stopped(kind, max(roll.total, 0), (roll,) if roll.faces else ()) if roll else Stopped(kind, 0)

    def hurt(self, fight: Fight, target: Fighter, amount: int) -> None:
        damage.suffer(fight, target, events.Damage(amount, Roll(0, (), amount)))

    def menu(self, state: State, fighter: Fighter, before: Sequence[Action] = ()) -> list[Action]:
        spells = [Action(do="cast", spell=key) for key in fighter.profile.spells]
        items = [Action(do="use", item=key) for key in fighter.profile.items]
        return [
            actions.ATTACK,
            *spells,
            *items,
            *manoeuvres.menu(state, fighter),
            actions.WAIT,
            actions.FREE,
            actions.FLEE,
        ]

    def aims_at(self, state: State, fighter: Fighter, action: Action) -> str:
        if action.do in ("wait", "free", flight.FLEE, manoeuvres.SWITCH):
            return ""
        return "enemy" if actions.is_hostile(fighter, action) else "friend"

    def has_room(self, state: State, fighter: Fighter, before: Sequence[Action]) -> bool:
        """P3: one action, and a second one in case Haste grants it."""
        if flight.is_among(before):
            return False
        return len(before) < 1 + any(effect.on_six == "act_again" for effect in effects.borne_by(fighter))

    def check(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Refusal | None:
        """A fighter who is down or asleep may declare: an ally can still put that right before its turn."""
        if refusal := actions.why_not(fighter, action):
            return refusal
        if action.do in manoeuvres.KINDS:
            return manoeuvres.why_not(state, fighter, action)
        if actions.is_hostile(fighter, action):
            target = state.fighter(action.target or fighter.id)
            if target is fighter:
                return Refusal("self_target")
            if not target.stands:
                return Refusal("target_down")
        return None

    def after(self, state: State, fighter: Fighter, queued: Sequence[Action]) -> Fighter:
        """With the weapon that these actions leave in its hands."""
        switches = [action.item for action in queued if action.do == manoeuvres.SWITCH]
        return replace(fighter, spare=switches[-1]) if switches else fighter

    def chance(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()
    ) -> Fraction | None:
        spell = fighter.profile.spells.get(action.spell)
        if action.do == "attack" or (spell and spell.weapon):
            target = actions.receiver(state, fighter, action, state.fighter(action.target or fighter.id))
            return strikes.chance_to_hit(self.after(state, fighter, before), target)
        return None

    def propose(self, state: State, fighter: Fighter) -> Proposal[Action]:
        return tactics.propose(state, fighter)

    def order(self, state: State, plan: Plan) -> list[Slot]:
        """P3: after any order already settled, those who declared, then the others in roster order."""
        placed = {*state.acted, *(slot.fighter for slot in state.queue)}
        everyone = dict.fromkeys([*plan.actions, *range(1, len(state.fighters) + 1)])
        return state.queue + [Slot(one) for one in everyone if one not in placed and state.find(one)]

    def play_turn(self, fight: Fight, slot: Slot, plan: Plan) -> None:
        turns.begin(fight, fight.state.fighter(slot.fighter), plan.actions.get(slot.fighter, ()))

    def resume_turn(self, fight: Fight, plan: Plan) -> None:
        turns.resume(fight)

    def finish(self, fight: Fight, beaten: Container[int]) -> None:
        for fighter in fight.state.fighters:
            fighter.effects = dict.fromkeys(effects.taken_home(fighter), 0)
            fighter.ward = 0


SYSTEM = Paliers()
