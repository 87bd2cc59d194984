"""Figures and rows of the catalogue in a few words, in the ruleset's labels."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from django.utils.translation import gettext as _

from rpgcombat.rules.custom.definitions import Field, Listed
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.values import Number, Value, fold

from . import sentences
from .wording import Wording


def decimal_of(number: Number) -> Decimal:
    return Decimal(f"{(Decimal(number.numerator) / number.denominator).normalize():f}")


def value_in_words(rules: Rules, value: Value) -> str:
    """A third is 0.3333."""
    return Wording(rules).value(value if isinstance(value, str) else round(Fraction(value), 4))


def maximum_label(label: str) -> str:
    return _("{gauge} max").format(gauge=label)


def cell_as_typed(rules: Rules, field: Field, cell: str) -> str:
    """A choice or an effect by its label, and a formula as it is written."""
    if field.kind == "choice":
        return field.choices.get(fold(cell), cell)
    return rules.effects[cell].label if field.kind == "effect" and cell in rules.effects else cell


def _cell_summary(rules: Rules, listed: Listed, key: str, text: str) -> str:
    """Nothing, for a cell that is empty or 0. One that no longer fits the rules is shown as it is."""
    field = listed.fields[key]
    try:
        words = Wording(rules, rules.actions.get(listed.key))
        shown = sentences.cell(words, field, fold(text) if field.choices else text)
    except (FormulaError, KeyError):
        shown = text
    if not shown or (shown == "0" and field.default == "0"):
        return ""
    return _("{column}: {value}").format(column=field.label, value=shown)


def row_summary(rules: Rules, listed: Listed, cells: Mapping[str, str]) -> str:
    """`cells` are by key. A field that they leave out has its default."""
    parts = (
        _cell_summary(rules, listed, key, cells.get(key, one.default)) for key, one in listed.fields.items()
    )
    return " · ".join(filter(None, parts))
