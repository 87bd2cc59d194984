"""A formula's working, as the log shows it: "Dégâts 6 + 1 + Force 5 = 12".

It is noted while the formula is worked out, by the same nodes, so it cannot differ from what was played.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ..dice import Roll
from . import tree
from .tree import Formula, Node, Scope
from .values import Stored, Value, stored


class Term(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: Literal["sign", "word", "label", "kept", "value", "total", "dice"]
    """A `word` is one of the language's own, which the reader sees translated.

    `kept` is the label of a value that was worked out earlier. `total` ends one side of a comparison.
    """
    content: Stored = ""
    roll: Roll | None = None
    veil: tuple[int, ...] = ()
    """The fighters whose sheets or gauges it tells of. No veil covers a die's face."""
    idle: tuple[int, ...] | None = None
    """If it belongs to a "+ 0" or a "× 1": the fighters that leaving it out would tell of."""


class Working(Struct, frozen=True, omit_defaults=True, gc=False):
    role: str
    """What the formula is for, such as `value` or `when`."""
    label: str
    terms: tuple[Term, ...]
    result: Stored
    veil: tuple[int, ...] = ()
    """The fighters whose sheets or gauges the result tells of."""
    is_test: bool = False
    """Whether the result is a yes or a no."""
    split: int = 0
    """If it is one comparison, the index of its sign."""

    @property
    def has_dice(self) -> bool:
        return any(term.roll for term in self.terms)


def figures_in(terms: Iterable[Term]) -> int:
    """How many numbers and dice they show."""
    return sum(len(term.roll.faces) if term.roll else term.kind == "value" for term in terms)


@dataclass
class Piece:
    """The working of one part of a formula."""

    terms: list[Term] = field(default_factory=list)
    veil: set[int] = field(default_factory=set)
    gauges: set[int] = field(default_factory=set)
    """Those of `veil` whose gauges it tells of."""
    is_loose: bool = False
    """Whether it needs brackets to stand beside a sign."""
    value: Value = 0
    is_test: bool = False
    split: int = 0

    @property
    def has_dice(self) -> bool:
        return any(term.roll for term in self.terms)

    def working(self, role: str, label: str, result: Stored) -> Working:
        return Working(
            role, label, tuple(self.terms), result, tuple(sorted(self.veil)), self.is_test, self.split
        )

    def totalled(self) -> list[Term]:
        """As one side of a comparison."""
        if figures_in(self.terms) < 2 or self.is_test or isinstance(self.value, str):
            return self.terms
        return [*self.terms, Term("total", stored(self.value), veil=tuple(sorted(self.veil)))]

    def bracketed(self) -> list[Term]:
        return [sign("("), *self.terms, sign(")")] if self.is_loose else self.terms

    def veiled(self, veil: Iterable[int]) -> list[Term]:
        """Its terms, of which even the signs would tell of these fighters."""
        return [replace(term, veil=tuple(sorted({*term.veil, *veil}))) for term in self.terms]


def sign(text: str) -> Term:
    return Term("sign", text)


class Notes:
    """Collects pieces. While a node is worked out, its parts and its scope add theirs."""

    def __init__(self) -> None:
        self._open: list[list[Piece]] = [[]]

    def add(self, piece: Piece) -> None:
        self._open[-1].append(piece)

    def add_roll(self, sides: int, faces: Iterable[int]) -> None:
        self.add(Piece([Term("dice", roll=Roll(sides, tuple(faces)))]))

    def amend(self, label: Term, face: Term) -> None:
        """The roll that was just added is of a named die."""
        piece = self._open[-1][-1]
        says_more = not any(term.roll and term.roll.faces == (face.content,) for term in piece.terms)
        piece.terms = [label, *piece.terms, *([sign("→"), face] if says_more else [])]

    def watching(self, formula: Formula) -> Formula:
        """The same formula, but working it out adds its piece. `take` then gives that."""
        return replace(formula, root=self._watched(formula.root, formula))

    def take(self) -> Piece:
        return self._open[-1].pop()

    @property
    def has_unfiled_dice(self) -> bool:
        """Whether a formula that is still being worked out has rolled."""
        return any(piece.has_dice for pieces in self._open for piece in pieces)

    def _watched(self, node: Node, formula: Formula) -> Node:
        inner = replace(node, parts=tuple(self._watched(part, formula) for part in node.parts))
        return _Watched(inner=inner, notes=self, typed=formula.typed(node))

    def watch(self, node: Node, typed: str, scope: Scope) -> Any:
        self._open.append([])
        try:
            value = node.value(scope)
        finally:
            parts = self._open.pop()
        for part in parts:  # only the formula's own comparison has room for totals
            part.terms = [term for term in part.terms if term.kind != "total"]
        piece = _piece(node, typed, value, parts)
        piece.value = value
        piece.veil.update(*(part.veil for part in parts))
        piece.gauges.update(*(part.gauges for part in parts))
        self.add(piece)
        return value


