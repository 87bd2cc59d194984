"""What a ruleset defines, once it is read. Keys, and the texts that formulas compare, are folded."""

from functools import cached_property
from typing import Literal

from msgspec import Struct

from ..formulas.mistakes import Place
from ..formulas.parser import parse
from ..formulas.tree import Formula
from ..formulas.values import Number, Value

Target = Literal["enemy", "ally", "self", "fallen", "enemies", "allies"]
Again = Literal["refresh", "extend", "stack", "ignore"]
StepKind = Literal["lose", "gain", "add", "remove"]

AREAS = ("enemies", "allies")
NEVER, ASK, NO_DEFENCE = "never", "ask", "none"
MAX_REPEATS = MAX_POINTS = 20


class Rule(Struct, frozen=True, eq=False):
    """A formula, and where it stands in the ruleset."""

    formula: Formula
    place: Place


class Named(Struct, frozen=True, kw_only=True):
    key: str
    label: str
    help: str = ""


class Stat(Named, frozen=True, kw_only=True):
    """X8: a number, unless it has `choices` or a `formula`."""

    default: Value = 0
    minimum: Number | None = None
    maximum: Number | None = None
    choices: dict[str, str] = {}
    """Each as it is spelt, by its folded text."""
    formula: Rule | None = None


class Gauge(Named, frozen=True, kw_only=True):
    """X9. With no `maximum`, each sheet gives its own."""

    maximum: Rule | None = None
    default: int = 100
    minimum: int = 0
    start: Rule | None = None


class Table(Named, frozen=True, kw_only=True):
    """X7: it has `rows` or `thresholds`."""

    rows: dict[tuple[Value, ...], Value] = {}
    thresholds: tuple[tuple[Number, Value], ...] = ()
    default: Value | None = None
    keys: int = 1
    gives_text: bool = False


class Die(Named, frozen=True, kw_only=True):
    faces: tuple[Value, ...]


class Field(Named, frozen=True, kw_only=True):
    """X10."""

    kind: Literal["formula", "choice", "effect"]
    default: str
    """A formula's text, a folded choice, or an effect's key or nothing."""
    choices: dict[str, str] = {}


class Row(Struct, frozen=True, dict=True, omit_defaults=True):
    """X10: a piece of gear or an entry, with every field filled in. Profiles store it."""

    of: str
    """The key of its slot or action."""
    name: str = ""
    formulas: dict[str, str] = {}
    texts: dict[str, str] = {}
    """Its choices and its effects."""

    @cached_property
    def rules(self) -> dict[str, Rule]:
        place = ("catalogue", self.of, self.name)
        return {key: Rule(parse(text), (*place, key)) for key, text in self.formulas.items()}


class Listed(Named, frozen=True, kw_only=True, dict=True):
    """What the catalogue may have rows of."""

    fields: dict[str, Field] = {}

    def row(self, name: str, given: dict[str, str]) -> Row:
        filled = {key: given.get(key, field.default) for key, field in self.fields.items()}
        formulas = {key: text for key, text in filled.items() if self.fields[key].kind == "formula"}
        return Row(self.key, name, formulas, {key: filled[key] for key in filled if key not in formulas})

    @cached_property
    def empty(self) -> Row:
        return self.row("", {})


class Slot(Listed, frozen=True, kw_only=True):
    pass


class Step(Struct, frozen=True, kw_only=True):
    """X16."""

    kind: StepKind
    key: str
    """Of a gauge or an effect; with `from_entry`, of the field that names the effect."""
    from_entry: bool = False
    on_self: bool = False
    amount: Rule | None = None
    turns: Rule | None = None
    condition: Rule | None = None


class Outcome(Struct, frozen=True, kw_only=True):
    label: str
    when: Rule | None = None
    then: tuple[Step, ...] = ()
    defences: tuple[str, ...] = ()
    through: Rule | None = None


class Input(Named, frozen=True, kw_only=True):
    minimum: int = 1
    maximum: int | None = None


class Move(Listed, frozen=True, kw_only=True):
    """An action (X14) or a defence (X17), which has only the first group of these."""

    values: dict[str, Rule] = {}
    outcomes: tuple[Outcome, ...] = ()
    requires: Rule | None = None
    cost: dict[str, Rule] = {}
    uses: Rule | None = None
    cooldown: Rule | None = None
    verbs: tuple[str, ...] = ()
    """What players write for it in their posts."""

    target: Target = "enemy"
    entries: Literal["", "known", "carried"] = ""
    points: Rule | None = None
    repeat: Rule | None = None
    input: Input | None = None


class Effect(Named, frozen=True, kw_only=True):
    """X18."""

    turns: Rule | None = None
    again: Again = "refresh"
    max_stacks: int = 10
    modifiers: dict[str, Rule] = {}
    each_turn: tuple[Step, ...] = ()
    skips: Rule | None = None
    blocks: tuple[str, ...] = ()
    ends_when_hurt: bool = False
    lasting: bool = False
    helpful: bool = False


class Round(Struct, frozen=True, kw_only=True):
    """X11 to X13."""

    order: Rule | None = None
    keep_order: bool = False
    actions: Rule | None = None
    out: Rule | None = None
    each_turn: tuple[Step, ...] = ()


class Definitions(Struct, kw_only=True):
    name: str = ""
    rounding: str = "down"
    stats: dict[str, Stat] = {}
    gauges: dict[str, Gauge] = {}
    round: Round = Round()
    tables: dict[str, Table] = {}
    dice: dict[str, Die] = {}
    gear: dict[str, Slot] = {}
    actions: dict[str, Move] = {}
    defences: dict[str, Move] = {}
    effects: dict[str, Effect] = {}
    rows: dict[str, Row] = {}
    """By folded name. Only a file has any: a site keeps its catalogue apart."""
    spellings: dict[str, str] = {}
    """How each folded text is written."""

    def lists(self) -> dict[str, Listed]:
        """The gear slots, and the actions with entries."""
        return {**self.gear, **{key: action for key, action in self.actions.items() if action.entries}}
