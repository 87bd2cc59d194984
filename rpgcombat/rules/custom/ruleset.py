"""A ruleset that has been read and checked, and so can be played."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any

from ..formulas.values import ROUNDINGS, fold
from . import checking, documents, examples, reading, spaced_names
from .cursor import Cursor, Findings
from .definitions import Definitions, Move, Row, Rule, Step
from .documents import Document
from .mistakes import RulesetError
from .names import own_names
from .sites import sites

_FLIGHTS = {"flee", "run away", "fuir", "fuite", "s enfuir", "prendre la fuite"}


def survey(document: Document) -> tuple[Definitions, Findings]:
    """All that can be read of a document, with its mistakes."""
    found = Findings()
    rules = reading.read(document, found)
    spaced_names.offer_mends(rules, found)
    checking.check(rules, rules.rows.values(), found)
    examples.read(document, rules, found)
    return rules, found


class Rules:
    """It never changes. It is stored as its text, and two with the same text are equal."""

    def __init__(self, text: str) -> None:
        """Raises RulesetError. `parse` does the same, but remembers the last few."""
        rules, found = survey(documents.read(text))
        if found.mistakes:
            raise RulesetError(found.mistakes)
        self.text, self.definitions = text, rules
        self.name, self.round, self.rows, self.lists = rules.name, rules.round, rules.rows, rules.lists()
        self.stats, self.gauges, self.effects = rules.stats, rules.gauges, rules.effects
        self.tables, self.dice, self.gear = rules.tables, rules.dice, rules.gear
        self.actions, self.defences = rules.actions, rules.defences
        self.rounded = ROUNDINGS[rules.rounding]
        self.health = next(iter(rules.gauges))
        self.own_names = own_names(rules)
        points = (one.points.formula.fixed for one in rules.actions.values() if one.points)
        self.has_free_actions = any(not isinstance(one, int) or one < 1 for one in points)
        """Whether an action may take no point."""
        self.has_allied_actions = any(one.target in ("ally", "fallen") for one in rules.actions.values())
        names = {fold(name) for one in rules.actions.values() for name in (one.key, one.label)}
        self.has_common_flight = _FLIGHTS.isdisjoint(re.sub("[^a-z]+", " ", name).strip() for name in names)
        """C10 gives way to an action of the forum's own."""
        self.ticking = [key for key, effect in rules.effects.items() if effect.each_turn]
        self.ending_when_hurt = [key for key, effect in rules.effects.items() if effect.ends_when_hurt]
        ticks = (step for key in ("", *self.ticking) for step in self.each_turn(key))
        self.ticks_add_effects = any(step.kind == "add" for step in ticks)
        self.skipping = [key for key, effect in rules.effects.items() if effect.skips]
        self.modifiers: dict[str, dict[str, Rule]] = {}
        """By stat, then by effect."""
        for effect in rules.effects.values():
            for stat, rule in effect.modifiers.items():
                self.modifiers.setdefault(stat, {})[effect.key] = rule

    @classmethod
    def parse(cls, text: str) -> "Rules":
        return _remembered(text)

    @classmethod
    def of(cls, document: Document) -> "Rules":
        return _remembered(documents.write(document))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Rules({self.name!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def each_turn(self, effect: str) -> tuple[Step, ...]:
        """An effect's steps or, with none, the round's."""
        return (self.effects[effect] if effect else self.round).each_turn

    def spelt(self, text: str) -> str:
        """A folded text, as the ruleset writes it."""
        return self.definitions.spellings.get(text, text)

    def checked_rows(self, given: Iterable[tuple[str, str, Mapping[str, Any]]]) -> list[Row]:
        """Rows from outside the file. Each is its list's key, its name, and its fields as a file gives them.

        Raises RulesetError. A row can put another formula at fault: a cost that reads a field, if it rolls.
        """
        found, effects = Findings(), {key: ("effects", key) for key in self.effects}
        rows = [
            reading.read_row(Cursor(dict(fields), ("catalogue", of, name), found), self.lists[of], effects)
            for of, name, fields in given
        ]
        spaced_names.offer_mends(self.definitions, found)
        parsed = (rule.formula for row in rows for rule in row.rules.values())
        if any(not isinstance(formula.fixed, int) for formula in parsed):
            checking.check(self.definitions, rows, found)
        if found.mistakes:
            raise RulesetError(found.mistakes)
        return rows

    def value_label(self, move: Move, key: str) -> str:
        """A value has no label. It goes by a field of the same key, or else by its spelling in formulas."""
        listed = (move, *self.gear.values())
        fields = [one.fields[key].label for one in listed if key in one.fields]
        spelling = self._value_spellings.get((move.key, key), key)
        if spelling == key and fields and fold(fields[0]).replace(" ", "_") == key:
            spelling = fields[0]
        return spelling[:1].upper() + spelling[1:].replace("_", " ")

    @cached_property
    def weapon_field(self) -> tuple[str, str] | None:
        """The slot and the field that seem to be a weapon's damage: the first that an attack's harm reads."""
        for action in (one for one in self.actions.values() if one.target == "enemy" and not one.entries):
            steps = (step for outcome in action.outcomes for step in outcome.then)
            harms = (
                step for step in steps if (step.kind, step.key, step.on_self) == ("lose", self.health, False)
            )
            names = [name for step in harms if step.amount for name in step.amount.formula.names]
            for name in names:  # it grows, by the names of each value that is met
                if name.field and not name.owner and self.gear[name.key].fields[name.field].kind == "formula":
                    return name.key, name.field
                if not name.owner and name.key in action.values:
                    names += [one for one in action.values[name.key].formula.names if one not in names]
        return None

    @cached_property
    def _value_spellings(self) -> dict[tuple[str, str], str]:
        spellings = {}
        for site in sites(self.definitions, ()):
            move, formula = site.context.move, site.rule.formula
            for name in formula.names if move else ():
                if move and not name.owner and formula.typed(name) != name.key:
                    spellings[move.key, name.key] = formula.typed(name)
        return spellings


_remembered = lru_cache(maxsize=64)(Rules)

BLANK = Rules('format = 1\nname = "—"\ngauges.hp = {}\n')
"""That of a state which has been given none."""