class _Watched(Node, frozen=True, kw_only=True):
    inner: Node
    notes: Notes
    typed: str

    def value(self, scope: Scope) -> Any:
        return self.notes.watch(self.inner, self.typed, scope)


def _piece(node: Node, typed: str, value: Value, parts: list[Piece]) -> Piece:
    """`parts` are those that were worked out. A name's is its scope's."""
    match node:
        case tree.Constant():
            return Piece([Term("value", typed[1:-1].strip() if isinstance(value, str) else stored(value))])
        case tree.Name():
            return parts[-1]
        case tree.Brackets():
            return Piece(parts[0].bracketed(), is_test=parts[0].is_test)
        case tree.Negative():
            return Piece([sign("neg"), *parts[0].bracketed()])
        case tree.Percent():
            return Piece([*parts[0].terms, sign("%")])
        case tree.Arithmetic():
            return _arithmetic(node, parts)
        case tree.Comparison():
            left, right = (part.totalled() for part in parts)
            return Piece([*left, sign(node.sign), *right], is_loose=True, is_test=True, split=len(left))
        case tree.Not():
            return Piece([Term("word", "not"), *parts[0].bracketed()], is_loose=True, is_test=True)
        case tree.Logic():
            return Piece(_joined(parts, Term("word", node.word)), is_loose=True, is_test=True)
        case tree.Call():
            return Piece(_called(node.function, parts))
        case tree.If():
            return _branch(*parts)
        case tree.Lookup():
            *keys, found = parts
            veil = {one for key in keys for one in key.veil}
            return Piece([*found.terms[:-1], *_aside(keys), *Piece(found.terms[-1:]).veiled(veil)])
    assert isinstance(node, tree.Dice)
    return _dice(node, parts)


def _arithmetic(node: tree.Arithmetic, parts: list[Piece]) -> Piece:
    """A sum that comes from a field needs no brackets after a plus."""
    terms: list[Term] = []
    is_sum = node.signs[-1] in ("+", "-")
    for before, part in zip(node.signs, parts, strict=True):
        compares = any(term.content in (*tree.COMPARISONS, "and", "or", "not") for term in part.terms)
        is_product = not any(term.kind == "sign" and term.content in ("+", "-") for term in part.terms)
        bare = is_sum and not compares and (before != "-" or is_product)
        own = [sign(before)] * bool(before) + (part.terms if bare else part.bracketed())
        if before and not part.has_dice and part.value == int(before in ("*", "/")):
            veil = tuple(sorted(part.veil))
            own = [replace(term, idle=veil) if term.idle is None else term for term in own]
        terms += own
    return Piece(terms, is_loose=True)


def _joined(parts: list[Piece], between: Term) -> list[Term]:
    return [term for part in parts for term in (between, *part.terms)][1:]


def _called(function: str, arguments: list[Piece]) -> list[Term]:
    return [Term("word", function), sign("("), *_joined(arguments, sign(";")), sign(")")]


def _aside(parts: list[Piece]) -> list[Term]:
    """What only leads to a figure is left out, unless it rolled: the log shows every die."""
    rolled = [part for part in parts if part.has_dice]
    return [sign("("), *_joined(rolled, sign(";")), sign(")"), sign("→")] if rolled else []


def _branch(condition: Piece, branch: Piece) -> Piece:
    lead = _aside([condition])
    return Piece([*lead, *branch.veiled(condition.veil)], is_loose=branch.is_loose or bool(lead))


def _dice(node: tree.Dice, parts: list[Piece]) -> Piece:
    count, size, *rest = parts
    number = [rest.pop()] if node.function else []
    lead = _aside([count, size])
    faces = Piece([*lead, *(rest[0].terms if rest else [Term("value", 0)])], is_loose=bool(lead))
    return Piece(_called(node.function, [faces, *number])) if node.function else faces
