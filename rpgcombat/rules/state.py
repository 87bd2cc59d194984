"""The plain data that every system shares. Each system subclasses what it needs to add to."""

import copy
from typing import Any, Generic, Literal, Self, TypeVar

from msgspec import UNSET, Struct

DEAD = "dead"
"""The status that counts as a death, in a system that has one."""
FAILURE = "failure"
"""The kind of question that asks for a ruling because a rule could not be worked out."""
MAX_FIGHTERS = 200
MAX_TURNS = 5
"""For one fighter in one round."""

Tactics = Literal["", "spread", "weakest", "random", "revenge"]
"""How a fighter's proposals choose their target: see `tactics.pick_enemy`."""


class Condition(Struct, frozen=True, kw_only=True):
    """What a fighter brings to a combat and takes home: gauges, lasting effects and counts of items."""

    gauges: dict[str, int]
    effects: tuple[str, ...] = ()
    items: dict[str, int] = {}


class Profile(Struct, frozen=True, kw_only=True):
    """A sheet and its equipment as they were on joining, with every figure looked up."""

    level: int = 1
    max_hp: int
    start: Condition
    sheet_name: str = ""
    """What the sheet was called, if that is known."""
    turns: int = 1
    tactics: Tactics = ""
    favours: tuple[str, ...] = ()
    """The spells that it casts whenever it can."""
    unscaled_hp: int = 0
    """The maximum that its sheet gives, if `System.scaled` has changed it."""


class Fighter(Struct, kw_only=True):
    """What moves during a combat. `id` is the place in the roster, from 1.

    Shared code reads `hp` as the fighter's health. It reaches every gauge through the `System`.
    """

    id: int
    name: str
    side: str
    profile: Profile
    profile_id: int = 0
    """Where the caller keeps `profile`: a stored state holds only this."""
    hp: int
    items: dict[str, int] = {}
    veiled: bool = False
    removed: bool = False
    fled: bool = False
    """C10: it is `removed` by its own choice. No rule reaches it, but pages still show it with its side."""
    last_target: int = 0
    former_names: tuple[str, ...] = ()
    extra_turns: int = 0
    """How many it has begun in this round, besides its usual turn."""

    @property
    def status(self) -> str:
        """`standing`, or the system's word for being out of the fight."""
        raise NotImplementedError

    @property
    def stands(self) -> bool:
        return not self.removed and self.status == "standing"

    @property
    def has_fallen(self) -> bool:
        return not self.removed and self.status != "standing"

    @property
    def dying(self) -> bool:
        """Whether it will die unless someone tends it."""
        return False

    @property
    def names(self) -> tuple[str, ...]:
        """All that it has had in this combat."""
        return (*self.former_names, self.name)

    def spend_item(self, key: str) -> None:
        self.items[key] -= 1
        if not self.items[key]:
            del self.items[key]


