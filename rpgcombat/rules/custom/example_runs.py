"""Plays one blow outside any combat: for the editor's trials, and to check or to write a worked example."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ..events import Event
from ..fight import Fight
from ..formulas.mistakes import FormulaError, Mistake
from ..formulas.values import Value
from ..refusals import Refusal
from ..rollers import Roller
from ..state import Plan
from . import blows, checking, events, prices, sheets
from .cursor import Findings
from .definitions import NO_DEFENCE, Row
from .documents import Document
from .examples import Example, Model
from .forecasts import Aim
from .ruleset import Rules
from .scopes import Reckoning
from .state import Fighter, Held, State, Use

FOR_ONESELF = "self"


def state_of(aim: Aim) -> State:
    """Its fighters are 1 and 2, unless the actor is its own target."""
    fighters = list({one.id: one for one in (aim.actor, aim.target)}.values())
    return State(ruleset=aim.rules, fighters=fighters, round=aim.round, opened=True).copy()


def paid(aim: Aim) -> tuple[Aim, prices.Price | Refusal]:
    """X14. If the action would be refused, nothing is paid. Raises FormulaError."""
    actor = aim.actor.twin()
    target = actor if aim.target.id == actor.id else aim.target
    scope = Reckoning(aim.rules, aim.round).scope(actor, target, aim.action, aim.use)
    price = prices.price_of(scope, points_left=prices.points_of(aim.rules, aim.round, actor))
    if not isinstance(price, Refusal):
        prices.pay(actor, price)
    return aim._replace(actor=actor, target=target), price


@dataclass(frozen=True)
class Played:
    state: State
    events: list[Event]
    faces: list[int]
    target: int

    @property
    def failure(self) -> Mistake | None:
        return next((one.mistake for one in self.events if isinstance(one, events.Failed)), None)

    @property
    def outcome(self) -> int:
        """Counted from 1, or 0 if a formula failed first."""
        return next((one.outcome + 1 for one in self.events if isinstance(one, events.Struck)), 0)

    def amounts(self, sign: int) -> Counter[str]:
        """What the target loses (-1) or gains (1), by gauge."""
        totals = Counter[str]()
        for event in self.events:
            if isinstance(event, events.GaugeMoved) and event.fighter == self.target:
                totals[event.gauge] += max(event.amount * sign, 0)
        return totals


class _Noting:
    def __init__(self, roller: Roller) -> None:
        self.roller, self.noted = roller, list[int]()

    def faces(self, *roll: Any) -> tuple[int, ...]:
        self.noted += (faces := self.roller.faces(*roll))
        return faces


def play(aim: Aim, roller: Roller) -> Played:
    """The action is paid if it can be, and strikes once. Raises FormulaError if its price fails."""
    aim, price = paid(aim)
    state, noting, use = state_of(aim), _Noting(roller), aim.use
    fight = Fight(state, noting)
    costs = {} if isinstance(price, Refusal) else price.costs
    entry, number = use.entry.name if use.entry else "", use.input if aim.action.input else None
    fight.tell(events.Paid(aim.actor.id, use.action, aim.target.id, entry, number, costs))
    blows.strike(fight, state.fighter(aim.actor.id), use, state.fighter(aim.target.id), Plan())
    return Played(state, fight.events, noting.noted, aim.target.id)


# Checking an example


class _Given:
    """Faces that are left over do no harm: a miss rolls no damage."""

    def __init__(self, faces: Iterable[int]) -> None:
        self.left = list(faces)

    def faces(self, state: object, actor: int, purpose: str, receiver: int, count: int, sides: int) -> Any:
        faces, self.left = self.left[:count], self.left[count:]
        if len(faces) < count:
            raise FormulaError(Mistake("example_needs_dice", f"{count}d{sides}"))
        if max(faces) > sides:
            raise FormulaError(Mistake("example_face", str(max(faces)), sides))
        return tuple(faces)


@dataclass(frozen=True)
class Verdict:
    example: Example
    misses: Sequence[Mistake]
    played: Played | None = None


def _fighter(rules: Rules, model: Model, fighter_id: int) -> Fighter:
    sheet = sheets.Sheet(
        level=model.level, stats=model.stats, maxima=model.maxima, gauges=model.gauges, gear=model.gear
    )
    name = model.name or "AB"[fighter_id - 1]
    fighter = sheets.fighter_of(sheets.profile_of(rules, sheet), fighter_id, name, str(fighter_id))
    fighter.effects = [Held(key) for key in model.effects]
    return fighter


def _aim(rules: Rules, example: Example) -> Aim:
    action, actor = rules.actions[example.action], _fighter(rules, example.actor, 1)
    target = actor if action.target == FOR_ONESELF else _fighter(rules, example.target, 2)
    target.out = action.target == "fallen"
    lowest = action.input.minimum if action.input else 0
    number = lowest if example.input is None else example.input
    use = Use(action=action.key, entry=example.entry, input=number, answer=example.defence or NO_DEFENCE)
    return Aim(rules, example.round, actor, target, use)


def verdict(rules: Rules, example: Example) -> Verdict:
    found = Findings(list(example.misfits))
    rows = [*example.actor.gear.values(), *example.target.gear.values(), *filter(None, [example.entry])]
    if not found.mistakes and rows:
        checking.check(rules.definitions, rows, found)
    if found.mistakes:
        return Verdict(example, found.mistakes)
    try:
        played = play(_aim(rules, example), _Given(example.dice))
    except FormulaError as error:
        return Verdict(example, [error.mistake])
    if played.failure:
        return Verdict(example, [played.failure])
    return Verdict(example, list(_misses(rules, example, played)), played)


def _misses(rules: Rules, example: Example, played: Played) -> Iterator[Mistake]:
    if not (example.outcome or example.loses or example.gains):
        yield Mistake("example_expects_nothing")
    if example.outcome not in (0, played.outcome):
        labels = dict(enumerate((one.label for one in rules.actions[example.action].outcomes), 1))
        got, wanted = (labels.get(one) or str(one) for one in (played.outcome, example.outcome))
        yield Mistake("example_outcome", got, detail=wanted)
    for code, sign, expected in (("example_loses", -1, example.loses), ("example_gains", 1, example.gains)):
        for gauge, amount in expected.items():
            if (found := played.amounts(sign)[gauge]) != amount:
                yield Mistake(code, f"{found} {rules.gauges[gauge].label}", detail=str(amount))


# Writing one


def written(aim: Aim, played: Played) -> Document:
    """The example that this blow is, with no label."""
    rules, use = aim.rules, aim.use
    example = {
        "action": use.action,
        "entry": _cells(rules, use.entry) if use.entry else None,
        "input": use.input if aim.action.input else None,
        "defence": use.answer if use.answer in rules.defences else None,
        "dice": played.faces,
        "outcome": played.outcome,
        "loses": dict(+played.amounts(-1))
        or ({rules.health: 0} if aim.action.target in ("enemy", "enemies") else None),
        "gains": dict(+played.amounts(1)),
        "actor": _model(rules, aim.actor),
        "target": _model(rules, aim.target) if aim.target.id != aim.actor.id else None,
    }
    return _filled(example)


def _filled(table: Document) -> Document:
    return {key: value for key, value in table.items() if value not in (None, {}, [])}


def _cells(rules: Rules, row: Row) -> Document:
    fields = rules.lists[row.of].fields
    return row.formulas | {key: fields[key].choices.get(text, text) for key, text in row.texts.items()}


def _figure(rules: Rules, key: str, value: Value) -> str | int | Decimal:
    if isinstance(value, str):
        return rules.stats[key].choices[value]
    return value if isinstance(value, int) else round(Decimal(value.numerator) / value.denominator, 9)


def _model(rules: Rules, fighter: Fighter) -> Document:
    profile = fighter.profile
    full = profile.maxima | profile.starts
    model = {
        "name": fighter.name,
        "level": profile.level,
        "stats": {key: _figure(rules, key, value) for key, value in profile.figures.items()},
        "maxima": {key: top for key, top in profile.maxima.items() if not rules.gauges[key].maximum},
        "gauges": {key: value for key, value in fighter.gauges.items() if value != full[key]},
        "gear": {slot: _cells(rules, row) for slot, row in profile.gear.items()},
        "effects": [held.key for held in fighter.effects],
    }
    return _filled(model)
