"""Formulas and rows as players read them: in the ruleset's labels, with no key."""

from collections.abc import Callable, Mapping
from decimal import Decimal

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from rpgcombat.rules.custom.definitions import Field, Listed, Move
from rpgcombat.rules.custom.keys import MAXIMUM, NAMES
from rpgcombat.rules.custom.mentions import rewritten
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.parser import name_of
from rpgcombat.rules.formulas.tokens import tokens
from rpgcombat.rules.formulas.tree import Name
from rpgcombat.rules.formulas.values import Number, Value, fold

from ..rows import line

_SIGNS = {"*": "×", "/": "÷", "-": "−", "<=": "≤", ">=": "≥", "!=": "≠"}


def decimal_of(number: Number, places: int = 12) -> Decimal:
    return Decimal(f"{round(Decimal(number.numerator) / number.denominator, places).normalize():f}")


def value_in_words(rules: Rules, value: Value) -> str:
    if isinstance(value, str):
        return rules.spelt(value)
    return number_format(decimal_of(value, 4), use_l10n=True).replace("-", "−")


def maximum_label(label: str) -> str:
    return _("{gauge} max").format(gauge=label)


def in_labels(
    rules: Rules, formula: str, of: Listed | None = None, figure: Callable[[Name], str] | None = None
) -> str:
    """ "2 * agilite" gives "2 × Agilité". `figure` gives what follows a name, such as its value."""
    changes = {}
    for token in tokens(formula):
        if token.kind == "sign" and token.meaning in _SIGNS:
            changes[token.start, token.end] = _SIGNS[token.meaning]
        elif token.kind == "name" and (label := _label(rules, name := name_of(token), of)):
            label = _("target's {name}").format(name=label) if name.owner == "target" else label
            changes[token.start, token.end] = f"{label} {figure(name)}".strip() if figure else label
    return rewritten(formula, changes).strip().removeprefix("=").strip()


def _label(rules: Rules, name: Name, of: Listed | None) -> str:
    """Nothing for a word of the language, which stays as it was typed."""
    key = name.key
    if key in rules.gear and (field := rules.gear[key].fields.get(name.field)):
        return f"{field.label} ({rules.gear[key].label})"
    for section in NAMES:
        if defined := getattr(rules, section).get(key):
            return str(defined.label)
    if gauge := rules.gauges.get(key.removesuffix(MAXIMUM)):
        return maximum_label(gauge.label)
    if isinstance(of, Move) and of.input and of.input.key == key:
        return of.input.label
    return _("level") if key == "level" else ""


def cell_in_words(rules: Rules, field: Field, cell: str) -> str:
    """A choice or an effect by its label, and a formula as it is written."""
    if field.kind == "choice":
        return field.choices.get(fold(cell), cell)
    return rules.effects[cell].label if field.kind == "effect" and cell in rules.effects else cell


def row_summary(rules: Rules, of: Listed, cells: Mapping[str, str]) -> str:
    """ "Coût 20 · Puissance 3d6". `cells` are by key. A 0 and an empty effect are left out."""
    parts = []
    for key, field in of.fields.items():
        if (cell := cells.get(key, field.default)) in ("", "0") and field.kind != "choice":
            continue
        text = in_labels(rules, cell, of) if field.kind == "formula" else cell_in_words(rules, field, cell)
        parts.append(_("{label}: {value}").format(label=field.label, value=text))
    return line(parts)
