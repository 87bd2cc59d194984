"""X6 to X10 and X18: what names stand for while a formula is worked out."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from ..formulas.mistakes import FormulaError, Mistake
from ..formulas.tree import Name
from ..formulas.values import Number, Value, exact
from .checking import MAX_OPERATIONS
from .definitions import Move, Row, Rule
from .ruleset import Rules
from .state import Fighter, Use

Throw = Callable[[int, int, bool, str], Sequence[int]]
"""Gives faces for a count and a size, whether only their total matters, and a purpose."""

SHEET, ROUND, BLOW = "", "round", "incoming"
"""In `Reckoning.reads`, beside the keys of gauges and effects."""


def no_dice(count: int, sides: int, summed: bool, purpose: str) -> Sequence[int]:
    raise FormulaError(Mistake("no_dice_here", f"{count}d{sides}"))


class Reckoning:
    """What the formulas of one deed share, such as those of a blow."""

    __slots__ = ("operations", "purpose", "reads", "round", "rules", "throw")

    def __init__(
        self, rules: Rules, round_number: int, throw: Throw = no_dice, purpose: str = "step"
    ) -> None:
        self.rules, self.round, self.throw, self.purpose = rules, round_number, throw, purpose
        self.operations = 0
        self.reads: set[tuple[int, str]] = set()
        """By fighter, what has been read that may differ another time."""

    def round_number(self) -> int:
        return self.round

    def is_settled(self) -> bool:
        """Whether all that it has read stays the same throughout a fight."""
        names = self.rules.own_names
        return all(names.get(name, ())[2:] == ("max",) for _, name in self.reads)

    def scope(
        self, me: Fighter, target: Fighter | None = None, move: Move | None = None, use: Use | None = None
    ) -> "Scope":
        return Scope(self, me, target, move, use)


class Scope:
    """The names of the fighter `me` and, in an action or a defence, all that goes with it."""

    attack: "Scope | None" = None
    incoming = 0
    bare = False
    """X18: whether stats are read with no modifier."""

    def __init__(
        self,
        reckoning: Reckoning,
        me: Fighter,
        target: Fighter | None = None,
        move: Move | None = None,
        use: Use | None = None,
    ) -> None:
        self.reckoning, self.rules = reckoning, reckoning.rules
        self.me, self.target, self.move, self.use = me, target or me, move, use
        self.kept: dict[str, Value] = {}
        """X15: the values worked out so far."""

    # For the rules. `role` and `label` say what the formula is for, should its working be noted.

    def work(self, rule: Rule, role: str = "", label: str = "") -> Any:
        self.reckoning.operations = 0
        return self.within(rule)

    def whole(self, rule: Rule, role: str = "", label: str = "") -> int:
        """X1: an amount, a cost, a count or a duration."""
        number = self.work(rule, role, label)
        whole: int = number if type(number) is int else self.rules.rounded(number)
        return whole if whole > 0 else 0

    def gauges_told(self) -> tuple[int, ...]:
        """The fighters whose gauges the last formula read, if that was noted."""
        return ()

    def within(self, rule: Rule) -> Any:
        """A formula that another reads."""
        reckoning, formula = self.reckoning, rule.formula
        reckoning.operations += formula.size
        try:
            if reckoning.operations > MAX_OPERATIONS:
                raise FormulaError(Mistake("too_much_work", limit=MAX_OPERATIONS))
            return formula.root.value(self)
        except FormulaError as error:
            error.mistake = replace(error.mistake, place=error.mistake.place or rule.place)
            raise
        except RecursionError:
            raise FormulaError(Mistake("too_nested", place=rule.place)) from None

    # For formulas

    def rounded(self, number: Number) -> int:
        return self.rules.rounded(number)

    def roll(self, count: int, sides: int, *, summed: bool) -> Sequence[int]:
        return self.reckoning.throw(count, sides, summed, self.reckoning.purpose)

    def look_up(self, table: str, keys: Sequence[Any]) -> Value:
        found = self.rules.tables[table]
        if found.thresholds:
            reached = bisect_right(found.thresholds, keys[0], key=lambda pair: pair[0])
            value = found.thresholds[reached - 1][1] if reached else found.default
        else:
            value = found.rows.get(tuple(keys), found.default)
        if value is None:
            raise FormulaError(Mistake("no_match", found.label, detail=", ".join(map(self.spelt, keys))))
        return value

    def spelt(self, value: Value) -> str:
        return self.rules.spelt(value) if isinstance(value, str) else str(value)

    def read(self, name: Name) -> Value:
        key, owner, move = name.key, name.owner, self.move
        if not owner:
            if move is not None and key in move.values:
                return self.kept[key] if key in self.kept else self.value(key)
            return self.own(name)
        if owner == "target":
            self.reckoning.reads.add((self.target.id, SHEET))
            return self.reckoning.scope(self.target).own(name)
        if owner == "action":
            assert self.use
            assert self.use.entry
            return self.field(self.use.entry, key)
        assert self.attack
        self.reckoning.reads.add((0, BLOW))
        return self.attack.read(Name(key=key))

    def value(self, key: str) -> Value:
        """X15: for the first time. Its dice are rolled for its sake."""
        assert self.move
        reckoning = self.reckoning
        outer, reckoning.purpose = reckoning.purpose, key
        value: Value = self.within(self.move.values[key])
        reckoning.purpose, self.kept[key] = outer, value
        return value

    def field(self, row: Row, key: str) -> Value:
        return row.texts[key] if key in row.texts else self.within(row.rules[key])

    def own(self, name: Name) -> Value:
        key, me, rules = name.key, self.me, self.rules
        if key in rules.stats:
            return self.stat(key)
        if name.field:
            return self.field(me.profile.gear.get(key) or rules.gear[key].empty, name.field)
        if key in rules.gauges:
            self.reckoning.reads.add((me.id, key))
            return me.gauges[key]
        if key in rules.effects:
            self.reckoning.reads.add((me.id, key))
            return me.stacks(key)
        if key in rules.dice:
            faces = rules.dice[key].faces
            return faces[self.roll(1, len(faces), summed=True)[0] - 1]
        if key == "level":
            return me.profile.level
        if key == "round":
            self.reckoning.reads.add((0, ROUND))
            return self.reckoning.round_number()
        if key == "incoming":
            self.reckoning.reads.add((0, BLOW))
            return self.incoming
        if key in rules.own_names:
            return self.maximum(key[:-4])
        assert self.use
        return self.use.input

    def maximum(self, gauge: str) -> int:
        self.reckoning.reads.add((self.me.id, f"{gauge}_max"))
        return self.me.profile.maxima[gauge]

    def stat(self, key: str) -> Value:
        me, formula = self.me, self.rules.stats[key].formula
        value: Any = self.within(formula) if formula else me.profile.figures[key]
        if key in self.rules.modifiers and not self.bare:
            for effect, modifier in self.rules.modifiers[key].items():
                self.reckoning.reads.add((me.id, effect))
                if stacks := me.stacks(effect):
                    bare = Scope(self.reckoning, me)
                    bare.bare = True
                    value = exact(value + stacks * bare.within(modifier))
        return value  # type: ignore[no-any-return]
