"""The keys of a `custom` scenario file."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from .. import scenario
from ..fight import Fight
from ..formulas.mistakes import FormulaError
from ..formulas.values import LIMIT, Value, exact, fold
from ..rollers import QuickRoller
from ..scenario import Amount, Positive, ScenarioError, all_defined, defined
from . import documents, sheets, steps
from .definitions import NEVER, NO_DEFENCE, Move, Row
from .keys import MAXIMUM
from .mistakes import RulesetError, located
from .profile import Profile
from .ruleset import Rules
from .scenario_writing import Writer
from .scopes import Reckoning
from .state import Action, Answered, Fighter, Options, State


class FighterEntry(scenario.FighterEntry, kw_only=True):
    stats: dict[str, int | float | str] = {}
    gauges: dict[str, int] = {}
    gear: dict[str, str] = {}
    effects: tuple[str, ...] = ()
    defence: str = NEVER
    # For a fighter in mid-fight, as a combat's download gives it
    maxima: dict[str, int] = {}
    turns_left: tuple[Amount, ...] = ()
    cooldowns: dict[str, Positive] = {}
    used: dict[str, Positive] = {}

    def sheet(self, rules: Rules) -> sheets.Sheet:
        """Raises ScenarioError."""
        typed = {key + MAXIMUM: key for key, gauge in rules.gauges.items() if not gauge.maximum}
        gauges = {fold(key): value for key, value in self.gauges.items()}
        all_defined("gauge", gauges, [*rules.gauges, *typed])
        all_defined("gauge", self.maxima, rules.gauges)
        all_defined("effect", map(fold, self.effects), rules.effects)
        all_defined("slot", map(fold, self.gear), rules.gear)
        all_defined("defence", [fold(self.defence)], [NEVER, *rules.defences])
        moves = [tally.partition("/")[0] for tally in (*self.cooldowns, *self.used)]
        all_defined("action or defence", moves, [*rules.actions, *rules.defences])
        if any(abs(value) > LIMIT for value in (*gauges.values(), *self.maxima.values(), self.level)):
            raise ScenarioError(f"a gauge or a level is at most {LIMIT:,}")
        items = {name: _row(rules, "item", name, _lists(rules, "carried")) for name in self.items}
        spells = (_row(rules, "spell", name, _lists(rules, "known")) for name in self.spells)
        return sheets.Sheet(
            level=self.level,
            stats={fold(key): _stat(rules, fold(key), value) for key, value in self.stats.items()},
            maxima={typed[key]: value for key, value in gauges.items() if key in typed} | self.maxima,
            gauges={key: value for key, value in gauges.items() if key not in typed},
            gear={fold(slot): _row(rules, slot, name, [fold(slot)]) for slot, name in self.gear.items()},
            spells={row.name: row for row in spells},
            items={row.name: row for row in items.values()},
            counts={items[name].name: count for name, count in self.items.items()},
            effects=() if self.turns_left else tuple(map(fold, self.effects)),
            stance=fold(self.defence),
        )


def _lists(rules: Rules, entries: str) -> list[str]:
    return [key for key, action in rules.actions.items() if action.entries == entries]


def _row(rules: Rules, what: str, name: str, lists: Iterable[str]) -> Row:
    row = rules.rows.get(fold(name))
    if row and row.of in lists:
        return row
    return defined(what, name, {one.name: one for one in rules.rows.values() if one.of in lists})


def _stat(rules: Rules, key: str, value: int | float | str) -> Value:
    """A number may be outside `min` and `max`, which are for the sheet's form."""
    stat = defined("stat", key, {key: one for key, one in rules.stats.items() if not one.formula})
    if stat.choices:
        all_defined(f"`{key}`", [fold(str(value))], stat.choices)
        return fold(str(value))
    try:
        if not isinstance(value, str):
            return exact(Fraction(Decimal(str(value))))
    except (FormulaError, ValueError, OverflowError):
        pass
    raise ScenarioError(f"`{key}` must be a number within ±{LIMIT:,}")


class ActionEntry(scenario.ActionEntry, kw_only=True):
    input: int | None = None
    defence: str = ""


class RoundEntry(scenario.RoundEntry):
    actions: list[ActionEntry] = []


