"""X16 and X18: working steps out, then applying them. X11: going out. X19: a formula that fails."""

from collections.abc import Iterable, Sequence

from ..dice import Roll
from ..formulas.mistakes import FormulaError
from ..state import FAILURE
from . import events
from .definitions import Effect, Step
from .scopes import Reckoning, Scope
from .state import Change, Fight, Fighter, Held, Question, Turn


def worked_out(scope: Scope, steps: Sequence[Step]) -> list[Change]:
    changes, rules = [], scope.rules
    for step in steps:
        key = step.key
        if step.from_entry:
            assert scope.use
            assert scope.use.entry
            if not (key := scope.use.entry.texts[key]):
                continue
        label = (rules.gauges[key] if step.amount else rules.effects[key]).label
        if step.condition and not scope.work(step.condition, "if", label):
            continue
        bearer, amount, told = scope.me if step.on_self else scope.target, None, tuple[int, ...]()
        if step.amount:
            amount = scope.whole(step.amount, step.kind, label)
            told = scope.gauges_told()
        elif step.turns:
            amount = scope.whole(step.turns, "turns", label)
        elif step.kind == "add":
            amount = duration(scope.reckoning, bearer, rules.effects[key])
        changes.append(Change(bearer.id, step.kind, key, amount, told))
    return changes


def duration(reckoning: Reckoning, bearer: Fighter, effect: Effect) -> int | None:
    return reckoning.scope(bearer).whole(effect.turns, "turns", effect.label) if effect.turns else None


def apply(fight: Fight, changes: Iterable[Change], by: int = 0) -> None:
    """`by` is the fighter whose blow or defence they come from."""
    state = fight.state
    rules = state.ruleset
    for change in changes:
        fighter, kind, key = state.fighters[change.fighter - 1], change.kind, change.key
        if kind == "add":
            if added := add_effect(fighter, rules.effects[key], change.amount):
                fight.tell(added)
        elif kind == "remove":
            end_effect(fight, fighter, key, "removed")
        else:
            amount = (change.amount or 0) * (1 if kind == "gain" else -1)
            moved = fighter.move_gauge(key, amount)
            is_health = key == rules.health
            told = change.tells_gauges
            fight.tell(events.GaugeMoved(fighter.id, key, amount, moved, by, told, is_health, kind == "gain"))
            if by and moved < 0 and fighter.effects and is_health:
                for held in [one for one in fighter.effects if rules.effects[one.key].ends_when_hurt]:
                    end_effect(fight, fighter, held.key, "hurt")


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


def check_out(fight: Fight, fighters: Iterable[Fighter] | None = None) -> None:
    """X11, by default for everyone."""
    state = fight.state
    formula = state.ruleset.round.out
    for fighter in state.fighters if fighters is None else fighters:
        out = fighter.hp <= 0
        if formula and not fighter.removed:
            reckoning = Reckoning(state.ruleset, state.round - (not state.opened))
            try:
                out = bool(reckoning.scope(fighter).work(formula))
            except FormulaError as error:
                fail(fight, fighter, error)
                continue
        if out != fighter.out and not fighter.removed:
            fighter.out = out
            fight.tell(events.WentOut(fighter.id) if out else events.StoodUp(fighter.id))
            if out:
                fighter.effects = [held for held in fighter.effects if held.lasting]


def fail(fight: Fight, fighter: Fighter, error: FormulaError, rolls: tuple[Roll, ...] = ()) -> None:
    """The round stops for the GM's ruling, even between two turns."""
    state = fight.state
    fight.tell(events.Failed(fighter.id, error.mistake, rolls))
    state.question = state.question or Question(kind=FAILURE, fighter=fighter.id, mistake=error.mistake)
    state.turn = state.turn or Turn(fighter=fighter.id, over=True)
