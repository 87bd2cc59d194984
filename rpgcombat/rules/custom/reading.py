"""From a document to definitions. It checks the shape and the keys; `checking.py` checks the formulas."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, get_args

from ..formulas.mistakes import Place
from ..formulas.values import ROUNDINGS, fold
from . import keys
from . import reading_figures as figures
from .cursor import Cursor, Findings
from .definitions import (
    Again,
    Definitions,
    Effect,
    Field,
    Input,
    Listed,
    Move,
    Outcome,
    Round,
    Row,
    Rule,
    Slot,
    Step,
    StepKind,
    Target,
)
from .documents import FORMAT, Document

MAX_NAME = 60
"""Of a ruleset, and of a row."""
MAX_STEPS = MAX_OUTCOMES = 20
MAX_ROWS = 5000
MAX_VERBS = 30
MAX_STACKS = 1000
"""Whatever `max_stacks` says: an effect that adds itself doubles at each turn."""
LIMITS = {"stats": 60, "gauges": 6, "actions": 100, "defences": 100, "effects": 100, "gear": 30}
"""X20. Any other list of definitions has `MAX_OTHERS`."""
MAX_OTHERS = 1000
MAX_FIELDS = 60

_MOVE_KEYS = ("values", "outcomes", "requires", "cost", "uses", "cooldown", "verbs")

T = TypeVar("T")


def read(document: Document, found: Findings) -> Definitions:
    """What can be made of it. The mistakes go to `found`."""
    return _Reader(Cursor(document, (), found)).definitions()


def read_row(at: Cursor, of: Listed, effects: Mapping[str, Place]) -> Row:
    """`at` is a row of the catalogue: its key is the row's name."""
    if not at.key.strip():
        at.fault("missing", "name")
    elif len(at.key) > MAX_NAME:
        at.fault("text_too_long", limit=MAX_NAME)
    section = "gear" if isinstance(of, Slot) else "actions"
    fields = {key: (section, of.key, "fields", key) for key in of.fields}
    given = {}
    for cell in at.members():
        if key := cell.refer(fields, "no_field", is_key=True):
            given[key] = _cell(cell, of.fields[key], effects)
    return of.row(at.key.strip(), given)


def _cell(at: Cursor, field: Field, effects: Mapping[str, Place]) -> str:
    if field.kind == "choice":
        return at.among(field.choices, field.default)
    if field.kind == "effect":
        return at.refer(effects, "no_effect") if at.raw else at.text()
    rule = at.rule()
    return rule.formula.text or "0" if rule else field.default