class Scenario(scenario.Scenario, kw_only=True):
    """`ruleset` is a path from the scenario's folder. Or else `ruleset_text` holds the whole file."""

    writer = Writer

    ruleset: str = ""
    ruleset_text: str = ""
    options: Options = Options()
    fighters: list[FighterEntry]
    rounds: list[RoundEntry] = []

    def open_files(self, folder: Path) -> None:
        if bool(self.ruleset) == bool(self.ruleset_text):
            raise ScenarioError("give `ruleset`, the path of a ruleset's file")
        try:
            if self.ruleset:
                with (folder / self.ruleset).open("rb") as file:
                    self.ruleset_text = documents.text_of_file(file.read(documents.MAX_BYTES + 1))
            Rules.parse(self.ruleset_text)
        except RulesetError as error:
            raise ScenarioError(f"{self.ruleset or 'ruleset_text'}: {error}") from None
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise ScenarioError(f"cannot read the ruleset {self.ruleset!r}: {cause}") from None

    @property
    def rules(self) -> Rules:
        return Rules.parse(self.ruleset_text)

    def written_rules(self) -> str:
        return self.ruleset_text

    def profile(self, entry: FighterEntry) -> Profile:
        rules = self.rules
        try:
            sheet = entry.sheet(rules)
            profile = sheets.profile_of(rules, sheet)
            trial = sheets.fighter_of(profile)
            for effect in (rules.effects[key] for key in sheet.effects):  # they must need no dice
                steps.add_effect(trial, effect, steps.duration(Reckoning(rules, 0), trial, effect))
        except ScenarioError as error:
            raise ScenarioError(f"{entry.name}: {error}") from None
        except FormulaError as error:
            raise ScenarioError(f"{entry.name}: {located(error.mistake)}") from None
        for key, value in sheet.gauges.items():
            if value != profile.start.gauges[key]:
                bounds = f"{profile.minima.get(key, 0)} and {profile.maxima[key]}"
                raise ScenarioError(f"{entry.name}: `{key}` {value} is not between {bounds}")
        return profile

    def prepare(self, state: State) -> None:
        if state.question:
            raise ScenarioError(self.why_stopped(state))
        for fighter, entry in zip(state.fighters, self.fighters, strict=True):
            fighter.cooldowns, fighter.used = dict(entry.cooldowns), dict(entry.used)
            if entry.turns_left and len(entry.turns_left) != len(entry.effects):
                raise ScenarioError(f"{entry.name}: `turns_left` has one number for each of `effects`")
            for key, turns in zip(entry.effects, entry.turns_left, strict=False):
                steps.add_effect(fighter, state.ruleset.effects[fold(key)], turns or None)
            if entry.turns_left:
                steps.check_out(Fight(state, QuickRoller()), fighter, alone=True)

    def why_stopped(self, state: Any) -> str:
        if state.question.mistake:
            name = state.fighter(state.question.fighter).name
            return f"round {state.round}, {name}: {located(state.question.mistake)}"
        return super().why_stopped(state)

    def action(self, entry: ActionEntry) -> Action:
        rules, do = self.rules, fold(entry.do)
        all_defined("action", [do], [*rules.actions, "wait", *(["flee"] if rules.has_common_flight else [])])
        move = rules.actions.get(do) or Move(key=do, label=do)
        if entry.input is not None and not move.input:
            raise ScenarioError(f"`{do}` takes no `input`")
        entries = {}
        for key, kind, name in (("spell", "known", entry.spell), ("item", "carried", entry.item)):
            if move.entries == kind:
                entries[key] = _row(rules, key, name, [do]).name
            elif name:
                raise ScenarioError(f"`{do}` takes no `{key}`")
        spell, item, target = entries.get("spell", ""), entries.get("item", ""), self.target_of(entry)
        if not entry.defence:
            return Action(do=do, target=target, spell=spell, item=item, input=entry.input)
        all_defined("defence", [defence := fold(entry.defence)], [NO_DEFENCE, *rules.defences])
        return Answered(do=do, target=target, spell=spell, item=item, input=entry.input, defence=defence)

    def result(self, fighter: Fighter) -> dict[str, object]:
        return {
            "gauges": fighter.gauges,
            "status": fighter.status,
            "effects": sorted(held.key for held in fighter.effects),
            "items": fighter.items,
        }
