"""What happens in Memtis.

A weapon, spell, item or state is given by its key and, since nobody may hold it any longer, its `name`.
A `Check` is a d100 that passes at or under its `number`, which is the sum of its `difficulty`.
`scores` lists the causes of modifiers.
"""

from typing import Literal

from msgspec import Struct

from ..dice import Roll
from ..events import Check, Event, Gained, Modifier
from ..refusals import Refusal


class MemtisEvent(Event, frozen=True):
    pass


class Rank(Struct, frozen=True, gc=False):
    """A fighter's initiative roll, then those that settled its ties."""

    fighter: int
    rolls: tuple[Roll, ...]


class Part(Struct, frozen=True, gc=False):
    """M12: the physical or magic part of a blow. `total` stops at 0."""

    kind: Literal["physical", "magic"]
    total: int
    roll: Roll
    bonus: tuple[Modifier, ...]
    """PHYS+ or MAG+, which is added."""
    protection: tuple[Modifier, ...]
    """Armour or resistance, which is taken off."""


class InitiativeRolled(MemtisEvent, frozen=True, tag="initiative_rolled"):
    order: tuple[Rank, ...]


class Moved(MemtisEvent, frozen=True, tag="moved"):
    """To the same place, it rounds an obstacle."""

    actor: int
    before: int
    after: int


class Stayed(MemtisEvent, frozen=True, tag="stayed"):
    """Its turn had only steps towards someone who had come by itself."""

    actor: int


class Switched(MemtisEvent, frozen=True, tag="switched"):
    actor: int
    weapon: str
    name: str


class Gave(MemtisEvent, frozen=True, tag="gave"):
    actor: int
    target: int
    item: str
    name: str


class Used(MemtisEvent, frozen=True, tag="used"):
    actor: int
    target: int
    item: str
    name: str


class Attacked(MemtisEvent, frozen=True, tag="attacked"):
    """No `weapon`: bare hands. `finishing`: the target was unconscious."""

    actor: int
    target: int
    weapon: str
    name: str
    check: Check
    finishing: bool = False


class Cast(MemtisEvent, frozen=True, tag="cast"):
    """No `check`: not hostile. With two parts, `mean_of` has the physical and magic precisions' working."""

    actor: int
    target: int
    spell: str
    name: str
    cost: int
    check: Check | None = None
    mean_of: tuple[tuple[Modifier, ...], ...] = ()
    finishing: bool = False


class Defended(MemtisEvent, frozen=True, tag="defended"):
    """`actor` rolled against a blow aimed at `target`: itself, or the ally it parries for."""

    actor: int
    target: int
    attacker: int
    how: Literal["dodge", "parry"]
    cost: int
    check: Check
    spell: str = ""
    name: str = ""


class Undefended(MemtisEvent, frozen=True, tag="undefended"):
    """A defence was skipped (M9); with no `refusal`, the target was asked and chose none."""

    target: int
    refusal: Refusal | None = None


class Wounded(MemtisEvent, frozen=True, tag="wounded"):
    """`total` is the sum of the `parts`, less the percentage that was `parried`."""

    actor: int
    target: int
    total: int
    parts: tuple[Part, ...]
    parried: int = 0


class Healed(MemtisEvent, frozen=True, tag="healed"):
    """`amount` is as rolled, even past the maximum. `modifiers` are the MAG+ of the `caster`, if any."""

    target: int
    amount: int
    roll: Roll
    modifiers: tuple[Modifier, ...] = ()
    caster: int = 0
    gained: Gained = None


class Aided(MemtisEvent, frozen=True, tag="aided"):
    """M14: a Survival roll. If it failed, the patient lost 1 HP."""

    actor: int
    target: int
    check: Check


class Stabilised(MemtisEvent, frozen=True, tag="stabilised"):
    """M14: back to 0 HP, still unconscious."""

    target: int


class Bled(MemtisEvent, frozen=True, tag="bled"):
    """M13: 1 HP lost."""

    target: int


class Fell(MemtisEvent, frozen=True, tag="fell"):
    """Unconscious. Told again if one who lay at 0 HP starts `dying`."""

    target: int
    dying: bool = False


class Died(MemtisEvent, frozen=True, tag="died"):
    target: int


class Woke(MemtisEvent, frozen=True, tag="woke"):
    """M14: with 1 HP, as the combat ends."""

    target: int


class Afflicted(MemtisEvent, frozen=True, tag="afflicted"):
    target: int
    state: str
    name: str
    rounds: int
    renewed: bool = False


class Ticked(MemtisEvent, frozen=True, tag="ticked"):
    """M4: a state took `amount` HP, or gave up to that many if it `heals`."""

    target: int
    state: str
    name: str
    amount: int
    roll: Roll
    heals: bool = False
    gained: Gained = None


class StateEnded(MemtisEvent, frozen=True, tag="state_ended"):
    target: int
    state: str
    name: str


class NoEffect(MemtisEvent, frozen=True, tag="no_effect"):
    target: int


class Searched(MemtisEvent, frozen=True, tag="searched"):
    actor: int
    check: Check


class StateSet(MemtisEvent, frozen=True, tag="state_set"):
    """C7."""

    fighter: int
    state: str
    name: str
    on: bool
    rounds: int = 0


class Placed(MemtisEvent, frozen=True, tag="placed"):
    """C7."""

    fighter: int
    before: int
    after: int


EVENTS: tuple[type[Event], ...] = tuple(MemtisEvent.__subclasses__())