class Gauge(Struct, frozen=True):
    key: str
    value: int
    maximum: int
    minimum: int = 0

    def within(self, value: int) -> int:
        return min(max(value, self.minimum), self.maximum)

    def share_of(self, maximum: int) -> int:
        """The same share of another maximum. Rounded up, so that it fells nobody and begins no phase."""
        if self.value <= 0 or self.maximum <= 0:
            return self.value
        return -(-self.value * maximum // self.maximum)


class Action(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`target` is a fighter's id, or 0 for oneself. Every system knows `wait`, and `free` with a `text`."""

    do: str
    target: int = 0
    spell: str = ""
    item: str = ""
    text: str = ""


class Plan(Struct, frozen=True):
    """A round's declarations by fighter, in the order they were made, and each fighter's stance."""

    actions: dict[int, tuple[Any, ...]] = {}
    stances: dict[int, str] = {}
    extras: dict[int, dict[int, tuple[Any, ...]]] = {}
    """For a fighter with several turns, the actions of each extra one, from 1."""
    proposed: tuple[tuple[int, int], ...] = ()
    """The turns that nobody chose, each as a fighter and its extra turn, or 0 for its usual one."""

    def for_turn(self, fighter_id: int, extra: int) -> tuple[Any, ...]:
        return self.extras.get(fighter_id, {}).get(extra, ()) if extra else self.actions.get(fighter_id, ())


class Slot(Struct, frozen=True, omit_defaults=True):
    """A place in a round's order: which of the fighter's places it is, and the score that earned it."""

    fighter: int
    nth: int = 0
    score: str = ""
    extra: int = 0
    """Which of the fighter's extra turns it is, from 1. To a system, each is a whole turn of its own."""


class Turn(Struct, kw_only=True):
    """A turn under way. It outlives a command only when a question interrupts it."""

    fighter: int


class Question(Struct, frozen=True, kw_only=True):
    """What the round waits for, and whom it concerns. `ruling` asks the GM to settle the action `text`."""

    kind: str
    fighter: int
    text: str = ""


class Answer(Struct, frozen=True, kw_only=True):
    choice: str = ""
    text: str = ""
    styled: bool = False
    number: int = 0
    outcome: Any = None
    """A `rulings.Outcome`: what a ruling does besides its `text`."""


class Choice(Struct, frozen=True):
    """A possible answer, the fighter who may give it, and its chance in percent if it is rolled."""

    key: str
    fighter: int
    chance: int | None = None
    protects: bool = False
    """Whether its success lessens the blow that the question is about."""


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A combat's house rules. Every option that a system adds has a default."""


class Terms(Struct, frozen=True, omit_defaults=True):
    """Those of a duel or a training. A fight that has terms stops the moment that it is decided."""

    sides: tuple[str, ...] = ()
    """As the toss ranked them, if there was one."""
    ends_at: int = 0
    """A side loses once it is down to this percentage of its health. With 0, it must fall."""
    forfeited: str = ""
    """The side that gave up."""
    gave_up: tuple[int, ...] = ()
    """Those who left their team to go on. They count as fallen, or leaving could raise its share."""


class Grudges(Struct):
    """What a vengeful fighter remembers."""

    hp: int
    """As the present turn began."""
    lost_to: dict[int, int] = {}


F = TypeVar("F", bound=Fighter)
F_co = TypeVar("F_co", bound=Fighter, covariant=True)
A = TypeVar("A", bound=Action)


class State(Struct, Generic[F_co], kw_only=True):
    """Shared code takes the state of any system as a `State[Fighter]`."""

    fighters: list[F_co] = []
    round: int = 1
    opened: bool = False
    """Whether this round's opening (initiative, for instance) has been played."""
    queue: list[Slot] = []
    """The places still to be played, as far as their order is settled."""
    acted: list[int] = []
    amended: list[int] = []
    """Those of whom this round's log has said that their declaration changed after its dice were seen."""
    turn: Turn | None = None
    question: Question | None = None
    whole_round: bool = False
    """Whether to play on to the end of the round once the question is answered."""
    rolls: dict[str, int] = {}
    """How many sealed rolls of each kind this round has seen."""
    fired: tuple[int, ...] = ()
    """The ids of the phases that have begun."""
    recast: tuple[int, ...] = ()
    """Those that a phase has brought in or transformed in this round, for whom its plan was not made."""
    grudges: dict[int, Grudges] = {}
    seed: int = 0
    """For the tactics that pick at random. It rolls no die, so that a proposal can be shown beforehand."""
    ended: bool = False
    options: Options = Options()
    terms: Terms | None = None
    ruleset: Any = UNSET
    """For a system that plays a forum's own rules. Like a profile, it is stored once, outside the state."""

    def fighter(self, fighter_id: int) -> F_co:
        return self.fighters[fighter_id - 1]

    def find(self, fighter_id: int) -> F_co | None:
        """The fighter with this id, if it is in the combat."""
        if 0 < fighter_id <= len(self.fighters) and not self.fighter(fighter_id).removed:
            return self.fighter(fighter_id)
        return None

    def present(self) -> list[F_co]:
        return [fighter for fighter in self.fighters if not fighter.removed]

    def present_or_fled(self) -> list[F_co]:
        return [fighter for fighter in self.fighters if fighter.fled or not fighter.removed]

    def standing(self) -> list[F_co]:
        return [fighter for fighter in self.fighters if fighter.stands]

    def enemies(self, of: Fighter) -> list[F_co]:
        """C2: those who stand on another side."""
        return [other for other in self.fighters if other.side != of.side and other.stands]

    def allies(self, of: Fighter) -> list[F_co]:
        """C2: the others who stand on the same side."""
        return [
            other for other in self.fighters if other.side == of.side and other is not of and other.stands
        ]

    def standing_sides(self) -> set[str]:
        """Without those that have lost by the fight's `terms`."""
        sides = {fighter.side for fighter in self.fighters if fighter.stands}
        return sides - {self.terms.forfeited, *self.worn_down()} if self.terms else sides

    def worn_down(self) -> list[str]:
        """The sides that stand, but whose health, added up, is down to the share that the `terms` set."""
        if not self.terms or not self.terms.ends_at:
            return []
        margins = dict.fromkeys((fighter.side for fighter in self.standing()), 0)
        for fighter in self.fighters:
            if fighter.side in margins and (
                not fighter.removed or fighter.fled or fighter.id in self.terms.gave_up
            ):
                health = 0 if fighter.removed else max(fighter.hp, 0)
                margins[fighter.side] += 100 * health - self.terms.ends_at * fighter.profile.max_hp
        return [side for side, margin in margins.items() if margin <= 0]

    def is_played(self, fighter: Fighter, nth: int) -> bool:
        """Whether it is too late for that action of the fighter's declaration, from 0: it has begun."""
        if fighter.id not in self.acted:
            return False
        return nth not in self.places_of(fighter)

    def places_of(self, fighter: Fighter) -> list[int]:
        """The `nth` of each place in the queue that belongs to the fighter's usual turn."""
        return [slot.nth for slot in self.queue if slot.fighter == fighter.id and not slot.extra]

    def place_left(self, fighter: Fighter) -> int | None:
        """For a fighter that has acted and will again in this round, which of its actions comes next."""
        return next(iter(self.places_of(fighter)), None) if fighter.id in self.acted else None

    def drop_places(self, fighter_id: int) -> None:
        self.queue = [slot for slot in self.queue if slot.fighter != fighter_id]

    @property
    def places_played(self) -> int:
        """In this round, counting the one under way."""
        return len(self.acted) + sum(fighter.extra_turns for fighter in self.fighters)

    def copy(self) -> Self:
        """A copy that shares only what is frozen."""
        twin: Self = _detach(self)
        return twin


S = TypeVar("S", bound=State[Any])
"""A system's own state. A bound cannot say that its fighters are the `F` beside it."""


def _detach(value: Any) -> Any:
    if isinstance(value, list):
        return [_detach(item) for item in value]
    if isinstance(value, dict):
        return {key: _detach(item) for key, item in value.items()}
    if isinstance(value, Struct) and not value.__struct_config__.frozen:
        value = copy.copy(value)
        for name in value.__struct_fields__:
            setattr(value, name, _detach(getattr(value, name)))
    return value
