"""The Kiùkuni keys of a scenario file."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import asdict

from .. import scenario
from ..dice import Dice
from ..events import Event
from ..scenario import Amount, ScenarioError, StrictTable, all_defined, picked
from ..state import Condition
from .events import OrderAnnounced
from .profile import (
    BARE_HANDS,
    DEAD,
    STARTING_ENERGY,
    STARTING_HP,
    Armour,
    DamageType,
    Gear,
    Item,
    Profile,
    Spell,
    Strike,
    Weapon,
)
from .scenario_writing import Writer
from .state import Action, Ambush, Fighter, Options, State, Surprise

LARGEST = 1_000_000
Attribute = Annotated[int, Meta(ge=0, le=LARGEST)]
Bonus = Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]
Weight = Annotated[float, Meta(ge=0, le=LARGEST)]


def _kilograms(weight: float) -> Decimal:
    """The figure as it was written, not the nearest float."""
    return Decimal(str(weight))


class GearEntry(StrictTable, kw_only=True):
    name: str = ""
    weight: Weight = 0

    def figures(self) -> dict[str, Any]:
        return asdict(self) | {"weight": _kilograms(self.weight)}


class StrikeEntry(StrictTable, kw_only=True):
    name: str = ""
    type: DamageType
    dice: Dice = Dice.fixed(0)


class WeaponEntry(GearEntry, kw_only=True):
    skill: str = ""
    pierce: Attribute = 0
    strikes: tuple[StrikeEntry, ...] = ()

    def weapon(self) -> Weapon:
        if not self.strikes:
            raise ScenarioError("a `weapon` needs at least one of `strikes` (K8)")
        for name, count in Counter(strike.name for strike in self.strikes).items():
            if count > 1:
                raise ScenarioError(f"{count} `strikes` are named {name!r}")
        strikes = tuple(Strike(**asdict(strike)) for strike in self.strikes)
        figures: dict[str, Any] = self.figures() | {"strikes": strikes}
        return Weapon(**figures)


class ArmourEntry(GearEntry, kw_only=True):
    slashing: Attribute = 0
    piercing: Attribute = 0
    blunt: Attribute = 0
    magic: Attribute = 0
    pierce_guard: Attribute = 0


class FighterEntry(scenario.InlineFighterEntry, kw_only=True):
    hp: int = STARTING_HP
    energy: int = STARTING_ENERGY
    max_energy: Amount | None = None
    strength: Attribute = 1
    agility: Attribute = 1
    composure: Bonus = 0
    initiative_bonus: Bonus = 0
    colossal: bool = False
    extra_weight: Weight = 0
    skills: dict[str, Bonus] = {}
    critical_bonuses: dict[str, Bonus] = {}
    weapon: WeaponEntry | None = None
    armour: ArmourEntry | None = None
    shield: GearEntry | None = None
    dead: bool = False
    winded: bool = False
    restrained: bool = False
    guards: str = ""


class ActionEntry(scenario.ActionEntry, kw_only=True):
    do: Literal["attack", "cast", "use", "rest", "guard", "restrain", "wait", "flee"]
    strike: str = ""
    modifier: Bonus = 0


class RoundEntry(scenario.RoundEntry):
    actions: list[ActionEntry] = []


class Scenario(scenario.InlineScenario, kw_only=True):
    writer = Writer

    options: Options = Options()
    ambush: str = ""
    surprise: bool = False
    fighters: list[FighterEntry]
    rounds: list[RoundEntry] = []
    spells: dict[str, Spell] = {}
    items: dict[str, Item] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ambush and self.surprise:
            raise ScenarioError("a fight opens with `ambush` or `surprise`, not both")
        for name, spell in self.spells.items():
            if spell.friendly and (spell.hurts or spell.restrains or spell.cast_on == "enemy"):
                raise ScenarioError(f"{name}: a spell is for a friend or for an enemy, not both (K17)")
        if self.ambush:
            all_defined("side in `ambush`", [self.ambush], dict.fromkeys(one.side for one in self.fighters))

    def profile(self, entry: FighterEntry) -> Profile:
        max_hp, max_energy = (
            entry.maximum("hp", entry.hp, entry.max_hp),
            entry.maximum("energy", entry.energy, entry.max_energy),
        )
        try:
            if entry.dead and entry.hp:
                raise ScenarioError("`dead` goes only with `hp = 0`")
            return Profile(
                level=entry.level,
                max_hp=max_hp,
                max_energy=max_energy,
                start=Condition(
                    gauges={"hp": entry.hp, "energy": entry.energy},
                    effects=(DEAD,) if entry.dead else (),
                    items=entry.stock(),
                ),
                strength=entry.strength,
                agility=entry.agility,
                composure=entry.composure,
                initiative_bonus=entry.initiative_bonus,
                colossal=entry.colossal,
                skills=entry.skills,
                critical_bonuses=entry.critical_bonuses,
                weapon=entry.weapon.weapon() if entry.weapon else BARE_HANDS,
                armour=Armour(**entry.armour.figures()) if entry.armour else Armour(),
                shield=Gear(**entry.shield.figures()) if entry.shield else None,
                extras=(Gear(weight=_kilograms(entry.extra_weight)),) if entry.extra_weight else (),
                spells=picked("spell", entry.spells, self.spells),
                items=picked("item", entry.items, self.items),
            )
        except ScenarioError as error:
            raise ScenarioError(f"{entry.name}: {error}") from None

    def prepare(self, state: State) -> None:
        state.opening = Ambush(self.ambush) if self.ambush else Surprise() if self.surprise else None
        for fighter, entry in zip(state.fighters, self.fighters, strict=True):
            fighter.winded, fighter.restrained = entry.winded, entry.restrained
            fighter.ward = self.id_of(entry.guards) if entry.guards else 0
            if fighter.ward == fighter.id:
                raise ScenarioError(f"{entry.name}: `guards` names another fighter (K16)")

    def action(self, entry: ActionEntry) -> Action:
        self.check_names(entry)
        supports = entry.do == "cast" and self.spells[entry.spell].friendly
        return Action(
            do="support" if supports else entry.do,
            target=self.target_of(entry),
            spell=entry.spell,
            item=entry.item,
            strike=entry.strike,
            modifier=entry.modifier,
        )

    def result(self, fighter: Fighter) -> dict[str, object]:
        return {"hp": fighter.hp, "energy": fighter.energy, "status": fighter.status, "items": fighter.items}

    def summary(self, state: State, events: Sequence[Event]) -> dict[str, object]:
        orders = [event.slots for event in events if isinstance(event, OrderAnnounced)]
        return {"orders": [[[state.fighter(one.fighter).name, one.score] for one in each] for each in orders]}
