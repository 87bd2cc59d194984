"""A gauge's two columns, which a file may also give as one: "87/121"."""

import re
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from equipment.spreadsheets import cells
from equipment.spreadsheets.columns import Column, field_column, optional
from equipment.spreadsheets.headers import headers_of
from equipment.spreadsheets.kind import Values

from ..models.figures import FixedFigures


def _read(text: str) -> tuple[int, ...]:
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
    if whole:
        return [replace(top, synonyms=(*top.synonyms, *names), read=optional(lambda text: _read(text)[-1]))]
    present = (f"{name} {word}" for name in names for word in ("actuels", "actuelle", "restants", "current"))
    hint = _("Such as 87/121. On a new sheet, one number alone is a full gauge.")
    return [
        replace(current, read=optional(_read), synonyms=(*synonyms, *present), hint=hint),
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


def _may_be_zero(model: type[FixedFigures], name: str) -> bool:
    field: Any = model._meta.get_field(name)
    return bool(field.formfield().min_value == 0)
