"""The fighters, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from rpgcombat.rules.state import Action, Fighter

from ..models import Seat
from ..systems.presenter import Chip
from .scene import Scene

HEALTH_STEPS = 4


@dataclass(frozen=True)
class Bar:
    value: int
    maximum: int
    unit: str
    health: bool
    pips: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Card:
    """Of a veiled fighter, players get `health` as a word, and no level or bars."""

    id: int
    name: str
    stands: bool
    veiled: bool
    health: Chip
    chips: list[Chip]
    portrait: str = ""
    level: int | None = None
    bars: list[Bar] = field(default_factory=list)
    fled: bool = False
    health_steps: int = 0
    """What `health` says, from 0 to `HEALTH_STEPS`."""


@dataclass(frozen=True)
class Side:
    name: str
    cards: list[Card]

    @property
    def veiled(self) -> bool:
        return all(card.veiled for card in self.cards)


@dataclass(frozen=True)
class Absent:
    """For the GM alone: a seat in reserve, or a removed fighter, by its id."""

    id: int
    name: str
    side: str
    count: int = 1
    """Of the like seats in reserve that it stands for."""


@dataclass(frozen=True)
class Roster:
    sides: list[Side]
    reserve: list[Absent]
    removed: list[Absent]


def health_steps(fighter: Fighter) -> int:
    """One for each word of `health`, which is all that a veil lets through."""
    if fighter.fled or fighter.status != "standing":
        return 0
    quarters = 4 * fighter.hp / fighter.profile.max_hp if fighter.profile.max_hp else 4
    return HEALTH_STEPS if quarters == 4 else 3 if quarters > 2 else 2 if quarters > 1 else 1


def health(scene: Scene, fighter: Fighter) -> Chip:
    if not (steps := health_steps(fighter)):
        return Chip(scene.presenter.fate(scene.state, fighter))
    if steps > 2:
        return Chip(_("Unhurt") if steps == HEALTH_STEPS else _("Lightly wounded"), "good")
    return Chip(_("Badly wounded"), "warn") if steps == 2 else Chip(_("Critically wounded"), "bad")


def card(scene: Scene, fighter: Fighter, *, own: bool = False, queued: Sequence[Action] = ()) -> Card:
    hidden = fighter.veiled and not scene.gm and not own
    gauges = [] if hidden else scene.system.gauges(fighter)
    bars = [
        Bar(
            gauge.value,
            gauge.maximum,
            scene.presenter.unit(scene.state, gauge.key),
            health=gauge is gauges[0],
            pips=scene.presenter.pips(scene.state, fighter, gauge, queued),
        )
        for gauge in gauges
        if gauge.maximum
    ]
    return Card(
        id=fighter.id,
        name=fighter.name,
        stands=fighter.stands,
        veiled=fighter.veiled,
        health=health(scene, fighter),
        chips=scene.presenter.chips(scene.state, fighter, veiled=hidden),
        portrait=scene.history.portrait(fighter),
        level=None if hidden else fighter.profile.level,
        bars=bars,
        fled=fighter.fled,
        health_steps=health_steps(fighter),
    )


def _grouped(scene: Scene, reserves: list[Seat]) -> list[Absent]:
    """Each group goes by a seat that no phase calls, if it has one."""
    called = set(scene.combat.phases.values_list("calls", flat=True))
    groups: dict[object, list[Seat]] = {}
    for seat in reserves:
        groups.setdefault((seat.reserve_name, seat.side, seat.character_id), []).append(seat)
    firsts = ((min(seats, key=lambda seat: seat.pk in called), len(seats)) for seats in groups.values())
    return [Absent(seat.pk, seat.reserve_name, seat.side, count) for seat, count in firsts]


def roster(scene: Scene) -> Roster:
    state = scene.state
    sides: dict[str, list[Card]] = {}
    for fighter in state.present_or_fled():
        sides.setdefault(fighter.side, []).append(card(scene, fighter))
    backstage = scene.gm and not state.ended
    reserves = scene.history.reserves(state) if backstage else []
    return Roster(
        sides=[Side(name, sorted(cards, key=lambda one: not one.stands)) for name, cards in sides.items()],
        reserve=_grouped(scene, reserves) if reserves else [],
        removed=[Absent(one.id, one.name, one.side) for one in state.fighters if one.removed and backstage],
    )
