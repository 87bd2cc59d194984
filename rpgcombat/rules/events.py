"""Facts that every system reports, and the pieces that its own events are made of.

Events are stored for ever: never rename a tag or a field, and give every new field a default.
"""

from msgspec import Struct

from .dice import Roll
from .formulas.free_rolls import Result
from .refusals import Refusal
from .state import Action

Gained = int | None
"""C1: the part of a gain that fitted under the maximum. None for harm, and in older events."""


class Modifier(Struct, frozen=True, gc=False):
    cause: str
    amount: int


class Factor(Struct, frozen=True, gc=False):
    cause: str
    times: int
    over: int = 1


def scaled(amount: int, factors: tuple[Factor, ...]) -> int:
    """C1: multiply by every factor, then round down once."""
    over = 1
    for factor in factors:
        amount *= factor.times
        over *= factor.over
    return amount // over


class Check(Struct, frozen=True, omit_defaults=True, gc=False):
    """A roll against a number. `modifiers` add to the roll; `difficulty` says how `number` was moved."""

    roll: Roll
    number: int
    passed: bool
    modifiers: tuple[Modifier, ...] = ()
    difficulty: tuple[Modifier, ...] = ()

    @property
    def total(self) -> int:
        return self.roll.total + sum(modifier.amount for modifier in self.modifiers)


class Stopped(Struct, frozen=True, omit_defaults=True, gc=False):
    """What one of a system's `protections` takes off the damage of a ruling, and the dice behind that."""

    kind: str
    amount: int
    rolls: tuple[Roll, ...] = ()


class Event(Struct, frozen=True, tag_field="kind", omit_defaults=True, gc=False):
    pass


class RoundOpened(Event, frozen=True, tag="round_opened"):
    round: int


class Waited(Event, frozen=True, tag="waited"):
    actor: int


class Refused(Event, frozen=True, tag="refused"):
    """The other fields are the action's own."""

    actor: int
    refusal: Refusal
    do: str = ""
    target: int = 0
    spell: str = ""
    item: str = ""

    @classmethod
    def of(cls, actor: int, action: Action, refusal: Refusal) -> "Refused":
        return cls(actor, refusal, action.do, action.target, action.spell, action.item)


class Retargeted(Event, frozen=True, tag="retargeted"):
    """C5."""

    actor: int
    fallen: int
    target: int
    fled: bool = False


class Attempted(Event, frozen=True, tag="attempted"):
    actor: int
    text: str


class Ruled(Event, frozen=True, tag="ruled"):
    actor: int
    text: str
    styled: bool = False


class RulingRolled(Event, frozen=True, tag="ruling_rolled"):
    formula: str
    result: Result


class RulingApplied(Event, frozen=True, tag="ruling_applied"):
    """The next `count` events are the outcome of a ruling, and no changes by the GM's hand."""

    count: int


class RulingHurt(Event, frozen=True, tag="ruling_hurt"):
    """`amount` may exceed the health that was left."""

    actor: int
    target: int
    amount: int
    roll: Roll
    stopped: Stopped | None = None


class RulingHealed(Event, frozen=True, tag="ruling_healed"):
    target: int
    amount: int
    roll: Roll
    gained: Gained = None


class GotUp(Event, frozen=True, tag="got_up"):
    fighter: int


class Joined(Event, frozen=True, tag="joined"):
    fighter: int


class Left(Event, frozen=True, tag="left"):
    fighter: int


class Fled(Event, frozen=True, tag="fled"):
    actor: int


class Refreshed(Event, frozen=True, tag="refreshed"):
    fighter: int


class VeilSet(Event, frozen=True, tag="veil_set"):
    fighter: int
    veiled: bool


class SideSet(Event, frozen=True, tag="side_set"):
    fighter: int
    side: str


class Renamed(Event, frozen=True, tag="renamed"):
    fighter: int
    before: str
    after: str


class GaugeSet(Event, frozen=True, tag="gauge_set"):
    fighter: int
    gauge: str
    before: int
    after: int


class EffectSet(Event, frozen=True, tag="effect_set"):
    fighter: int
    effect: str
    on: bool
    duration: int = 0
    """If the GM gave one, in the system's own unit."""


class Reordered(Event, frozen=True, tag="reordered"):
    order: tuple[int, ...]


class Amended(Event, frozen=True, tag="amended"):
    """The GM changed a declaration after its round's dice had been seen."""

    fighter: int


class Absent(Event, frozen=True, tag="absent"):
    """Nothing was declared for a player's fighter. It will `wait`, `repeat` or follow `tactics`."""

    fighter: int
    instead: str


class Unanswered(Event, frozen=True, tag="unanswered"):
    """Nobody chose a defence for the fighter, so it takes its best chance."""

    fighter: int


class Tossed(Event, frozen=True, tag="tossed"):
    """The die picks one of `sides`, counting from 1."""

    sides: tuple[str, ...]
    roll: Roll
    ties_only: bool = False
    """Whether the system has an order of its own, in which the toss only settles ties."""


class Forfeited(Event, frozen=True, tag="forfeited"):
    fighter: int


class WornDown(Event, frozen=True, tag="worn_down"):
    side: str
    percent: int


class Rolled(Event, frozen=True, tag="rolled"):
    roll: Roll
    reason: str


class FormulaRolled(Event, frozen=True, tag="formula_rolled"):
    """A free roll that is more than plain dice. `formula` is as it was typed."""

    formula: str
    result: Result
    reason: str = ""


class Narrated(Event, frozen=True, tag="narrated"):
    text: str
    styled: bool = False
    """Whether `text` is BBCode, here and wherever else a GM tells the story."""


class PhaseBegan(Event, frozen=True, tag="phase_began"):
    text: str = ""
    consequences: int = 0
    """How many of the next events belong to it."""
    styled: bool = False


class Transformed(Event, frozen=True, tag="transformed"):
    """It says what the fighter was. The state, or its next transformation, says what it became."""

    fighter: int
    name: str
    profile_id: int


class Refilled(Event, frozen=True, tag="refilled"):
    fighter: int


class Rewarded(Event, frozen=True, tag="rewarded"):
    fighter: int
    xp: int = 0
    levels: int = 0
    loot: tuple[str, ...] = ()


class Ended(Event, frozen=True, tag="ended"):
    winner: str
    """The only side left standing, or nothing."""


COMMON_EVENTS: tuple[type[Event], ...] = tuple(Event.__subclasses__())
