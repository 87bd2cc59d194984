"""Works formulas out as `scopes.py` does, but several times faster, for fights that nobody will read.

Each formula is shortened once for each fighter and entry: what cannot change in a fight is worked out in
advance, and the commonest shapes get nodes of their own.
"""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from ..dice import MAX_COUNT, MAX_SIDES
from ..formulas import tree
from ..formulas.mistakes import FormulaError, Mistake
from ..formulas.tree import Constant, Name, Node
from ..formulas.values import LIMIT, Number, Value, exact
from .definitions import Move, Row, Rule
from .names import dotted
from .profile import Profile
from .ruleset import Rules
from .scopes import Reckoning, Scope
from .sheets import fighter_of
from .state import Fight, Fighter, Use


class Unread(Reckoning):
    """One serves a whole fight, which keeps it. It gives no purposes, so it needs a quick roller."""

    __slots__ = ("faces", "plain", "state")

    def __init__(self, fight: Fight) -> None:
        faces, state = self.faces, self.state = fight.roller.faces, fight.state
        super().__init__(state.ruleset, 0, lambda count, sides, *_: faces(state, 0, "", 0, count, sides))
        self.plain = [QuickScope(self, one, None, None, None) for one in state.fighters]
        fight.kept = self

    def round_number(self) -> int:
        return self.state.round

    def scope(
        self, me: Fighter, target: Fighter | None = None, move: Move | None = None, use: Use | None = None
    ) -> "QuickScope":
        return QuickScope(self, me, target, move, use) if move else self.plain[me.id - 1]


class QuickScope(Scope):
    def __init__(
        self, reckoning: Unread, me: Fighter, target: Fighter | None, move: Move | None, use: Use | None
    ) -> None:
        self.reckoning, self.rules, self.kept = reckoning, reckoning.rules, {}
        self.me, self.target, self.move, self.use = me, target or me, move, use
        self.shortened: dict[Rule, Node] = me.profile.memo.shortened[use.tally if use else ""]

    def _shorten(self, rule: Rule) -> Node:
        return self.shortened.setdefault(rule, _shortened(rule.formula.root, self))

    def work(self, rule: Rule, role: str = "", label: str = "") -> Any:
        return (self.shortened.get(rule) or self._shorten(rule)).value(self)

    def whole(self, rule: Rule, role: str = "", label: str = "") -> int:
        number = (self.shortened.get(rule) or self._shorten(rule)).value(self)
        whole: int = number if type(number) is int else self.rules.rounded(number)
        return whole if whole > 0 else 0

    def value(self, key: str) -> Value:
        assert self.move
        self.kept[key] = self.work(self.move.values[key])
        return self.kept[key]


class _Value(Node, frozen=True, kw_only=True):
    """One of the action's values."""

    key: str
    rule: Rule

    def value(self, scope: Any) -> Any:
        kept = scope.kept
        if self.key not in kept:
            try:
                kept[self.key] = scope.work(self.rule)
            except RecursionError:
                raise FormulaError(Mistake("too_nested")) from None
        return kept[self.key]


class _Slow(Node, frozen=True, kw_only=True):
    """A name that has to be read as usual."""

    name: Name

    def value(self, scope: Any) -> Any:
        scope.reckoning.operations = 0
        return Scope(scope.reckoning, scope.me, scope.target, scope.move, scope.use).read(self.name)


class _Figure(Node, frozen=True, kw_only=True):
    """A name of the fighter or of its target, which may be known in advance. Its part reads it if not."""

    key: str
    of_target: bool

    def value(self, scope: Any) -> Any:
        fighter = scope.target if self.of_target else scope.me
        if self.key in fighter.gauges:
            return fighter.gauges[self.key]
        always, unaffected = fighter.profile.memo.known or _known(scope.rules, fighter.profile)
        found = (always if fighter.effects else unaffected).get(self.key)
        return self.parts[0].value(scope) if found is None else found


class _Dice(Node, frozen=True, kw_only=True):
    count: int
    sides: int
    bonus: int = 0

    def value(self, scope: Any) -> int:
        reckoning = scope.reckoning
        total: int = sum(reckoning.faces(reckoning.state, 0, "", 0, self.count, self.sides), self.bonus)
        return total


