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
from .loadout import BARE_HANDS, Gear, Loadout, LoadoutError, natural_weapon
from .profile import Armour, Grimoire, Item, Profile, Shield, Spell, Trophy, Weapon
from .scenario_writing import Writer
from .state import Fighter, Options, State


class GearEntry(StrictTable, kw_only=True):
    kind: str = ""
    tier: Annotated[int, Meta(ge=TIERS[0], le=TIERS[-1])] | None = None
    enchantment: Annotated[int, Meta(ge=0, le=MAX_ENCHANTMENT)] = 0


class WeaponEntry(GearEntry, kw_only=True):
    school: str = ""
    dice: Dice | None = None


class OffHandEntry(GearEntry, kw_only=True):
    school: str = ""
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
    trophy_spent: bool = False
    effects: tuple[str, ...] = ()
    turns_left: dict[str, Positive] = {}
    immune: tuple[str, ...] = ()


class ActionEntry(scenario.ActionEntry, kw_only=True):
    do: Literal["attack", "cast", "use", "wait"]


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
        for spell in self.spells.values():
            all_defined("effect", spell.cures + spell.inflicts, EFFECTS)
        for item in self.items.values():
            all_defined("effect", item.cures, EFFECTS)

    def profile(self, entry: FighterEntry) -> Profile:
        max_hp, max_mp = (
            entry.maximum("hp", entry.hp, entry.max_hp),
            entry.maximum("mp", entry.mp, entry.max_mp),
        )
        try:
            all_defined("effect", entry.effects + entry.immune, EFFECTS)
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
            )
            return self._equipped(profile, entry, entry.equipment) if entry.equipment else profile
        except (LoadoutError, ScenarioError) as error:
            raise ScenarioError(f"{entry.name}: {error}") from None

    def _equipped(self, profile: Profile, entry: FighterEntry, equipment: Equipment) -> Profile:
        if entry.weapon or entry.off_hand or entry.armour:
            raise ScenarioError("`equipment` replaces `weapon`, `off_hand` and `armour`")
        equipment.check()
        return replace(profile, **asdict(equipment), spells=profile.spells | self._spells(equipment.spells()))

    def prepare(self, state: State) -> None:
        for fighter, entry in zip(state.fighters, self.fighters, strict=True):
            timed = [key for key in fighter.effects if key != TIMELESS]
            all_defined(f"effect in the `turns_left` of {entry.name}", entry.turns_left, timed)
            fighter.effects |= entry.turns_left
            fighter.trophy_spent = entry.trophy_spent

    def _spells(self, names: tuple[str, ...]) -> dict[str, Spell]:
        return picked("spell", names, self.spells)

    def _loadout(self, entry: FighterEntry) -> Loadout:
        off_hand = armour = None
        if off := entry.off_hand:
            spells = self._spells((*off.spells, off.spell) if off.spell else off.spells)
            off_hand = _gear(off, school=off.school, spells=spells)
        if entry.armour:
            armour = _gear(entry.armour, removes_dice=entry.armour.removes_dice)
        return Loadout(weapon=_weapon(entry.weapon), off_hand=off_hand, armour=armour, school=entry.school)

    def action(self, entry: ActionEntry) -> Action:
        self.check_names(entry)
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
        return _gear(entry, school=entry.school)
    if entry != WeaponEntry(dice=entry.dice):
        raise ScenarioError("a `weapon` with `dice` takes no other key (P4)")
    return natural_weapon(entry.dice)


def _gear(entry: GearEntry, **details: Any) -> Gear:
    kind = defined("kind of equipment", entry.kind, KINDS)
    if entry.tier is None and kind.family != "shield":
        raise ScenarioError(f"`{entry.kind}` needs a `tier`, from 1 to 10 (P12)")
    return Gear(kind=kind, tier=TABLES[entry.kind][entry.tier or 1], enchantment=entry.enchantment, **details)
