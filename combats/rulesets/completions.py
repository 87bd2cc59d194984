"""What helps while a formula is typed: the names that it may read, and the range of a roll."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.utils.formats import number_format
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from rpgcombat.rules.custom.chances import chances
from rpgcombat.rules.custom.cursor import Findings
from rpgcombat.rules.custom.keys import MAXIMUM, spelling
from rpgcombat.rules.custom.names import Resolver
from rpgcombat.rules.custom.scopes import Throw
from rpgcombat.rules.custom.sites import Context
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.parser import parse
from rpgcombat.rules.formulas.tokens import FRENCH, tokens
from rpgcombat.rules.formulas.tree import Name
from rpgcombat.rules.formulas.values import ROUNDINGS, Number, Value

from .drafts import Draft

Completion = tuple[str, str]
"""What is written into the formula, and what it means."""

_MOST_WAYS = 2000
_IN_FRENCH = {english: french for french, english in reversed(FRENCH.items())} | {"attack": "attaque"}


def _word(english: str, *, is_function: bool = False) -> str:
    """In the reader's language. Formulas understand both."""
    if get_language() != "fr":
        return english
    return "tour" if english == "round" and not is_function else _IN_FRENCH.get(english, english)


def completions(draft: Draft, context: Context) -> list[Completion]:
    resolver, move = Resolver(draft.rules, Findings()), context.move
    own = (_own(draft, resolver, key, context) for key in resolver.visible("", context))
    found = sorted(filter(None, own), key=lambda one: not (move and one[2] in move.values))
    names = [one[:2] for one in found]
    for field in (move.fields[key] for key in resolver.visible("action", context)) if move else ():
        if move and not context.is_field:
            names.append((f"action.{spelling(field.label, field.key)}", f"{move.label} › {field.label}"))
    answered = resolver.answers[move.key] if move and context.is_defence else []
    for key in answered[0].values if answered else ():
        if all(key in one.values for one in answered):
            label = draft.value_label(("actions", answered[0].key, "values", key))
            names.append((f"{_word('attack')}.{spelling(label, key)}", f"{answered[0].label} › {label}"))
    if move and not context.is_for_all_targets:
        whose = _("The attacker") if context.is_defence else _("The target")
        names += [
            (f"{_word('target')}.{one[0]}", f"{whose} › {one[1]}") for one in found if one[2] in resolver.own
        ]
    names += [(f"{spelling(one.label, key)}(", one.label) for key, one in draft.rules.tables.items()]
    texts = dict.fromkeys(
        draft.rules.spellings.get(one, one) for all_ in draft.choices().values() for one in all_
    )
    return [*names, *_functions(context), *((f'"{text}"', "") for text in texts if text)]


def _own(draft: Draft, resolver: Resolver, key: str, context: Context) -> tuple[str, str, str] | None:
    """With its key. None if it would be a mistake there."""
    rules, move = draft.rules, context.move
    if context.is_on_joining and key in (*rules.gauges, *rules.effects, "round"):
        return None
    words = {"level": _("The level"), "round": _("The round's number"), "incoming": _("The damage to come")}
    if key in words:
        return _word(key), words[key], key
    if place := resolver.own.get(key):
        owner = getattr(rules, str(place[0]))[place[1]]
        word, label = spelling(owner.label, owner.key), owner.label
        if place[0] == "gear":
            field = owner.fields[place[3]]
            return f"{word}.{spelling(field.label, field.key)}", f"{label} › {field.label}", key
        return (word + MAXIMUM, f"{label} › {_('maximum')}", key) if place[2:] else (word, label, key)
    if key in rules.dice:
        label = rules.dice[key].label
        return (spelling(label, key), label, key) if context.dice == "any" else None
    assert move
    if move.input and key == move.input.key:
        return spelling(move.input.label, key), move.input.label, key
    label = draft.value_label(("defences" if context.is_defence else "actions", move.key, "values", key))
    return spelling(label, key), label, key


def _functions(context: Context) -> Iterator[Completion]:
    functions = {
        "if": _("(condition; then; else)"),
        "min": _("The lowest of several numbers"),
        "max": _("The highest of several numbers"),
        "floor": _("Rounded down"),
        "ceil": _("Rounded up"),
        "round": _("Rounded to the nearest"),
        "abs": _("Without its sign"),
        "sqrt": _("The square root"),
        "mod": _("The remainder of a division"),
    }
    of_dice = {
        "highest": _("(4d6; 3): the 3 best dice"),
        "lowest": _("(2d20; 1): the worst die"),
        "count": _("(5d10; 6): how many dice show 6 or more"),
    }
    for key, meaning in (functions | (of_dice if context.dice == "any" else {})).items():
        yield f"{_word(key, is_function=True)}(", meaning


@dataclass
class _DiceAlone:
    throw: Throw
    rounding: str

    def rounded(self, number: Number) -> int:
        return ROUNDINGS[self.rounding](number)

    def roll(self, count: int, sides: int, *, summed: bool) -> Sequence[int]:
        return self.throw(count, sides, summed, "")

    def read(self, name: Name) -> Value:
        raise LookupError

    def look_up(self, table: str, keys: Sequence[Value]) -> Value:
        raise LookupError


@lru_cache(maxsize=1024)
def _bounds(text: str, rounding: str) -> tuple[Number, Number] | None:
    try:
        if not (formula := parse(text)).rolls or formula.names:
            return None
        found = chances(lambda throw: formula.root.value(_DiceAlone(throw, rounding)), _MOST_WAYS, 0)
    except (FormulaError, LookupError):
        return None
    return (min(found.results), max(found.results)) if found.is_exact and found.results else None


def roll_range(text: str, rounding: str) -> str:
    """ "from 1 to 100", for a formula that has only dice and numbers."""
    if any(one.kind == "text" for one in tokens(text)) or not (bounds := _bounds(text, rounding)):
        return ""
    low, high = (figure(one) for one in bounds)
    return _("from {low} to {high}").format(low=low, high=high)


def figure(number: Number | float, decimals: int = 2) -> str:
    rounded = round(float(number), decimals)
    return number_format(int(rounded) if rounded.is_integer() else rounded).replace("-", "−")
