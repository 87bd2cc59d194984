"""Every formula of a ruleset, with what it may read where it stands (X4, X6, X9, X10, X14 and X17)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..formulas.mistakes import Place
from ..formulas.parser import parse
from .definitions import AREAS, MAX_POINTS, MAX_REPEATS, Definitions, Listed, Move, Row, Rule, Slot, Step


@dataclass(frozen=True)
class Context:
    """By default, a fighter's own names and no dice."""

    move: Move | None = None
    """The action or the defence in which it stands. There is then a target."""
    is_defence: bool = False
    is_field: bool = False
    """An entry's field has the input, but neither the values nor the other fields."""
    dice: Literal["none", "through_values", "any"] = "none"
    is_for_all_targets: bool = False
    is_on_joining: bool = False


@dataclass(frozen=True)
class Site:
    rule: Rule
    context: Context
    defines: Place | None = None
    """What other formulas read it as. Each row's formula for a field defines that field."""
    may_be_text: bool = False
    limit: tuple[int, str] | None = None
    """The highest that it may be, and the code of that mistake."""


OWN, ROLLED = Context(), Context(dice="any")
_POINTS, _REPEATS = (MAX_POINTS, "too_many_points"), (MAX_REPEATS, "too_many_times")


def sites(rules: Definitions, rows: Iterable[Row]) -> Iterator[Site]:
    for stat in rules.stats.values():
        yield from _site(stat.formula, OWN, defines=("stats", stat.key), may_be_text=True)
    for gauge in rules.gauges.values():
        joining = Context(is_on_joining=True)
        yield from _site(gauge.maximum, joining, defines=("gauges", gauge.key, "max"))
        yield from _site(gauge.start, joining)
    yield from _fields(rules, rows)
    yield from _site(rules.round.order, ROLLED)
    yield from _site(rules.round.actions, OWN, limit=_POINTS)
    yield from _site(rules.round.out, OWN)
    yield from _steps(rules.round.each_turn, ROLLED)
    for action in rules.actions.values():
        yield from _move(("actions", action.key), action, Context(action))
    for defence in rules.defences.values():
        yield from _move(("defences", defence.key), defence, Context(defence, is_defence=True))
    for effect in rules.effects.values():
        yield from _site(effect.turns, ROLLED)
        yield from _site(effect.skips, ROLLED)
        yield from (Site(rule, OWN) for rule in effect.modifiers.values())
        yield from _steps(effect.each_turn, ROLLED)


def place_of(listed: Listed) -> Place:
    return ("gear" if isinstance(listed, Slot) else "actions", listed.key)


def _site(
    rule: Rule | None,
    context: Context,
    *,
    defines: Place | None = None,
    may_be_text: bool = False,
    limit: tuple[int, str] | None = None,
) -> list[Site]:
    return [Site(rule, context, defines, may_be_text, limit)] if rule else []


def _fields(rules: Definitions, rows: Iterable[Row]) -> Iterator[Site]:
    """A row's plain number can be at fault in no way, and rows often repeat a formula: both are left out."""
    lists: dict[str, Listed] = {**rules.actions, **rules.gear}
    seen = set[tuple[str, str, str]]()
    for row in (*(listed.empty for listed in lists.values()), *rows):
        listed = lists[row.of]
        context = replace(ROLLED, move=listed, is_field=True) if isinstance(listed, Move) else ROLLED
        for key, text in row.formulas.items():
            field = (*place_of(listed), "fields", key)
            if (row.of, key, text) not in seen and not (row.name and text.isascii() and text.isdigit()):
                seen.add((row.of, key, text))
                place = ("catalogue", row.of, row.name, key) if row.name else (*field, "default")
                yield Site(Rule(parse(text), place), context, field)


def _steps(steps: Sequence[Step], context: Context) -> Iterator[Site]:
    for step in steps:
        for rule in (step.condition, step.amount, step.turns):
            yield from _site(rule, context)


def _move(place: Place, move: Move, context: Context) -> Iterator[Site]:
    rolled = replace(context, dice="any")
    for key, rule in move.values.items():
        yield Site(rule, rolled, (*place, "values", key), may_be_text=True)
    before = replace(context, is_for_all_targets=move.target in AREAS)
    yield from _site(move.points, before, limit=_POINTS)
    yield from _site(move.repeat, before, limit=_REPEATS)
    for condition in (move.requires, move.uses, move.cooldown, *move.cost.values()):
        yield from _site(condition, before)
    for outcome in move.outcomes:
        yield from _site(outcome.when, replace(context, dice="through_values"))
        yield from _site(outcome.through, replace(context, dice="through_values"))
        yield from _steps(outcome.then, rolled)
