"""C9 under a forum's own rules: armour is whatever its actions take off their damage for the target."""

from collections.abc import Iterator, Sequence

from ..dice import Dice, Roll
from ..events import Stopped
from ..formulas.mistakes import FormulaError
from ..formulas.tree import Arithmetic, Name
from .definitions import Move, Rule
from .ruleset import Rules
from .scopes import Reckoning
from .state import Fight, Fighter


def kinds(rules: Rules) -> tuple[str, ...]:
    """Each is a stat's key, or `slot.field`."""
    names = (
        name
        for move in rules.actions.values()
        for rule in _damage_rules(rules, move)
        for name in _subtracted(rule)
        if name.owner == "target" and (name.field or name.key in rules.stats)
    )
    return tuple(dict.fromkeys(f"{name.key}.{name.field}" if name.field else name.key for name in names))


def _damage_rules(rules: Rules, move: Move) -> list[Rule]:
    """The amounts of health that the action takes, and the values that they read."""
    steps = (step for outcome in move.outcomes for step in outcome.then if not step.on_self)
    found = [one.amount for one in steps if one.amount and (one.kind, one.key) == ("lose", rules.health)]
    for rule in found:
        for name in rule.formula.names:
            if not name.owner and name.key in move.values and move.values[name.key] not in found:
                found.append(move.values[name.key])
    return found


def _subtracted(rule: Rule) -> Iterator[Name]:
    for node in rule.formula.root.walk():
        if isinstance(node, Arithmetic):
            signed = zip(node.signs, node.parts, strict=True)
            yield from (part for sign, part in signed if sign == "-" and isinstance(part, Name))


def stopped(fight: Fight, target: Fighter, kind: str) -> Stopped:
    """A formula that fails stops nothing: the GM is already ruling."""
    rules, rolls = fight.state.ruleset, list[Roll]()

    def throw(count: int, sides: int, summed: bool, purpose: str) -> Sequence[int]:
        rolls.append(fight.roll(Dice(count, sides), "armour", target))
        return rolls[-1].faces

    key, _, field = kind.partition(".")
    try:
        value = Reckoning(rules, fight.state.round, throw).scope(target).own(Name(key=key, field=field))
    except FormulaError:
        value = 0
    return Stopped(kind, 0 if isinstance(value, str) else max(rules.rounded(value), 0), tuple(rolls))