class _Operation(Node, frozen=True, kw_only=True):
    """A sum or a product of two."""

    left: Node
    right: Node
    operate: Callable[[Any, Any], Number]

    def value(self, scope: Any) -> Number:
        result = self.operate(self.left.value(scope), self.right.value(scope))
        return result if type(result) is int and -LIMIT <= result <= LIMIT else exact(result)


class _Compared(Node, frozen=True, kw_only=True):
    part: Node
    compare: Callable[[Any, Any], bool]
    fixed: Value

    def value(self, scope: Any) -> int:
        return 1 if self.compare(self.part.value(scope), self.fixed) else 0


def _known(rules: Rules, profile: Profile) -> tuple[dict[str, Value], dict[str, Value]]:
    """The names that never change, and those that change only under an effect."""
    always, unaffected, fighter = {}, {}, fighter_of(profile)
    for key in rules.own_names:
        reckoning = Reckoning(rules, 0)
        try:
            value = reckoning.scope(fighter).own(Name(key=key.partition(".")[0], field=key.partition(".")[2]))
        except FormulaError:
            continue
        moving = {name for _, name in reckoning.reads if name in rules.gauges or name not in rules.own_names}
        if not moving:
            unaffected[key] = value
            if not any(name in rules.effects for _, name in reckoning.reads):
                always[key] = value
    profile.memo.known = always, unaffected
    return always, unaffected


def _shortened(node: Node, scope: QuickScope, *, in_field: bool = False) -> Node:
    if isinstance(node, Name):
        return _name(node, scope, in_field=in_field)
    if not node.parts:
        return node
    parts = tuple(_shortened(part, scope, in_field=in_field) for part in node.parts)
    node = replace(node, parts=parts)
    fixed = [part.fixed if isinstance(part, Constant) else None for part in parts]
    match node, fixed:
        case tree.Brackets(), _:
            return parts[0]
        case tree.Dice(function=""), [int(count), int(sides)] if (
            0 < count <= MAX_COUNT and 0 < sides <= MAX_SIDES
        ):
            return _Dice(count=count, sides=sides)
        case tree.Dice(), _:
            return node
        case _ if None not in fixed:
            try:
                return Constant(fixed=node.value(scope))
            except FormulaError:
                return node
        case tree.If(), [condition, *_] if condition is not None:
            return parts[1 if condition else 2]
        case tree.Comparison(sign=sign), [None, other] if other is not None:
            return _Compared(part=parts[0], compare=tree.COMPARISONS[sign], fixed=other)
        case tree.Arithmetic(parts=(_Dice() as dice, *_), signs=(_, *signs)), [None, *rest]:
            return _with_bonus(dice, signs, rest) or node
        case tree.Arithmetic(parts=(left, right), signs=(_, sign)), _:
            return _Operation(left=left, right=right, operate=tree.ARITHMETIC[sign])
    return node


def _with_bonus(dice: _Dice, signs: Sequence[str], terms: Sequence[Value | None]) -> _Dice | None:
    bonus = dice.bonus
    for sign, term in zip(signs, terms, strict=True):
        if sign not in "+-" or not isinstance(term, int) or abs(term) > LIMIT // 1000:
            return None
        bonus += term if sign == "+" else -term
    return replace(dice, bonus=bonus)


def _name(name: Name, scope: QuickScope, *, in_field: bool) -> Node:
    """A field's formula takes its place, but not those of the fields that it reads in turn."""
    rules, move, profile, key = scope.rules, scope.move, scope.me.profile, dotted(name)
    if name.owner == "action":
        assert scope.use
        assert scope.use.entry
        return _field(scope.use.entry, key, scope)
    if not name.owner and move and key in move.values:
        return _Value(key=key, rule=move.values[key])
    if name.owner == "attack" or key not in rules.own_names:
        return name
    always = (profile.memo.known or _known(rules, profile))[0]
    if not name.owner and key in always:
        return Constant(fixed=always[key])
    if not name.owner and name.field and not in_field:
        return _field(profile.gear.get(name.key) or rules.gear[name.key].empty, name.field, scope)
    return _Figure(key=key, of_target=bool(name.owner), parts=(_Slow(name=name),))


def _field(row: Row, key: str, scope: QuickScope) -> Node:
    if key in row.texts:
        return Constant(fixed=row.texts[key])
    return _shortened(row.rules[key].formula.root, scope, in_field=True)
