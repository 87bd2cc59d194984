"""A formula's working in words: "Dégâts 6 + 1 + Force 5 = 12"."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import groupby

from django.utils.formats import number_format
from django.utils.translation import pgettext

from rpgcombat.rules.formulas.values import Stored
from rpgcombat.rules.formulas.working import Term, Working

from .lines import Span, Text, joined, text_of

_SIGNS = {"-": "−", "neg": "−", "*": "×", "/": "÷", "<=": "≤", ">=": "≥", "!=": "≠"}
_HIDDEN = Term("value", "?")

Sees = Callable[[int], bool]
"""Whether the reader may know a fighter's sheet and gauges."""


def shown(value: Stored) -> str:
    """A fraction that two decimals do not hold exactly is marked so."""
    if not isinstance(value, tuple):
        return value if isinstance(value, str) else str(value).replace("-", "−")
    numerator, denominator = value
    rounded = (Decimal(numerator) / denominator).quantize(Decimal("0.01")).normalize()
    figure = str(number_format(format(rounded, "f"))).replace("-", "−")
    return figure if 100 % denominator == 0 else f"≈{figure}"


def _word(word: Stored) -> str:
    words = {
        "and": pgettext("in a formula", "and"),
        "or": pgettext("in a formula", "or"),
        "not": pgettext("in a formula", "not"),
        "sqrt": "√",
        "floor": pgettext("in a formula", "rounded down"),
        "ceil": pgettext("in a formula", "rounded up"),
        "round": pgettext("in a formula", "rounded"),
        "highest": pgettext("in a formula", "highest"),
        "lowest": pgettext("in a formula", "lowest"),
        "count": pgettext("in a formula", "successes"),
        "the_level": pgettext("in a formula", "Level"),
        "the_round": pgettext("in a formula", "Round"),
        "incoming": pgettext("in a formula", "Incoming"),
    }
    return words.get(str(word), str(word))


def _unveiled(terms: Iterable[Term], sees: Sees) -> Iterator[Term]:
    """Of a run that a veil covers, only the dice are left. It ends in "?" even if it was only dice."""
    for is_seen, run in groupby(terms, lambda term: all(map(sees, term.veil))):
        if is_seen:
            yield from run
        else:
            for term in (one for one in run if one.roll):
                yield from (term, Term("sign", "+"))
            yield _HIDDEN


def _part(term: Term) -> Text:
    if term.roll:
        return joined((Span("die", str(face)) for face in term.roll.faces), " ")
    if term.kind == "value":
        return text_of(shown(term.content))
    return text_of(
        _word(term.content) if term.kind == "word" else _SIGNS.get(str(term.content), str(term.content))
    )


def _is_tight(before: Term, term: Term) -> bool:
    opens = before.kind == "sign" and before.content in ("(", "neg")
    is_call = before.kind == "word" and before.content not in ("and", "or", "not")
    return opens or (
        term.kind == "sign" and (term.content in (")", "%") or (term.content == "(" and is_call))
    )


def terms_text(terms: Iterable[Term], sees: Sees) -> Text:
    text: Text = []
    before = None
    for term in _unveiled(terms, sees):
        text += _part(term) if before is None or _is_tight(before, term) else text_of(" ", _part(term))
        before = term
    return text


def working_text(working: Working, label: str, sees: Sees) -> Text:
    """The result is left out if the terms already end with it."""
    text = text_of(f"{label} " if label else "", terms_text(working.terms, sees))
    last = working.terms[-1]
    figures = sum(len(one.roll.faces) if one.roll else one.kind == "value" for one in working.terms)
    is_named_die = len(working.terms) == 4 and working.terms[2].content == "→"
    if (figures == 1 and last.kind != "sign") or is_named_die or not all(map(sees, working.veil)):
        return text
    return text_of(text, f" = {shown(working.result)}")