class _Reader:
    def __init__(self, top: Cursor) -> None:
        self.top = top
        self.sections = {
            section: list(top[section].members(LIMITS.get(section, MAX_OTHERS)))
            for section in (*keys.NAMES, *keys.MOVES)
        }
        self.known = {section: {at.key: at.place for at in all_} for section, all_ in self.sections.items()}
        self.names = {key + keys.MAXIMUM for key in self.known["gauges"]}
        """The keys that formulas read, as far as they have been met."""

    def definitions(self) -> Definitions:
        top = self.top
        top.allow("format", "name", "rounding", "round", "catalogue", "examples", *self.sections)
        if type(top["format"].raw) is not int or top["format"].raw != FORMAT:
            top["format"].fault("format", limit=FORMAT)
        if not (name := top["name"].text(MAX_NAME)):
            top["name"].fault("missing", "name")
        if not self.sections["gauges"]:
            top["gauges"].fault("too_few")
        self._check_keys()
        rules = Definitions(
            name=name,
            rounding=top["rounding"].among(list(ROUNDINGS), "down"),
            stats=self._each("stats", figures.stat),
            gauges=self._each("gauges", figures.gauge),
            tables=self._each("tables", figures.table),
            dice=self._each("dice", figures.die),
            gear=self._each("gear", self._slot),
            round=self._round(top["round"]),
            actions=self._each("actions", self._action),
            defences=self._each("defences", self._defence),
            effects=self._each("effects", self._effect),
            spellings=top.found.spellings,
        )
        rules.rows = self._catalogue(top["catalogue"], rules.lists())
        return rules

    def _each(self, section: str, read_one: Callable[[Cursor], T]) -> dict[str, T]:
        return {at.key: read_one(at) for at in self.sections[section]}

    # Keys

    def _check_keys(self) -> None:
        moves = set(self.known["gear"])
        for section, members in self.sections.items():
            taken = moves if section in keys.MOVES else self.names
            for at in members:
                self._check_key(at, at.key, section, taken)
                taken.add(at.key)

    @staticmethod
    def _check_key(at: Cursor, key: str, section: str, *taken: set[str]) -> None:
        if code := keys.why_not(key, section):
            at.fault(code, key, mends=(keys.key_for(key[:200], section),) if code == "bad_key" else ())
        elif any(key in one for one in taken):
            at.fault("taken", key)

    def _references(self, at: Cursor, known: Mapping[str, Place], code: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for item in at.items(MAX_OTHERS) if (key := item.refer(known, code))))

    def _rules_by(self, at: Cursor, known: Mapping[str, Place], code: str) -> dict[str, Rule]:
        found = ((one.refer(known, code, is_key=True), one.rule()) for one in at.members(MAX_OTHERS))
        return {key: rule for key, rule in found if key and rule}

    # Fields and rows

    def _slot(self, at: Cursor) -> Slot:
        return Slot(**figures.naming(at, "fields"), fields=dict(self._fields(at["fields"])))

    def _fields(self, table: Cursor, *more_keys: str) -> Iterator[tuple[str, Field]]:
        for at in table.members(MAX_FIELDS):
            self._check_key(at, at.key, "fields")
            named = figures.naming(at, "default", "choices", *more_keys)
            if more_keys and at["effect"].flag():
                at.forbid(("choices",), "effect")
                blank = Field(**named, kind="effect", default="")
            elif at["choices"]:
                choices = figures.choices(at["choices"])
                blank = Field(**named, kind="choice", default=next(iter(choices)), choices=choices)
            else:
                blank = Field(**named, kind="formula", default="0")
            default = _cell(at["default"], blank, self.known["effects"])
            yield at.key, Field(**named, kind=blank.kind, default=default, choices=blank.choices)

    def _catalogue(self, table: Cursor, lists: Mapping[str, Listed]) -> dict[str, Row]:
        places = self.known["actions"] | self.known["gear"]
        known, rows = {key: places[key] for key in lists}, dict[str, Row]()
        for listing in table.members():
            key = listing.refer(known, "no_list", is_key=True)
            for at in listing.members() if key else ():
                if len(rows) == MAX_ROWS:
                    table.fault("too_many", limit=MAX_ROWS)
                    return rows
                if (name := fold(at.key[:1000])) in rows:
                    at.fault("twice", at.key)
                rows[name] = read_row(at, lists[key], self.known["effects"])
        return rows

    # Steps

    def _steps(self, at: Cursor, effect_fields: Mapping[str, Place] | None = None) -> tuple[Step, ...]:
        """With no `effect_fields`, they are played at each turn."""
        return tuple(step for item in at.items(MAX_STEPS) if (step := self._step(item, effect_fields)))

    def _step(self, at: Cursor, effect_fields: Mapping[str, Place] | None) -> Step | None:
        at.allow(*get_args(StepKind), "amount", "turns", "on", "if")
        kinds: list[StepKind] = [kind for kind in get_args(StepKind) if at[kind]]
        if len(kinds) != 1:
            at.fault("one_of", detail=", ".join(get_args(StepKind)))
            return None
        [kind] = kinds
        if kind in ("lose", "gain"):
            at.forbid(("turns",), kind)
            at["amount"].required()
            key = at[kind].refer(self.known["gauges"], "no_gauge")
        else:
            at.forbid(("amount",) if kind == "add" else ("amount", "turns"), kind)
            key = at[kind].refer({**self.known["effects"], **(effect_fields or {})}, "no_effect")
        on = at["on"].among(("target", "self"), "")
        if effect_fields is None and on == "target":
            at["on"].fault("only_the_bearer")
        return Step(
            kind=kind,
            key=key.removeprefix("action."),
            from_entry=key.startswith("action."),
            on_self=on == "self" or effect_fields is None,
            amount=at["amount"].rule(),
            turns=at["turns"].rule(),
            condition=at["if"].rule(),
        )

    def _round(self, at: Cursor) -> Round:
        at.allow("order", "keep_order", "actions", "out", "each_turn")
        return Round(
            order=at["order"].rule(),
            keep_order=at["keep_order"].flag(),
            actions=at["actions"].rule(),
            out=at["out"].rule(),
            each_turn=self._steps(at["each_turn"]),
        )

    def _effect(self, at: Cursor) -> Effect:
        flags = ("ends_when_hurt", "lasting", "helpful")
        own = ("turns", "again", "max_stacks", "modifiers", "each_turn", "skips", "blocks", *flags)
        numbers = {one.key: one.place for one in self.sections["stats"] if not one["choices"]}
        return Effect(
            **figures.naming(at, *own),
            turns=at["turns"].rule(),
            again=at["again"].among(get_args(Again), "refresh"),
            max_stacks=min(at["max_stacks"].whole(10, at_least=1), MAX_STACKS),
            modifiers=self._rules_by(at["modifiers"], numbers, "no_number_stat"),
            each_turn=self._steps(at["each_turn"]),
            skips=at["skips"].rule(),
            blocks=self._references(at["blocks"], self.known["actions"] | self.known["defences"], "no_move"),
            **{flag: at[flag].flag() for flag in flags},
        )

    # Actions and defences

    def _move(self, at: Cursor, effect_fields: Mapping[str, Place], outcome_key: str) -> dict[str, Any]:
        """What an action and a defence both have."""
        values = {}
        for one in at["values"].members(MAX_OTHERS):
            self._check_key(one, one.key, "values", self.names)
            values[one.key] = one.rule()
        items = at["outcomes"].required().items(MAX_OUTCOMES)
        if at["outcomes"].raw == []:
            at["outcomes"].fault("too_few")
        return {
            "values": values,
            "outcomes": tuple(
                self._outcome(one, one is items[-1], effect_fields, outcome_key) for one in items
            ),
            "cost": self._rules_by(at["cost"], self.known["gauges"], "no_gauge"),
            "verbs": tuple(filter(None, (item.text(MAX_NAME) for item in at["verbs"].items(MAX_VERBS)))),
            **{key: at[key].rule() for key in ("requires", "uses", "cooldown")},
        }

    def _outcome(
        self, at: Cursor, is_last: bool, effect_fields: Mapping[str, Place], own_key: str
    ) -> Outcome:
        at.allow("label", "when", "then", own_key)
        if bool(at["when"]) == is_last:
            at["when"].fault("last_has_when" if is_last else "needs_when")
        return Outcome(
            label=at["label"].text(),
            when=at["when"].rule(),
            then=self._steps(at["then"], effect_fields),
            defences=self._references(at["defences"], self.known["defences"], "no_defence"),
            through=at["through"].rule(),
        )

    def _defence(self, at: Cursor) -> Move:
        return Move(**figures.naming(at, *_MOVE_KEYS), **self._move(at, {}, "through"))

    def _action(self, at: Cursor) -> Move:
        named = figures.naming(at, *_MOVE_KEYS, "target", "entries", "fields", "points", "repeat", "input")
        fields = dict(self._fields(at["fields"], "effect"))
        if fields and not at["entries"]:
            at["fields"].fault("needs_entries")
        effect_fields = {
            f"action.{key}": at["fields"][key].place for key, one in fields.items() if one.kind == "effect"
        }
        move = self._move(at, effect_fields, "defences")
        entries: Any = at["entries"].among(("known", "carried"), "")
        return Move(
            **named,
            **move,
            fields=fields,
            target=at["target"].among(get_args(Target), "enemy"),
            entries=entries,
            points=at["points"].rule(),
            repeat=at["repeat"].rule(),
            input=self._input(at["input"], set(move["values"])) if at["input"] else None,
        )

    def _input(self, at: Cursor, values: set[str]) -> Input:
        at.allow("key", "label", "help", "min", "max")
        key, low = at["key"].required().text(), at["min"].whole(1)
        if at["key"]:
            self._check_key(at["key"], key, "input", self.names, values)
        high = at["max"].whole(low) if at["max"] else None
        if high is not None and high < low:
            at["min"].fault("bounds")
        return Input(
            key=key, label=at["label"].text() or key, help=at["help"].text(), minimum=low, maximum=high
        )
