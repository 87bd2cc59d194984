"""A formula's working in words: "Dégâts 6 + 1 + Force 5 = 12"."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.formulas.values import Stored
from rpgcombat.rules.formulas.working import Term, Working, figures_in, sign

from .lines import Span, Text, fill, joined, text_of

_SIGNS = {"-": "−", "neg": "−", "*": "×", "/": "÷", "<=": "≤", ">=": "≥", "!=": "≠"}
_OPPOSITES = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "=": "!=", "!=": "="}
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
        "threshold": pgettext("in a formula", "threshold"),
        "the_level": pgettext("in a formula", "Level"),
        "the_round": pgettext("in a formula", "Round"),
        "incoming": pgettext("in a formula", "Incoming"),
    }
    return words.get(str(word), str(word))


def unveiled(terms: Iterable[Term], sees: Sees) -> Iterator[Term]:
    """Of a run that a veil covers, only the dice are left. It ends in "?" even if it was only dice."""
    kept = (term for term in terms if term.kind != "total" or all(map(sees, term.veil)))
    for is_seen, run in groupby(kept, lambda term: all(map(sees, term.veil))):
        if is_seen:
            yield from run
        else:
            for term in (one for one in run if one.roll):
                yield from (term, sign("+"))
            yield _HIDDEN


def _part(term: Term) -> Text:
    if term.roll:
        return joined((Span("die", str(face)) for face in term.roll.faces), " ")
    match term.kind, term.content:
        case "value", value:
            return text_of(shown(value))
        case "total", value:
            return text_of(_equals(value))
        case "word", "threshold":
            return text_of(", ", _word("threshold"))
        case "word", word:
            return text_of(_word(word))
        case "sign", "%":
            return text_of(pgettext("percentage", "{number}%").format(number=""))
        case "sign", ":":
            return text_of(_("{label}: {value}").format(label="", value="").rstrip(" "))
        case "sign", str(written):
            return text_of(_SIGNS.get(written, written))
    return text_of(str(term.content))


def _equals(value: Stored) -> str:
    figure = shown(value)
    return f"≈ {figure[1:]}" if isinstance(value, tuple) and figure.startswith("≈") else f"= {figure}"


def _is_tight(before: Term, term: Term) -> bool:
    opens = before.kind == "sign" and before.content in ("(", "neg")
    is_call = before.kind == "word" and before.content not in ("and", "or", "not", "threshold")
    closes = term.content in (")", "%", ":") or (term.content == "(" and is_call)
    return opens or (term.kind == "sign" and closes) or (term.kind, term.content) == ("word", "threshold")


def terms_text(terms: Iterable[Term], sees: Sees) -> Text:
    text: Text = []
    before = None
    for term in unveiled(terms, sees):
        text += _part(term) if before is None or _is_tight(before, term) else text_of(" ", _part(term))
        before = term
    return text


def outside_brackets(terms: Iterable[Term]) -> Iterator[Term]:
    """With the outermost brackets themselves."""
    depth = 0
    for term in terms:
        depth -= (term.kind, term.content) == ("sign", ")")
        if not depth:
            yield term
        depth += (term.kind, term.content) == ("sign", "(")


def ends_with_its_result(terms: Sequence[Term]) -> bool:
    """As a lone figure does, or a named die and its face."""
    last = terms[-1]
    signs = [term.content for term in outside_brackets(terms) if term.kind == "sign"]
    leads_to_it = last.kind == "value" and signs[-1:] == ["→"] and {*signs} <= {"(", ")", "→", ":"}
    return last.kind == "total" or leads_to_it or (figures_in(terms) == 1 and last.content != ")")


def result_text(working: Working) -> str:
    if not working.is_test:
        return shown(working.result)
    return pgettext("condition", "yes") if working.result else pgettext("condition", "no")


def working_text(working: Working, sees: Sees) -> Text:
    """A comparison is written the way that it fell: "85 > 70" if it asked for 70 or less."""
    terms = list(working.terms)
    if working.split:
        between = terms[working.split]
        if not working.result and between.kind == "sign":
            terms[working.split] = sign(_OPPOSITES[str(between.content)])
        return terms_text(terms, sees)
    text = terms_text(terms, sees)
    if working.is_test:
        return fill(_("{label}: {value}"), label=text, value=result_text(working))
    if ends_with_its_result(terms) or not all(map(sees, working.veil)):
        return text
    return text_of(text, " ", _equals(working.result))
