"""What happens under a forum's own rules. Keys are those of the combat's ruleset, which never changes."""

from typing import Literal

from msgspec import Struct

from ..dice import Roll
from ..events import Event
from ..formulas.mistakes import Mistake
from ..formulas.working import Working

Workings = tuple[Working, ...]
"""Together they show each roll once, in the order in which it was made."""
Ending = Literal["removed", "hurt", "time"]


class Rank(Struct, frozen=True, omit_defaults=True):
    fighter: int
    workings: Workings = ()


class Ordered(Event, frozen=True, tag="ordered"):
    order: tuple[int, ...]
    ranks: tuple[Rank, ...] = ()
    """In the order in which they were worked out."""


class Ticked(Event, frozen=True, tag="ticked"):
    """A list of `each_turn` steps: an effect's, or else the round's. What it changes follows."""

    fighter: int
    effect: str = ""
    workings: Workings = ()


class SkipTried(Event, frozen=True, tag="skip_tried"):
    fighter: int
    effect: str
    skipped: bool
    workings: Workings = ()


class Paid(Event, frozen=True, tag="paid"):
    """X14. Its blows follow. `target` is 0 for an action on a whole side."""

    actor: int
    action: str
    target: int
    entry: str = ""
    """Its name."""
    input: int | None = None
    costs: dict[str, int] = {}
    blows: int = 1


class Struck(Event, frozen=True, tag="struck"):
    """X15. A defence, then what it changes, follow."""

    actor: int
    target: int
    action: str
    outcome: int
    entry: str = ""
    workings: Workings = ()


class Defended(Event, frozen=True, tag="defended"):
    actor: int
    attacker: int
    defence: str
    outcome: int
    costs: dict[str, int] = {}
    workings: Workings = ()


class Undefended(Event, frozen=True, tag="undefended"):
    """It was asked, and chose no defence."""

    fighter: int


class GaugeMoved(Event, frozen=True, tag="gauge_moved"):
    fighter: int
    gauge: str
    amount: int
    """Negative for a loss."""
    moved: int
    """The part of it that fitted within the gauge's bounds."""
    by: int = 0
    """Whose blow or defence it is."""
    tells_gauges: tuple[int, ...] = ()
    """The fighters whose gauges the amount comes from."""
    is_health: bool = True
    is_gain: bool = False
    """Even of 0, which through a veil must read like any other."""


class EffectAdded(Event, frozen=True, tag="effect_added"):
    fighter: int
    effect: str
    turns: int | None = None
    stacks: int = 1
    ignored: bool = False


class EffectEnded(Event, frozen=True, tag="effect_ended"):
    fighter: int
    effect: str
    cause: Ending


class WentOut(Event, frozen=True, tag="went_out"):
    fighter: int


class StoodUp(Event, frozen=True, tag="stood_up"):
    fighter: int


class Timed(Event, frozen=True, tag="timed"):
    """How long the effects last that a fighter has just brought, or been given by the GM."""

    fighter: int
    workings: Workings


class Recharged(Event, frozen=True, tag="recharged"):
    fighter: int


class Failed(Event, frozen=True, tag="failed"):
    """X19: a formula failed. `rolls` are those that were made, and that no working shows."""

    fighter: int
    mistake: Mistake
    rolls: tuple[Roll, ...] = ()


EVENTS: tuple[type[Event], ...] = (
    *(Ordered, Ticked, SkipTried, Paid, Struck, Defended, Undefended, GaugeMoved),
    *(EffectAdded, EffectEnded, WentOut, StoodUp, Timed, Recharged, Failed),
)
