"""The Paliers keys of a scenario file."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import asdict, replace

from .. import scenario
from ..dice import Dice
from ..scenario import Amount, Positive, ScenarioError, StrictTable, all_defined, defined, picked
from ..state import Action, Condition
from .effects import EFFECTS, TIMELESS
from .figures import KINDS, MAX_ENCHANTMENT, STARTING_HP, STARTING_MP, TABLES, TIERS
from .loadout import BARE_HANDS, PLAIN, Gear, Loadout, LoadoutError, natural_weapon
from .profile import Armour, Edge, Grimoire, Item, Profile, Shield, Spare, Spell, Trophy, Weapon
from .scenario_writing import Writer
from .state import Fighter, Options, State


class GearEntry(StrictTable, kw_only=True):
    kind: str = ""
    tier: Annotated[int, Meta(ge=TIERS[0], le=TIERS[-1])] | None = None
    enchantment: Annotated[int, Meta(ge=0, le=MAX_ENCHANTMENT)] = 0


class HeldEntry(GearEntry, kw_only=True):
    school: str = ""
    element: str = ""
    inflicts: tuple[str, ...] = ()
    inflicts_on: Annotated[int, Meta(ge=0, le=12)] = 0

    def edge(self) -> Edge:
        return Edge(element=self.element, inflicts=self.inflicts, inflicts_on=self.inflicts_on)


class WeaponEntry(HeldEntry, kw_only=True):
    dice: Dice | None = None


class OffHandEntry(HeldEntry, kw_only=True):
    spells: tuple[str, ...] = ()
    spell: str = ""


class ArmourEntry(GearEntry, kw_only=True):
    removes_dice: Amount = 0


class Equipment(StrictTable, kw_only=True):
    """Every piece by its own figures, in place of a kind and a tier."""

    weapon: Weapon
    off_hand: Weapon | None = None
    shield: Shield | None = None
    grimoire: Grimoire | None = None
    trophy: Trophy | None = None
    armour: Armour | None = None
    spares: dict[str, Spare] = {}

    def check(self) -> None:
        if sum(bool(piece) for piece in (self.off_hand, self.shield, self.grimoire, self.trophy)) > 1:
            raise ScenarioError("`equipment` has one of `off_hand`, `shield`, `grimoire` and `trophy` (P4)")
        for piece in (self.weapon, self.off_hand, self.armour):
            if piece and not 0 <= piece.enchantment <= MAX_ENCHANTMENT:
                raise ScenarioError(f"an `enchantment` is from 0 to {MAX_ENCHANTMENT} (P14)")

    def spells(self) -> tuple[str, ...]:
        if self.trophy and self.trophy.spell:
            return (self.trophy.spell,)
        return self.grimoire.spells if self.grimoire else ()


class FighterEntry(scenario.InlineFighterEntry, kw_only=True):
    hp: int = STARTING_HP
    mp: int = STARTING_MP
    max_mp: Amount | None = None
    school: str = ""
    weapon: WeaponEntry | None = None
    off_hand: OffHandEntry | None = None
    armour: ArmourEntry | None = None
    equipment: Equipment | None = None
    spares: dict[str, WeaponEntry] = {}
    in_hand: str = ""
    guards: str = ""
    trophy_spent: bool = False
    effects: tuple[str, ...] = ()
    turns_left: dict[str, Positive] = {}
    immune: tuple[str, ...] = ()
    resists: tuple[str, ...] = ()
    weak_to: tuple[str, ...] = ()

    def check(self) -> None:
        own = self.equipment or self
        spares = (
            [one.weapon for one in self.equipment.spares.values()] if self.equipment else self.spares.values()
        )
        inflicted = [key for held in (own.weapon, own.off_hand, *spares) if held for key in held.inflicts]
        all_defined("effect", [*self.effects, *self.immune, *inflicted], EFFECTS)
        if both := sorted({*self.resists} & {*self.weak_to}):
            raise ScenarioError(f"{both[0]!r} is in both `resists` and `weak_to` (P25)")


class ActionEntry(scenario.ActionEntry, kw_only=True):
    do: Literal["attack", "cast", "use", "guard", "switch", "wait", "flee"]


class RoundEntry(scenario.RoundEntry):
    actions: list[ActionEntry] = []


class Scenario(scenario.InlineScenario, kw_only=True):
    writer = Writer

    options: Options = Options()
    fighters: list[FighterEntry]
    rounds: list[RoundEntry] = []
    spells: dict[str, Spell] = {}
    items: dict[str, Item] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, spell in self.spells.items():
            all_defined("effect", spell.cures + spell.inflicts, EFFECTS)
            if spell.drain and not spell.damage:
                raise ScenarioError(f"{name}: a spell with `drain` needs `damage` (P26)")
        for item in self.items.values():
            all_defined("effect", item.cures, EFFECTS)

    def profile(self, entry: FighterEntry) -> Profile:
        max_hp, max_mp = (
            entry.maximum("hp", entry.hp, entry.max_hp),
            entry.maximum("mp", entry.mp, entry.max_mp),
        )
        try:
            entry.check()
            profile = self._loadout(entry).profile(
                level=entry.level,
                max_hp=max_hp,
                max_mp=max_mp,
                start=Condition(
                    gauges={"hp": entry.hp, "mp": entry.mp}, effects=entry.effects, items=entry.stock()
                ),
                known=self._spells(entry.spells),
                items=picked("item", entry.items, self.items),
                immune=entry.immune,
                resists=entry.resists,
                weak_to=entry.weak_to,
            )
            return self._equipped(profile, entry, entry.equipment) if entry.equipment else profile
        except (LoadoutError, ScenarioError) as error:
            raise ScenarioError(f"{entry.name}: {error}") from None

    def _equipped(self, profile: Profile, entry: FighterEntry, equipment: Equipment) -> Profile:
        if entry.weapon or entry.off_hand or entry.armour:
            raise ScenarioError("`equipment` replaces `weapon`, `off_hand` and `armour`")
        if entry.spares:
            raise ScenarioError("with `equipment`, give `spares` inside it")
        equipment.check()
        return replace(profile, **asdict(equipment), spells=profile.spells | self._spells(equipment.spells()))

    def prepare(self, state: State) -> None:
        for fighter, entry in zip(state.fighters, self.fighters, strict=True):
            timed = [key for key in fighter.effects if key != TIMELESS]
            all_defined(f"effect in the `turns_left` of {entry.name}", entry.turns_left, timed)
            fighter.effects |= entry.turns_left
            fighter.trophy_spent = entry.trophy_spent
            all_defined("spare weapon", filter(None, [entry.in_hand]), fighter.profile.spares)
            fighter.spare, fighter.ward = entry.in_hand, self.id_of(entry.guards) if entry.guards else 0

    def _spells(self, names: tuple[str, ...]) -> dict[str, Spell]:
        return picked("spell", names, self.spells)

    def _loadout(self, entry: FighterEntry) -> Loadout:
        off_hand = armour = None
        if off := entry.off_hand:
            spells = self._spells((*off.spells, off.spell) if off.spell else off.spells)
            off_hand = _gear(off, school=off.school, spells=spells, edge=off.edge())
            if off_hand.edge != PLAIN and off_hand.kind.family != "weapon":
                raise ScenarioError("only a weapon has `element`, `inflicts` or `inflicts_on` (P27)")
        if entry.armour:
            armour = _gear(entry.armour, removes_dice=entry.armour.removes_dice)
        spares = {name: replace(_weapon(spare), name=name) for name, spare in entry.spares.items()}
        return Loadout(
            weapon=_weapon(entry.weapon), off_hand=off_hand, armour=armour, school=entry.school, spares=spares
        )

    def action(self, entry: ActionEntry) -> Action:
        if entry.do != "switch":
            self.check_names(entry)
        elif entry.item:
            fighter = self.fighters[self.id_of(entry.by) - 1]
            all_defined("spare weapon", [entry.item], (fighter.equipment or fighter).spares)
        return Action(do=entry.do, target=self.target_of(entry), spell=entry.spell, item=entry.item)

    def result(self, fighter: Fighter) -> dict[str, object]:
        return {
            "hp": fighter.hp,
            "mp": fighter.mp,
            "status": fighter.status,
            "effects": sorted(key for key in fighter.effects if key != "stone"),
            "items": fighter.items,
        }


def _weapon(entry: WeaponEntry | None) -> Gear:
    if entry is None:
        return BARE_HANDS
    if entry.dice is None:
        return _gear(entry, school=entry.school, edge=entry.edge())
    if entry != WeaponEntry(dice=entry.dice, **asdict(entry.edge())):
        raise ScenarioError("a `weapon` with `dice` takes no other key (P4), except those of P27")
    return natural_weapon(entry.dice, edge=entry.edge())


def _gear(entry: GearEntry, **details: Any) -> Gear:
    kind = defined("kind of equipment", entry.kind, KINDS)
    if entry.tier is None and kind.family != "shield":
        raise ScenarioError(f"`{entry.kind}` needs a `tier`, from 1 to 10 (P12)")
    return Gear(kind=kind, tier=TABLES[entry.kind][entry.tier or 1], enchantment=entry.enchantment, **details)
