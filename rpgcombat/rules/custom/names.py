"""X6: what a name stands for, where it stands."""

from collections.abc import Iterator

from ..formulas.mistakes import FormulaError, Mistake, Place
from ..formulas.tokens import FRENCH
from ..formulas.tree import Comparison, Formula, If, Lookup, Name, Node
from .cursor import Findings
from .definitions import Definitions
from .keys import MAXIMUM
from .mentions import quoted
from .sites import Context, place_of

LEVEL, ROUND, INCOMING, INPUT = ("level",), ("round",), ("incoming",), ("input",)


def own_names(rules: Definitions) -> dict[str, Place]:
    """All that can follow `target.`, each with where it is defined."""
    names: dict[str, Place] = {"level": LEVEL}
    for section in ("stats", "gauges", "effects"):
        names |= {key: (section, key) for key in getattr(rules, section)}
    names |= {key + MAXIMUM: ("gauges", key, "max") for key in rules.gauges}
    for slot in rules.gear.values():
        names |= {f"{slot.key}.{key}": ("gear", slot.key, "fields", key) for key in slot.fields}
    return names


def dotted(name: Name) -> str:
    """Without its owner."""
    return f"{name.key}.{name.field}" if name.field else name.key


def _may_be_text(name: Name, root: Node) -> bool:
    """By where it stands in its formula."""
    parent = next((node for node in root.walk() if any(part is name for part in node.parts)), None)
    if isinstance(parent, Comparison):
        return parent.sign in ("=", "!=")
    return parent is None or isinstance(parent, If | Lookup)


class Resolver:
    def __init__(self, rules: Definitions, found: Findings) -> None:
        self.rules, self.found, self.own = rules, found, own_names(rules)
        self.answers = {
            key: [one for one in rules.actions.values() if any(key in way.defences for way in one.outcomes)]
            for key in rules.defences
        }
        """For each defence, the actions that list it."""

    def subjects(self, name: Name, formula: Formula, context: Context) -> list[Place]:
        """Where it is defined. `attack.NAME` is defined in each action that lists the defence."""
        key, move, typed = dotted(name), context.move, formula.typed(name)

        def refusal(code: str, detail: str = "", mends: tuple[str, ...] = ()) -> FormulaError:
            return FormulaError(Mistake(code, typed, 0, detail, mends, name.span))

        if name.owner == "target" and not move:
            raise refusal("no_target_here")
        if (name.owner == "attack" or (name.owner, key) == ("", "incoming")) and not context.is_defence:
            raise refusal("only_in_defence")
        if name.owner == "action" and not (move and move.fields and not context.is_field):
            raise refusal("only_in_action")
        if move and name.owner == "attack":
            for action in self.answers[move.key]:
                if key not in action.values:
                    mends = self._mends(typed, key, list(action.values))
                    raise refusal("lacks_value", action.label, mends)
            return [("actions", action.key, "values", key) for action in self.answers[move.key]]
        if move and name.owner == "action" and key in move.fields and move.fields[key].kind == "effect":
            raise refusal("is_effect_field")
        if subject := self._find(name.owner, key, context):
            return [subject]
        if name.owner != "action" and (slot := self.rules.gear.get(key)):
            raise refusal("needs_field", mends=tuple(f"{typed}.{field}" for field in slot.fields)[:1])
        if key in self.rules.tables and not name.owner:
            raise refusal("is_table")
        meant = () if name.owner or self.found.is_full else self._meant(name, formula, context)
        raise refusal(
            "unknown_name", mends=meant or self._mends(typed, key, self.visible(name.owner, context))
        )

    def _find(self, owner: str, key: str, context: Context) -> Place | None:
        move = context.move
        if owner == "action":
            return (*place_of(move), "fields", key) if move and key in move.fields else None
        if owner or key in self.own:
            return self.own.get(key)
        if key in self.rules.dice:
            return ("dice", key)
        if move and key in move.values and not context.is_field:
            return ("defences" if context.is_defence else "actions", move.key, "values", key)
        if move and move.input and key == move.input.key:
            return INPUT
        return (key,) if (key,) in (ROUND, INCOMING) else None

    def visible(self, owner: str, context: Context) -> Iterator[str]:
        """The names that may follow `owner`, or stand alone."""
        move = context.move
        if owner == "action":
            yield from (key for key, one in move.fields.items() if one.kind != "effect") if move else ()
            return
        yield from self.own
        if not owner:
            yield from (*self.rules.dice, "round", *["incoming"] * context.is_defence)
            yield from move.values if move and not context.is_field else ()
            yield from [move.input.key] if move and move.input else ()

    def _meant(self, name: Name, formula: Formula, context: Context) -> tuple[str, ...]:
        """For a word that is spelt right, but lacks its quotation marks, `action.` or `attack.`."""
        move, key, word = context.move, name.field or name.key, formula.typed(name).split(".")[-1]
        if (text := self.rules.spellings.get(dotted(name))) and _may_be_text(name, formula.root):
            return (quoted(text),)
        if not move or context.is_field or name.key in self.rules.gear:
            return ()
        if context.is_defence:
            answered = self.answers[move.key]
            return (f"attack.{word}",) if answered and all(key in one.values for one in answered) else ()
        if key not in self.visible("action", context):
            return ()
        of_gear = [one for one in self.own if one.endswith(f".{key}") and name.key != move.key]
        return (f"action.{word}", *of_gear[:1])

    def _mends(self, typed: str, key: str, known: Iterator[str] | list[str]) -> tuple[str, ...]:
        """With the owner as it was typed. A lone field, or a misspelt owner, is given in full."""
        if self.found.is_full:
            return ()
        owner = typed[: len(typed) - len(".".join(typed.split(".")[-key.count(".") - 1 :]))]
        names = list(known)
        names += [french for french, word in FRENCH.items() if word in names]
        whole = [name for name in names if name.endswith(f".{key}")][:1]
        if "." in key and not owner:
            names += [f"{target}.{name}" for target in ("cible", "target") for name in self.own]
        return tuple(owner + name for name in whole or self.found.nearest(key, names))
