"""The interface that each rule system offers. Nothing outside a system's own modules needs more."""

from abc import ABC, abstractmethod
from collections.abc import Container, Sequence
from fractions import Fraction
from typing import Any, ClassVar, Generic, cast

from msgspec import Struct
from msgspec.structs import replace

from .dice import Dice
from .events import Event, Ruled, Stopped
from .fight import Fight
from .flight import FLEE
from .refusals import Refusal
from .scenario import Scenario
from .script import EffectChange
from .state import A, Action, Answer, Choice, Condition, F, Fighter, Gauge, Plan, Profile, S, Slot, State


class Proposal(Struct, Generic[A], frozen=True):
    """What a fighter would sensibly do, and a code for why."""

    actions: tuple[A, ...]
    reason: str


class System(ABC, Generic[S, F, A]):
    key: ClassVar[str]
    name: ClassVar[str]
    state_type: type[S]
    fighter_type: type[F]
    action_type: type[A]
    profile_type: ClassVar[type[Profile]]
    event_types: ClassVar[tuple[type[Event], ...]]
    scenario_type: ClassVar[type[Scenario]]

    announces_order: ClassVar[bool] = False
    """If it is the same in every combat: see `announces_order_in`."""
    stances: ClassVar[tuple[str, ...]] = ()
    """The stances that a fighter can be given, if they are the same in every combat: see `stances_in`."""
    plays_rulesets: ClassVar[bool] = False
    """Whether its rules are a forum's own. Each of its sheets and combats is then under one ruleset."""
    xp_by_level: ClassVar[bool] = False
    """Whether the GM may change the XP for a level only, never for one character."""

    @property
    def as_shared(self) -> "AnySystem":
        """Itself, for a command."""
        return cast("AnySystem", self)

    def announces_order_in(self, state: S) -> bool:
        """Whether a round must be opened, and its order shown, before anyone declares."""
        return self.announces_order

    # Fighters

    @abstractmethod
    def improvise(self, state: S, level: int, hp: int, dice: Dice) -> Profile:
        """The profile of a fighter made on the spot."""

    @abstractmethod
    def enlist(self, fighter_id: int, name: str, side: str, profile: Any) -> F:
        """A fighter in the condition that its profile starts with."""

    def arrive(self, fight: Fight[S], fighter: F) -> None:
        """Play what follows from its joining."""

    @abstractmethod
    def condition(self, fighter: F) -> Condition:
        """What the fighter would take home if the combat ended now."""

    def carried_on(self, fighter: F) -> Profile:
        """The profile with which the fighter, as this combat leaves it, joins the next."""
        return replace(fighter.profile, start=self.condition(fighter))

    def restored(self, profile: Profile) -> Profile:
        """The same profile, but starting with full gauges and no effect."""
        full = {gauge.key: gauge.maximum for gauge in self.gauges(self.enlist(0, "", "", profile))}
        gauges = {key: full[key] for key in profile.start.gauges}
        return replace(profile, start=replace(profile.start, gauges=gauges, effects=()))

    def scaled(self, profile: Profile, percent: int) -> Profile:
        """With that percentage of its sheet's health, however it was scaled before."""
        if percent == 100 and not profile.unscaled_hp:
            return profile
        health, own = self.gauges(self.enlist(0, "", "", profile))[0], profile.unscaled_hp or profile.max_hp
        if own <= 0:
            return profile
        maximum = max((own * percent + 50) // 100, health.minimum + 1, 1)
        start = replace(profile.start, gauges=profile.start.gauges | {health.key: health.share_of(maximum)})
        return replace(profile, max_hp=maximum, start=start, unscaled_hp=0 if maximum == own else own)

    @abstractmethod
    def gauges(self, fighter: F) -> list[Gauge]:
        """Health first: the gauge that `fighter.hp` follows. The others' keys may differ between combats."""

    @abstractmethod
    def store_gauge(self, fighter: F, key: str, value: int) -> None:
        """Write one of `gauges` wherever the fighter keeps it. No rule is played."""

    def refit(self, fighter: F, profile: Any) -> None:
        """Give the fighter a new profile, keeping its gauges within the new bounds."""
        fighter.profile = profile
        for gauge in self.gauges(fighter):
            self.store_gauge(fighter, gauge.key, min(gauge.value, gauge.maximum))

    def transform(self, fighter: F, profile: Any) -> None:
        """As `refit`, to the profile of another monster."""
        self.refit(fighter, profile)

    def set_gauge(self, fight: Fight[S], fighter: F, key: str, value: int) -> None:
        """C7, with what follows from it, such as a fall. `value` is within the gauge's bounds."""
        self.store_gauge(fighter, key, value)

    @abstractmethod
    def set_effect(self, fight: Fight[S], fighter: F, change: EffectChange) -> None:
        """For its usual duration, as the GM would by hand. Raises `RefusedError` if that is not possible."""

    # Rulings

    def protections(self, state: S) -> tuple[str, ...]:
        """C9: the kinds of armour that the GM may count against the damage of a ruling, the usual first."""
        return ()

    def protection(self, fight: Fight[S], target: F, kind: str) -> Stopped:
        return Stopped(kind, 0)

    def hurt(self, fight: Fight[S], target: F, amount: int) -> None:
        """C9: take health from a fighter that has some to lose, with what follows from any wound."""
        health = self.gauges(target)[0]
        self.set_gauge(fight, target, health.key, health.within(health.value - amount))

    # Declaring

    def stances_in(self, state: S) -> tuple[str, ...]:
        """The stances that a fighter of this combat can be given: how it defends itself unasked."""
        return self.stances

    def default_stance(self, fighter: F) -> str:
        """The stance of a fighter that was given none."""
        return ""

    @abstractmethod
    def menu(self, state: S, fighter: F, before: Sequence[A] = ()) -> list[A]:
        """Every action worth showing after those queued `before`, allowed or not, without a target."""

    @abstractmethod
    def aims_at(self, state: S, fighter: F, action: A) -> str:
        """Whom the action is usually meant for: `enemy`, `friend`, or nothing if it takes no target."""

    @abstractmethod
    def has_room(self, state: S, fighter: F, before: Sequence[A]) -> bool:
        """Whether one more action can be queued after these."""

    @abstractmethod
    def check(self, state: S, fighter: F, action: A, before: Sequence[A] = ()) -> Refusal | None:
        """C4: why the action cannot be declared after those queued `before`. Its target is in the combat."""

    def needs_ruling(self, action: A) -> bool:
        """Whether playing it stops the round for a GM."""
        return action.do == "free"

    def is_flight(self, state: S, action: A) -> bool:
        return action.do == FLEE

    def without_favour(self, action: A) -> A:
        """Without what only a GM may add to it, for that one time."""
        return action

    @abstractmethod
    def chance(self, state: S, fighter: F, action: A, before: Sequence[A] = ()) -> Fraction | None:
        """The exact chance that the action hits, if it rolls to hit and others do nothing meanwhile."""

    @abstractmethod
    def propose(self, state: S, fighter: F) -> Proposal[A]:
        """A sensible declaration, chosen without dice."""

    # Playing

    def open_round(self, fight: Fight[S]) -> None:
        """Play what comes before any turn. A system that announces an order fills `state.queue`."""

    def order(self, state: S, plan: Plan) -> list[Slot]:
        """The places still to be played in this round."""
        return list(state.queue)

    def renew(self, fighter: F) -> None:
        """Before an extra turn: give back what a round gives a fighter to spend."""

    def played_in(self, slot: Slot, declared: tuple[A, ...]) -> tuple[A, ...]:
        """The part of a fighter's declaration that this place plays."""
        return declared

    @abstractmethod
    def play_turn(self, fight: Fight[S], slot: Slot, plan: Plan) -> None:
        """Play one place, even a fallen fighter's. To stop midway, set `state.turn` and `.question`."""

    def pass_over(self, state: S, slot: Slot) -> None:
        """For the odds of a later action: what this place changes, whatever is played in it."""

    @abstractmethod
    def resume_turn(self, fight: Fight[S], plan: Plan) -> None:
        """Carry on with `state.turn`, whose question was answered, or dropped because its fighter left."""

    def choices(self, state: S) -> list[Choice]:
        """The answers open to players for `state.question`; none if it is for the GM to write one."""
        return []

    def answer(self, fight: Fight[S], question: Any, answer: Answer) -> None:
        """Apply an answer to `question`, which has left the state. It may ask another."""
        fight.tell(Ruled(question.fighter, answer.text, answer.styled))

    def close_round(self, fight: Fight[S]) -> None:
        """Play what comes after the last turn."""

    def finish(self, fight: Fight[S], beaten: Container[int]) -> None:
        """Play what happens when the combat ends. `beaten` holds the players' fallen foes, who stay down."""

    def experience(self, state: S, fighter: F, base: int) -> int:
        """What the fighter earns from a combat worth `base` XP."""
        return base


AnySystem = System[State[Fighter], Fighter, Action]
"""Whichever system, as shared code sees it. Give it only states, fighters and actions of its own."""
