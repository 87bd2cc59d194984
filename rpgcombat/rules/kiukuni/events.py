"""What happens in Kiùkuni. Spells, items and skills are named by their keys.

A `Check` passes at or under its `number`: the base rate, moved by its `difficulty`.
"""

from decimal import Decimal

from msgspec import Struct

from ..dice import Roll
from ..events import Check, Event, Factor, Gained, Modifier
from ..state import Slot
from .potential import divided, in_points
from .profile import DamageType


class KiukuniEvent(Event, frozen=True):
    pass


class Rate(Struct, frozen=True, omit_defaults=True, gc=False):
    """A rate in percent, `modifiers` included. It may be below 0 or above 100."""

    value: int
    modifiers: tuple[Modifier, ...] = ()

    @property
    def base(self) -> int:
        return self.value - sum(modifier.amount for modifier in self.modifiers)


class Attack(Struct, frozen=True, omit_defaults=True, gc=False):
    """A roll to hit, with a `spell` or else the weapon's `strike`. `cost` is the energy paid.

    The causes of modifiers: `skill`, `dodge`, `parry`, `gm` and `aim` in `check`;
    `skill`, `parry` and `armour` in `critical_rate`; `parry` in `fumble_rate`.
    """

    check: Check
    critical_rate: Rate
    fumble_rate: Rate
    skill: str
    type: DamageType
    cost: int
    strike: str = ""
    spell: str = ""
    part: str = ""


class Damage(Struct, frozen=True, omit_defaults=True, gc=False):
    """`roll` × `factors`, less `armour` unless `pierce` passed. `total` may exceed the HP that were left."""

    total: int
    roll: Roll
    factors: tuple[Factor, ...] = ()
    armour: int = 0
    pierce: Check | None = None


class Observed(KiukuniEvent, frozen=True, tag="observed"):
    actor: int
    check: Check


class Ambushed(KiukuniEvent, frozen=True, tag="ambushed"):
    """K5: `side` gets a free round if it was `unseen`. `by_gm`: settled without rolls."""

    side: str
    unseen: bool
    by_gm: bool = False


class InitiativeRolled(KiukuniEvent, frozen=True, tag="initiative_rolled"):
    """K6. The causes of modifiers: `composure` and `initiative_bonus`."""

    actor: int
    total: int
    roll: Roll
    modifiers: tuple[Modifier, ...] = ()


class MeanAnnounced(KiukuniEvent, frozen=True, tag="mean_announced"):
    """K6: the exact mean is `total` over `count`."""

    total: int
    count: int

    @property
    def mean(self) -> Decimal:
        return in_points(divided(100 * self.total, self.count))


class OrderAnnounced(KiukuniEvent, frozen=True, tag="order_announced"):
    """K2. Those `winded` have 5 less PA (K4)."""

    slots: tuple[Slot, ...]
    winded: tuple[int, ...] = ()


class Declined(KiukuniEvent, frozen=True, tag="declined"):
    """A second action went unused."""

    actor: int


class Aimed(KiukuniEvent, frozen=True, tag="aimed"):
    actor: int
    target: int
    part: str
    reason: str = ""


class AimRuled(KiukuniEvent, frozen=True, tag="aim_ruled"):
    """K15: the effect of an aimed hit in the GM's words, or none."""

    actor: int
    target: int
    part: str
    text: str = ""
    styled: bool = False


class Intercepted(KiukuniEvent, frozen=True, tag="intercepted"):
    guard: int
    ward: int


class Missed(KiukuniEvent, frozen=True, tag="missed"):
    """A `fumble` is for the GM to narrate (K10)."""

    actor: int
    target: int
    attack: Attack
    fumble: bool = False


class Struck(KiukuniEvent, frozen=True, tag="struck"):
    """No `damage`: a critical killed outright (K13)."""

    actor: int
    target: int
    attack: Attack
    damage: Damage | None
    critical: bool = False


class Bewitched(KiukuniEvent, frozen=True, tag="bewitched"):
    """K17: a spell that does no damage has hit."""

    actor: int
    target: int
    attack: Attack


class Bound(KiukuniEvent, frozen=True, tag="bound"):
    """K17: a spell restrains its target, which is `held` unless it is colossal."""

    target: int
    held: bool = True


class Supported(KiukuniEvent, frozen=True, tag="supported"):
    """K17: a spell for a friend, which needs no roll."""

    actor: int
    target: int
    spell: str
    cost: int


class Fell(KiukuniEvent, frozen=True, tag="fell"):
    target: int
    dead: bool = False


class Revived(KiukuniEvent, frozen=True, tag="revived"):
    """C7: the GM gave HP to a fighter that was down or dead."""

    target: int


class Rested(KiukuniEvent, frozen=True, tag="rested"):
    """`amount` is a share of the maximum energy, even if less was missing."""

    actor: int
    amount: int
    gained: Gained = None


class Used(KiukuniEvent, frozen=True, tag="used"):
    actor: int
    target: int
    item: str


class Healed(KiukuniEvent, frozen=True, tag="healed"):
    """`amount` is as rolled, even past the maximum."""

    target: int
    gauge: str
    amount: int
    roll: Roll
    gained: Gained = None


class GuardBegan(KiukuniEvent, frozen=True, tag="guard_began"):
    guard: int
    ward: int


class GuardEnded(KiukuniEvent, frozen=True, tag="guard_ended"):
    guard: int
    ward: int


class GuardSet(KiukuniEvent, frozen=True, tag="guard_set"):
    """C7. No `ward`: the GM lifted the guard."""

    guard: int
    ward: int


class Grappled(KiukuniEvent, frozen=True, tag="grappled"):
    """K16: the target is restrained if the check passed."""

    actor: int
    target: int
    check: Check


class ActionLost(KiukuniEvent, frozen=True, tag="action_lost"):
    """K16: a restraint took this action, and is over."""

    actor: int


class Checked(KiukuniEvent, frozen=True, tag="checked"):
    """K16: a roll that the GM picked. `name` is the skill's, as the catalogue had it then."""

    actor: int
    check: Check
    skill: str = ""
    reason: str = ""
    name: str = ""


EVENTS: tuple[type[Event], ...] = tuple(KiukuniEvent.__subclasses__())
