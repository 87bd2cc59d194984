"""Works formulas out as `scopes.py` does, and notes their working for the log."""

from collections.abc import Sequence
from typing import Any

from ..dice import Dice, Roll
from ..formulas.tree import Name
from ..formulas.values import Stored, Value, stored
from ..formulas.working import Notes, Piece, Term, Working
from .definitions import Move, Outcome, Row, Rule
from .events import Workings
from .keys import MAXIMUM
from .ruleset import Rules
from .scopes import Reckoning, Scope, Throw
from .shortcuts import Unread
from .state import Fight, Fighter, Use, Veil


def reckoning_in(
    fight: Fight, deed: str, purpose: str = "step", receiver: Fighter | None = None
) -> Reckoning:
    """With the fight's dice. `deed` goes in their sealed addresses, and `purpose` is a scenario's."""
    if not fight.explains:
        return fight.kept or Unread(fight)
    state = fight.state
    # Each blow has its own sealed dice, or one that is dodged on a replay would pass them to the next.
    if deed in ("blow", "defence") and state.turn and state.turn.blows > 1:
        deed = f"{deed}.{state.turn.blows}"

    def throw(count: int, sides: int, summed: bool, purpose: str) -> Sequence[int]:
        return fight.roll(Dice(count, sides), f"{deed}:{purpose}", receiver).faces

    return Explained(state.ruleset, state.round if state.opened else state.round - 1, throw, purpose)


def workings_of(reckoning: Reckoning, outcomes: Sequence[Outcome] = ()) -> Workings:
    """Of the conditions of `outcomes`, only the one that decided is kept."""
    if not isinstance(reckoning, Explained):
        return ()
    tried = [one for one in reckoning.workings if one.role == "when"]
    deciding = _deciding(tried, outcomes) if tried else None
    return tuple(one for one in reckoning.workings if one.role != "when" or one is deciding)


def _deciding(tried: Sequence[Working], outcomes: Sequence[Outcome]) -> Working:
    """The last that was tried. But a plain miss keeps what a success needed, not what a fumble did."""
    successes = {one.label for one in outcomes if one.through or not all(step.on_self for step in one.then)}
    missed = [one for one in tried if one.label in successes]
    if tried[-1].result or not missed or outcomes[-1].label in successes or _way(missed[-1]) == "=":
        return tried[-1]
    return [one for one in tried if _way(one) == _way(missed[-1])][-1]


def _way(working: Working) -> str:
    """If it is one comparison: `<` if it asks for a low figure, `>` for a high one, `=` for a given one."""
    return str(working.terms[working.split].content)[0] if working.split else ""


def rolls_of(reckoning: Reckoning) -> tuple[Roll, ...]:
    return tuple(reckoning.rolls) if isinstance(reckoning, Explained) else ()


class Explained(Reckoning):
    __slots__ = ("notes", "rolls", "workings")

    def __init__(self, rules: Rules, round_number: int, throw: Throw, purpose: str = "step") -> None:
        super().__init__(rules, round_number, throw, purpose)
        self.notes = Notes()
        self.workings: list[Working] = []
        self.rolls: list[Roll] = []

    def scope(
        self, me: Fighter, target: Fighter | None = None, move: Move | None = None, use: Use | None = None
    ) -> "ExplainingScope":
        return ExplainingScope(self, me, target, move, use)


