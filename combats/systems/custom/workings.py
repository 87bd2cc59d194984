"""Which workings the log shows, and how they join: "Jet 41 seuil 70 · Dégâts 6 + 1 + Force 5 = 12".

One with dice is always shown, and joining two never changes the order of their dice.
"""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from msgspec.structs import replace

from rpgcombat.rules.custom.definitions import Outcome
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.tree import Comparison
from rpgcombat.rules.formulas.values import fold, restored
from rpgcombat.rules.formulas.working import Term, Working, figures_in, sign

from ...narration.lines import Text, fill, text_of
from ...narration.workings import Sees, ends_with_its_result, outside_brackets, unveiled, working_text

_AMOUNTS = ("lose", "gain")
_NAMES = ("label", "kept", "word")


def workings_text(
    workings: Sequence[Working], rules: Rules, sees: Sees, outcomes: Sequence[Outcome] = ()
) -> list[Text]:
    """`outcomes` are those of the action or the defence, if the workings are of one."""
    shown: list[Working] = []
    rolled: set[str] = set()
    for working in (_pruned(one, sees) for one in workings):
        is_random = _is_random(working.terms, rolled)
        if is_random and working.role == "value":
            rolled.add(working.label)
        if working.has_dice or _adds_something(working, sees, is_random=is_random):
            joined = _taking_in(shown, _with_threshold(working, rolled, outcomes), sees)
            shown.append(joined)
    return [_text(working, rules, sees) for working in shown]


def _pruned(working: Working, sees: Sees) -> Working:
    """Without "+ Bonus 0" or "× 1", nor the brackets and totals that they leave needless."""

    def side(terms: Sequence[Term]) -> list[Term]:
        kept = [term for term in terms if term.idle is None or not all(map(sees, term.idle))]
        total = [kept.pop()] if kept and kept[-1].kind == "total" else []
        if list(outside_brackets(kept)) == [sign("("), sign(")")]:
            kept = kept[1:-1]
        return kept if total and ends_with_its_result(kept) else kept + total

    left, rest = side(working.terms[: working.split]), side(working.terms[working.split :])
    return replace(working, terms=(*left, *rest), split=len(left))


def _is_random(terms: Sequence[Term], rolled: set[str]) -> bool:
    return any(term.roll or (term.kind == "kept" and term.content in rolled) for term in terms)


def _adds_something(working: Working, sees: Sees, *, is_random: bool) -> bool:
    """To the sentence, and to the values that other workings quote."""
    figures, is_seen = figures_in(unveiled(working.terms, sees)), all(map(sees, working.veil))
    if working.role in ("order", "through"):
        return not working.is_test and (figures > 1 or is_seen)
    if working.role in _AMOUNTS:
        return figures > 1 or (is_seen and not (isinstance(working.result, int) and working.result >= 0))
    if not working.is_test and working.role not in ("when", "if"):
        return figures > 1
    names_a_face = working.split and figures == 2 and working.terms[working.split].content in ("=", "!=")
    return (
        figures > 1 and not names_a_face and (is_random or (working.role == "when" and bool(working.result)))
    )


def _with_threshold(working: Working, rolled: set[str], outcomes: Sequence[Outcome]) -> Working:
    """A roll against a number that it has to reach, or to stay within."""
    terms, split = working.terms, working.split
    if not split or terms[split].content not in ("<=", ">="):
        return working
    if not _is_random(terms[:split], rolled) or _is_random(terms[split:], rolled):
        return working
    if working.role == "when" and not working.result and _go_both_ways(outcomes):
        return working  # "threshold" would not say on which side the roll fell
    return replace(working, terms=(*terms[:split], Term("word", "threshold"), *terms[split + 1 :]))


def _go_both_ways(outcomes: Sequence[Outcome]) -> bool:
    """As when a hit takes 75 or less, and a fumble 96 or more."""
    conditions = (one.when.formula.root for one in outcomes if one.when)
    return {"<", ">"} <= {one.sign[0] for one in conditions if isinstance(one, Comparison)}


def _taking_in(shown: list[Working], working: Working, sees: Sees) -> Working:
    """Writes out the last values of `shown` where `working` first quotes them, and takes them off."""
    while shown and shown[-1].role == "value" and not shown[-1].is_test:
        value, terms, split = shown[-1], working.terms, working.split
        at = next((index for index, term in enumerate(terms) if _quotes(term, value, sees)), None)
        if at is None or terms[at + 1].content != value.result or any(term.roll for term in terms[:at]):
            break
        start, end = (0, split) if at < split else (split and split + 1, len(terms))
        is_lone = ends_with_its_result(value.terms)
        if not is_lone and (at, at + 2) != (start, end):
            break
        total = [] if is_lone else [Term("total", value.result, veil=value.veil)]
        written = (*_labelled(value.label, shown.pop().terms, sees, may_drop=is_lone), *total)
        moved = len(written) - 2 if at < split else 0
        working = replace(working, terms=(*terms[:at], *written, *terms[at + 2 :]), split=split + moved)
    return working


def _quotes(term: Term, value: Working, sees: Sees) -> bool:
    return (term.kind, term.content) == ("kept", value.label) and all(map(sees, term.veil))


def _labelled(label: str, terms: Sequence[Term], sees: Sees, *, may_drop: bool = False) -> tuple[Term, ...]:
    """Never "Dégâts Dégâts 7", nor "Dégâts Force 5"."""
    first = terms[0]
    if not label or first.kind not in _NAMES or not all(map(sees, first.veil)):
        return (Term("label", label), *terms) if label else tuple(terms)
    if may_drop or fold(str(first.content)) == fold(label):
        return tuple(terms)
    return (Term("label", label), sign(":"), *terms)


def _text(working: Working, rules: Rules, sees: Sees) -> Text:
    labels = {
        "through": _("Gets through"),
        "turns": _("Turns of {effect}").format(effect=working.label),
        **dict.fromkeys(("when", *_AMOUNTS), ""),
    }
    is_lone = working.role == "value" and ends_with_its_result(working.terms)
    terms = _labelled(labels.get(working.role, working.label), working.terms, sees, may_drop=is_lone)
    split = working.split and working.split + len(terms) - len(working.terms)
    text = working_text(replace(working, terms=terms, split=split), sees)
    return _as_amount(text, working, rules, sees) if working.role in _AMOUNTS else text


def _as_amount(text: Text, working: Working, rules: Rules, sees: Sees) -> Text:
    """X1: it is rounded, and never below 0."""
    number, unit = restored(working.result), f"\u00a0{working.label}"
    if not all(map(sees, working.veil)):
        return text_of(text, " = ?", unit)
    assert not isinstance(number, str)
    if number < 0:
        return fill(_("{working}, so {amount}"), working=text, amount=f"0{unit}")
    if (whole := rules.rounded(number)) != number:
        return fill(_("{working}, rounded to {amount}"), working=text, amount=f"{whole}{unit}")
    return text if working.is_test else text_of(text, unit)
