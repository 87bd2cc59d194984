"""X16 and X18: working steps out, then applying them. X11: going out. X19: a formula that fails."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from ..dice import Roll
from ..formulas.mistakes import FormulaError
from ..state import FAILURE
from . import events
from .definitions import Effect, Rule, Step
from .ruleset import Rules
from .scopes import SHEET, Reckoning, Scope
from .shortcuts import Unread
from .state import Change, Fight, Fighter, Held, Question, Turn

_NOBODY: tuple[int, ...] = ()


def worked_out(scope: Scope, steps: Sequence[Step]) -> list[Change]:
    changes, rules = [], scope.rules
    for step in steps:
        key = step.key
        if step.from_entry:
            assert scope.use
            assert scope.use.entry
            if not (key := scope.use.entry.texts[key]):
                continue
        label = (rules.gauges if step.amount else rules.effects)[key].label
        if step.condition and not scope.work(step.condition, "if", label):
            continue
        bearer, amount, told = scope.me if step.on_self else scope.target, None, _NOBODY
        if step.amount:
            amount = scope.whole(step.amount, step.kind, label)
            told = scope.gauges_told()
        elif step.turns:
            amount = scope.whole(step.turns, "turns", label)
        elif step.kind == "add":
            amount = duration(scope.reckoning, bearer, rules.effects[key])
        changes.append(Change(bearer.id, step.kind, key, amount, told))
    return changes


def settled_ticks(rules: Rules, fighter: Fighter, effect: str) -> list[Change] | None:
    """What an `each_turn` list does, if that is the same at every turn."""
    memo, key = fighter.profile.memo.ticks, (effect, fighter.id)
    if key not in memo:
        reckoning, memo[key] = Reckoning(rules, 0), None
        with suppress(FormulaError):  # as when it rolls
            changes = worked_out(reckoning.scope(fighter), rules.each_turn(effect))
            memo[key] = changes if reckoning.is_settled() else None
    settled: list[Change] | None = memo[key]
    return settled


def duration(reckoning: Reckoning, bearer: Fighter, effect: Effect) -> int | None:
    if not effect.turns:
        return None
    if effect.turns.formula.names:
        reckoning.reads.add((bearer.id, SHEET))
    return reckoning.scope(bearer).whole(effect.turns, "turns", effect.label)


def apply(fight: Fight, changes: Iterable[Change], by: int = 0) -> None:
    """`by` is the fighter whose blow or defence they come from."""
    rules = fight.state.ruleset
    for change in changes:
        fighter, key = fight.state.fighters[change.fighter - 1], change.key
        if key not in fighter.gauges:
            _change_effect(fight, fighter, change)
            continue
        amount = (change.amount or 0) if change.kind == "gain" else -(change.amount or 0)
        moved = fighter.move_gauge(key, amount)
        if fight.explains:
            told, is_health, is_gain = change.tells_gauges, key == rules.health, change.kind == "gain"
            fight.tell(events.GaugeMoved(fighter.id, key, amount, moved, by, told, is_health, is_gain))
        if rules.ending_when_hurt and by and moved < 0 and key == rules.health:
            for effect in rules.ending_when_hurt:
                end_effect(fight, fighter, effect, "hurt")


def _change_effect(fight: Fight, fighter: Fighter, change: Change) -> None:
    if change.kind == "remove":
        end_effect(fight, fighter, change.key, "removed")
    elif (
        added := add_effect(fighter, fight.state.ruleset.effects[change.key], change.amount)
    ) and fight.explains:
        fight.tell(added)


def add_effect(fighter: Fighter, effect: Effect, turns: int | None) -> events.EffectAdded | None:
    if turns == 0:
        return None
    held = [one for one in fighter.effects if one.key == effect.key]
    if not held or (effect.again == "stack" and len(held) < effect.max_stacks):
        fighter.effects.append(Held(effect.key, turns, effect.lasting, fresh=True))
        return events.EffectAdded(fighter.id, effect.key, turns, len(held) + 1)
    if effect.again in ("stack", "ignore"):
        return events.EffectAdded(fighter.id, effect.key, stacks=len(held), ignored=True)
    if effect.again == "extend":
        turns = None if turns is None or held[0].turns is None else turns + held[0].turns
    held[0].turns, held[0].fresh = turns, True
    return events.EffectAdded(fighter.id, effect.key, turns)


def end_effect(fight: Fight, fighter: Fighter, key: str, cause: events.Ending) -> None:
    if fighter.stacks(key):
        fighter.effects = [held for held in fighter.effects if held.key != key]
        fight.tell(events.EffectEnded(fighter.id, key, cause))


def check_out(fight: Fight, *touched: Fighter, alone: bool = False) -> None:
    """X11, for everyone unless `alone`. If it goes by health, only those `touched` can have changed."""
    formula = fight.state.ruleset.round.out
    for fighter in fight.state.fighters if formula and not alone else touched:
        is_out = _is_out(fight, fighter, formula) if formula else fighter.hp <= 0
        if is_out != fighter.out and not fighter.removed:
            fighter.out = not fighter.out
            fight.tell(events.WentOut(fighter.id) if fighter.out else events.StoodUp(fighter.id))
            if fighter.out:
                fighter.effects = [held for held in fighter.effects if held.lasting]


def _is_out(fight: Fight, fighter: Fighter, formula: Rule) -> bool:
    state = fight.state
    reckoning = (
        Reckoning(state.ruleset, state.round - (not state.opened))
        if fight.explains
        else fight.kept or Unread(fight)
    )
    try:
        return not fighter.removed and bool(reckoning.scope(fighter).work(formula))
    except FormulaError as error:
        fail(fight, fighter, error)
        return fighter.out


def fail(fight: Fight, fighter: Fighter, error: FormulaError, rolls: tuple[Roll, ...] = ()) -> None:
    """The round stops for the GM's ruling, even between two turns."""
    state = fight.state
    fight.tell(events.Failed(fighter.id, error.mistake, rolls))
    state.question = state.question or Question(kind=FAILURE, fighter=fighter.id, mistake=error.mistake)
    state.turn = state.turn or Turn(fighter=fighter.id, over=True)