class ExplainingScope(Scope):
    """Each name that it reads adds one piece to the notes."""

    __slots__ = ("last", "veils")
    reckoning: Explained

    def __init__(
        self, reckoning: Explained, me: Fighter, target: Fighter | None, move: Move | None, use: Use | None
    ) -> None:
        super().__init__(reckoning, me, target, move, use)
        self.veils: dict[str, Veil] = {}
        """For each value that is kept."""
        self.last = Piece()
        """Of the last formula that it worked out."""

    def work(self, rule: Rule, role: str = "", label: str = "") -> Any:
        """Unless it rolled, its own working is kept only if it has a `role` and is no plain number."""
        value = super().work(rule)
        if self.last.has_dice or (role and not isinstance(rule.formula.fixed, int)):
            self._file(role, label, self.last, value)
        return value

    def gauges_told(self) -> tuple[int, ...]:
        return tuple(sorted(self.last.gauges))

    def within(self, rule: Rule) -> Any:
        notes = self.reckoning.notes
        value = super().within(Rule(notes.watching(rule.formula), rule.place))
        self.last = notes.take()
        return value

    def _shown(self, value: Value) -> Stored:
        return self.rules.spelt(value) if isinstance(value, str) else stored(value)

    def _file(self, role: str, label: str, piece: Piece, value: Value) -> None:
        self.reckoning.workings.append(piece.working(role, label, self._shown(value)))

    def _note(self, label: Term, value: Value, veil: Sequence[int] = (), gauges: Sequence[int] = ()) -> Value:
        terms = [label, Term("value", self._shown(value), veil=tuple(veil))]
        self.reckoning.notes.add(Piece(terms, set(veil), set(gauges)))
        return value

    def roll(self, count: int, sides: int, *, summed: bool) -> Sequence[int]:
        faces = super().roll(count, sides, summed=summed)
        self.reckoning.rolls.append(Roll(sides, tuple(faces)))
        self.reckoning.notes.add_roll(sides, faces)
        return faces

    def look_up(self, table: str, keys: Sequence[Any]) -> Value:
        return self._note(Term("label", self.rules.tables[table].label), super().look_up(table, keys))

    def read(self, name: Name) -> Value:
        if not name.owner and self.move and name.key in self.kept:
            label = Term("kept", self.rules.value_label(self.move, name.key))
            return self._note(label, self.kept[name.key], *self.veils.get(name.key, ()))
        return super().read(name)

    def value(self, key: str) -> Value:
        """It gets a working of its own, unless that would show its dice before earlier ones."""
        assert self.move
        notes, label = self.reckoning.notes, self.rules.value_label(self.move, key)
        follows_a_roll, value, piece = notes.has_unfiled_dice, super().value(key), self.last
        self.veils[key] = tuple(sorted(piece.veil)), tuple(sorted(piece.gauges))
        if follows_a_roll and piece.has_dice:
            notes.add(Piece([Term("label", label), *piece.bracketed()], piece.veil, piece.gauges))
            return value
        self._file("value", label, piece, value)
        return self._note(Term("kept", label), value, *self.veils[key])

    def field(self, row: Row, key: str) -> Value:
        """A formula is written out in its place. A plain figure goes by the row's name or the field's."""
        value, listed, holder = super().field(row, key), self.rules.lists[row.of], self.me.id
        if key in row.texts or row.rules[key].formula.fixed is not None:
            label = listed.fields[key].label
            return self._note(Term("label", listed.label if label == key else label), value, [holder])
        piece = self.last
        self.reckoning.notes.add(
            Piece(piece.veiled([holder]), {holder, *piece.veil}, piece.gauges, piece.is_loose)
        )
        return value

    def own(self, name: Name) -> Value:
        key, rules, reckoning = name.key, self.rules, self.reckoning
        if name.field:
            return super().own(name)
        if key in rules.dice:
            face = super().own(name)
            reckoning.notes.amend(Term("label", rules.dice[key].label), Term("value", self._shown(face)))
            return face
        plain = Scope(reckoning, self.me, None, self.move, self.use)
        plain.incoming, reckoning.reads = self.incoming, set()
        value = plain.own(name)
        if key == "incoming":
            return self._note(Term("word", key), value, *self.veils.get(key, ()))
        is_open = key in rules.effects or key not in rules.own_names
        of_gauges = any(read.removesuffix(MAXIMUM) in rules.gauges for _, read in reckoning.reads)
        return self._note(self._label(key), value, [self.me.id] * (not is_open), [self.me.id] * of_gauges)

    def _label(self, key: str) -> Term:
        if key in ("level", "round"):
            return Term("word", f"the_{key}")
        if key not in self.rules.own_names:
            assert self.move
            assert self.move.input
            return Term("label", self.move.input.label)
        section, defined, *maximum = self.rules.own_names[key]
        label = getattr(self.rules, str(section))[defined].label
        return Term("label", f"{label} max" if maximum else label)
