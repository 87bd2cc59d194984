"""Staff's own worked examples: one blow between two fighters, with given dice, and what it should do.

An example holds all that it needs, so it travels in a file. `example_runs.py` plays it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from ..formulas.mistakes import Mistake, Place
from ..formulas.values import Value
from . import reading
from .cursor import Cursor, Findings
from .definitions import Definitions, Listed, Row
from .documents import Document

MAX_EXAMPLES = 50
MAX_FACES = 1000
_KEYS = ("label", "action", "entry", "input", "round", "defence", "actor", "target", "dice")
_EXPECTED = ("outcome", "loses", "gains")
_SHAPE = ("unknown_key", "missing", "too_many", "text_too_long", "wants_", "at_least")


@dataclass(frozen=True)
class Model:
    """A fighter in an example. What it leaves out has its default."""

    name: str
    level: int
    stats: dict[str, Value]
    maxima: dict[str, int]
    gauges: dict[str, int]
    gear: dict[str, Row]
    effects: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    label: str
    action: str
    entry: Row | None
    input: int | None
    round: int
    defence: str
    actor: Model
    target: Model
    dice: tuple[int, ...]
    """The faces, in the order in which they are rolled. A named die's is its place, from 1."""
    outcome: int
    """Counted from 1. With 0, any will do."""
    loses: dict[str, int]
    gains: dict[str, int]
    """Both are the target's, by gauge, whatever its bounds."""
    found: Findings

    @property
    def misfits(self) -> list[Mistake]:
        """What it names that the rules lack. That fails the example, and leaves the rules playable."""
        return [one for one in self.found.mistakes if not one.code.startswith(_SHAPE)]


def read(document: Document, rules: Definitions, found: Findings) -> list[Example]:
    """Only the mistakes of shape go to `found`."""
    items = Cursor(document, (), found)["examples"].items(MAX_EXAMPLES)
    examples = [_example(Cursor(at.raw, at.place, Findings()), rules) for at in items]
    for mistake in (one for example in examples for one in example.found.mistakes):
        if mistake.code.startswith(_SHAPE):
            found.add(mistake)
    return examples


def _known(rules: Definitions, section: str) -> dict[str, Place]:
    return {key: (section, key) for key in getattr(rules, section)}


def _by_key(at: Cursor, known: Mapping[str, Place], code: str) -> dict[str, Cursor]:
    members = at.members(reading.MAX_OTHERS)
    return {key: one for one in members if (key := one.refer(known, code, is_key=True))}


def _check_flat(*tables: Cursor) -> None:
    """Whatever the rules define, each holds only numbers and texts."""
    for one in (one for table in tables for one in table.members(reading.MAX_OTHERS)):
        if not isinstance(one.raw, str):
            one.number()


def _amounts(at: Cursor, rules: Definitions) -> dict[str, int]:
    return {key: one.whole(0) for key, one in _by_key(at, _known(rules, "gauges"), "no_gauge").items()}


def _row(at: Cursor, of: Listed, rules: Definitions) -> Row:
    return replace(reading.read_row(at, of, _known(rules, "effects")), name=of.label)


def _example(at: Cursor, rules: Definitions) -> Example:
    at.allow(*_KEYS, *_EXPECTED)
    _check_flat(at["entry"], at["loses"], at["gains"])
    key = at["action"].required().refer(_known(rules, "actions"), "no_move")
    action = rules.actions.get(key)
    return Example(
        label=at["label"].text(),
        action=key,
        entry=_row(at["entry"], action, rules) if action and action.entries else None,
        input=at["input"].whole(0) if at["input"] else None,
        round=at["round"].whole(1, at_least=1),
        defence=at["defence"].refer(_known(rules, "defences"), "no_defence"),
        actor=_model(at["actor"], rules),
        target=_model(at["target"], rules),
        dice=tuple(one.whole(1, at_least=1) for one in at["dice"].items(MAX_FACES)),
        outcome=at["outcome"].whole(0, at_least=1),
        loses=_amounts(at["loses"], rules),
        gains=_amounts(at["gains"], rules),
        found=at.found,
    )


def _model(at: Cursor, rules: Definitions) -> Model:
    at.allow("name", "level", "stats", "maxima", "gauges", "gear", "effects")
    _check_flat(at["stats"], at["maxima"], at["gauges"], *at["gear"].members(reading.MAX_OTHERS))
    stats: dict[str, Any] = {}
    for key, one in _by_key(at["stats"], _known(rules, "stats"), "unknown_name").items():
        choices, is_text = rules.stats[key].choices, isinstance(one.raw, str)
        if is_text != bool(choices):
            one.fault("text_as_number" if is_text else "number_as_text", one.value())
        else:
            stats[key] = one.among(choices, "") if choices else one.number()
    gear = _by_key(at["gear"], _known(rules, "gear"), "no_list")
    effects = at["effects"].items(reading.MAX_OTHERS)
    return Model(
        name=at["name"].text(reading.MAX_NAME),
        level=at["level"].whole(1, at_least=0),
        stats=stats,
        maxima=_amounts(at["maxima"], rules),
        gauges=_amounts(at["gauges"], rules),
        gear={key: _row(one, rules.gear[key], rules) for key, one in gear.items()},
        effects=tuple(one.refer(_known(rules, "effects"), "no_effect") for one in effects),
    )
