"""The Memtis keys of a scenario file."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import asdict

from .. import scenario
from ..dice import Dice
from ..events import Event
from ..scenario import ScenarioError, StrictTable, all_defined, defined, named, picked
from ..state import Condition
from .events import InitiativeRolled
from .profile import Actions, Bonus, Effect, Figure, Item, Profile, Score, Spell, Weapon
from .scenario_writing import UNNAMED_WEAPON, Writer
from .state import Action, Answered, Defence, Fighter, Options, State


class WeaponEntry(Weapon, frozen=True, kw_only=True):
    dice: Dice = Dice.fixed(0)


class FighterEntry(scenario.InlineFighterEntry, kw_only=True):
    hp: int = 20
    strength: Figure = 0
    agility: Figure = 0
    constitution: Figure = 0
    magic: Figure = 0
    mental: Figure = 0
    actions: Actions = 3
    armour: Bonus = 0
    survival: Bonus = 0
    position: Bonus = 0
    masteries: dict[str, Bonus] = {}
    passives: dict[Score, Bonus] = {}
    overrides: dict[Score, Bonus] = {}
    weapon: WeaponEntry | None = None
    bag: tuple[WeaponEntry, ...] = ()
    states: tuple[str, ...] = ()
    rounds_left: dict[str, Figure] = {}
    defence: Literal["never", "dodge", "parry", "best"] = "never"

    def weapons(self) -> dict[str, Weapon]:
        """By name, the one in hand first."""
        weapons = {self.weapon.name or UNNAMED_WEAPON: self.weapon} if self.weapon else {}
        for weapon in self.bag:
            if not weapon.name:
                raise ScenarioError("a weapon in the `bag` needs a `name`")
            if weapon.name in weapons:
                raise ScenarioError(f"two weapons are named {weapon.name!r}")
            weapons[weapon.name] = weapon
        return {key: Weapon(**asdict(weapon)) for key, weapon in weapons.items()}


class DefenceEntry(StrictTable, kw_only=True):
    kind: Literal["dodge", "parry", "none"] | None = None
    by: str = ""
    spell: str = ""


class ActionEntry(scenario.ActionEntry, kw_only=True):
    do: Literal["move", "attack", "cast", "use", "give", "switch", "aid", "wait", "flee"]
    to: int | None = None
    weapon: str = ""
    finish: bool = False
    defence: DefenceEntry | None = None


class RoundEntry(scenario.RoundEntry):
    actions: list[ActionEntry] = []


class Scenario(scenario.InlineScenario, kw_only=True):
    writer = Writer
    item_actions = ("use", "give")

    options: Options = Options()
    fighters: list[FighterEntry]
    rounds: list[RoundEntry] = []
    spells: dict[str, Spell] = {}
    items: dict[str, Item] = {}
    states: dict[str, Effect] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        self.states = named(self.states)
        for name, spell in self.spells.items():
            try:
                all_defined("state", [spell.state] if spell.state else [], self.states)
            except ScenarioError as error:
                raise ScenarioError(f"spell {name!r}: {error}") from None

    def profile(self, entry: FighterEntry) -> Profile:
        max_hp = entry.maximum("hp", entry.hp, entry.max_hp, lowest=None)
        try:
            weapons = entry.weapons()
            spells = picked("spell", entry.spells, self.spells)
            items = picked("item", entry.items, self.items)
            reachable = [*entry.states, *(spell.state for spell in spells.values() if spell.state)]
            states = picked("state", reachable, self.states)
        except ScenarioError as error:
            raise ScenarioError(f"{entry.name}: {error}") from None
        return Profile(
            level=entry.level,
            max_hp=max_hp,
            start=Condition(gauges={"hp": entry.hp}, effects=entry.states, items=entry.stock()),
            strength=entry.strength,
            agility=entry.agility,
            constitution=entry.constitution,
            magic=entry.magic,
            mental=entry.mental,
            actions=entry.actions,
            armour=entry.armour,
            survival=entry.survival,
            masteries=entry.masteries,
            passives=entry.passives,
            overrides=entry.overrides,
            stance=entry.defence,
            weapon=next(iter(weapons)) if entry.weapon else "",
            weapons=weapons,
            spells=spells,
            items=items,
            states=states,
        )

    def prepare(self, state: State) -> None:
        for fighter, entry in zip(state.fighters, self.fighters, strict=True):
            fighter.position = entry.position
            all_defined(f"state in the `rounds_left` of {entry.name}", entry.rounds_left, entry.states)
            for borne in fighter.states:
                borne.rounds = entry.rounds_left.get(borne.key, borne.rounds)

    def action(self, entry: ActionEntry) -> Action:
        self.check_names(entry)
        if entry.do == "switch" and not entry.weapon:
            raise ScenarioError("a `switch` needs a `weapon`")
        if entry.do == "move" and entry.target and entry.to is None:
            raise ScenarioError("a `move` takes `to`, not a `target`")
        target = self.target_of(entry)
        action = Action(
            do=entry.do,
            target=0 if entry.do == "move" else target,
            spell=entry.spell,
            item=entry.item,
            to=entry.to or 0,
            weapon=entry.weapon,
            finish=entry.finish,
        )
        return Answered(**asdict(action), defence=self._defence(entry.defence)) if entry.defence else action

    def _defence(self, entry: DefenceEntry) -> Defence:
        if entry.by and entry.kind != "parry":
            raise ScenarioError('`by` goes only with `kind = "parry"` in a `defence` (M9)')
        if bool(entry.kind) == bool(entry.spell):
            raise ScenarioError("a `defence` takes either a `kind` or a `spell`")
        if entry.kind is None:
            defined("spell", entry.spell, self.spells)
            return Defence("spell", entry.spell)
        return Defence("protect", by=self.id_of(entry.by)) if entry.by else Defence(entry.kind)

    def result(self, fighter: Fighter) -> dict[str, object]:
        return {
            "hp": fighter.hp,
            "status": fighter.status,
            "actions": fighter.actions,
            "position": fighter.position,
            "states": sorted(borne.key for borne in fighter.states),
            "items": fighter.items,
        }

    def summary(self, state: State, events: Sequence[Event]) -> dict[str, object]:
        orders = [event.order for event in events if isinstance(event, InitiativeRolled)]
        return {"orders": [[state.fighter(rank.fighter).name for rank in order] for order in orders]}
