"""A gauge's two columns, which a file may also give as one: "87/121"."""

import re
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from equipment.spreadsheets import cells
from equipment.spreadsheets.columns import Column, amount, field_column
from equipment.spreadsheets.headers import headers_of
from equipment.spreadsheets.kind import Values

from ..models.character import Character
from ..models.figures import FixedFigures


def read_gauge(text: str) -> tuple[int, ...]:
    cells.refuse_date(text)
    return tuple(cells.whole_number(part) for part in re.split(r"/|\bsur\b|\bof\b", text, maxsplit=1))


def gauge_columns(
    model: type[FixedFigures], gauge: str, synonyms: tuple[str, ...], *, of: str, whole: bool
) -> list[Column]:
    """`whole` is for monsters, which have only a maximum."""
    current = field_column(model, gauge, *synonyms, of=of)
    names = headers_of(current)
    top = field_column(
        model, model.GAUGES[gauge], *(f"{name} {word}" for name in names for word in ("max", "total")), of=of
    )
    out_of = ("max", "total", *headers_of(top))
    if whole:
        read = amount(lambda text: read_gauge(text)[-1])
        return [replace(top, synonyms=(*top.synonyms, *names), read=read, out_of=out_of)]
    present = (f"{name} {word}" for name in names for word in ("actuels", "actuelle", "restants", "current"))
    hint = _("Such as 87/121. On a new sheet, one number alone is a full gauge.")
    return [
        replace(current, read=amount(read_gauge), synonyms=(*synonyms, *present), hint=hint, out_of=out_of),
        replace(top, after=(gauge,), short=("max",)),
    ]


def with_gauges(model: type[FixedFigures], values: Values, is_new: bool) -> Values:
    """`values` with one number for each gauge and each maximum that the line sets."""
    figures = dict(values)
    for gauge, top in model.GAUGES.items():
        if gauge in values:
            figures[gauge], *stated = values[gauge]
            if stated and figures.setdefault(top, stated[0]) != stated[0]:
                message = _("The row gives two maximums, {one} and {other}. Keep only one of them.")
                raise ValidationError({gauge: message.format(one=stated[0], other=figures[top])})
            if is_new and top not in figures and (figures[gauge] or _may_be_zero(model, top)):
                figures[top] = figures[gauge]
        elif is_new and top in values:
            figures[gauge] = values[top]
    return figures


def check_against_sheet(model: type[FixedFigures], character: Character, figures: Values) -> None:
    """A line may give half of a gauge. The other half is then the sheet's, which its author cannot see."""
    sheet, errors = model.of(character), {}
    for gauge, top in model.GAUGES.items():
        value, maximum = figures.get(gauge, getattr(sheet, gauge)), figures.get(top, getattr(sheet, top))
        if value > maximum and top not in figures:
            errors[gauge] = _(
                "“{name}” is already on the site, with a maximum of {maximum}. "
                "One number alone does not raise it: write {value}/{value}."
            ).format(name=character.name, maximum=maximum, value=value)
        elif value > maximum and gauge not in figures:
            errors[top] = _(
                "“{name}” is already on the site, with {value}, which is above this maximum. "
                "Give the current value too, in a column “{header}”."
            ).format(name=character.name, value=value, header=model.label_of(gauge))
    if errors:
        raise ValidationError(errors)


def _may_be_zero(model: type[FixedFigures], name: str) -> bool:
    field: Any = model._meta.get_field(name)
    return bool(field.formfield().min_value == 0)
