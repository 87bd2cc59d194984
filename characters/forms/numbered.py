"""Rows of the catalogue for which a sheet has a figure: the bag's counts, masteries and skills."""

from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from equipment.choices import RowField
from equipment.rows import CatalogueRowT, by_name
from rpgcombat.community.searching import Shortlist, is_answering

FieldsOf = Callable[[Any], dict[str, forms.Field]]
"""A row's fields, by name."""


def add_numbered(
    form: forms.BaseForm,
    name: str,
    label: str,
    offered: QuerySet[CatalogueRowT],
    kept: QuerySet[CatalogueRowT],
    fields_of: FieldsOf,
) -> list[CatalogueRowT]:
    """Gives the form the fields of each row, and returns those rows.

    Of a long list, only the rows that are `kept` get fields: those that the sheet has, or that were filled
    in. One more field, `name`, then draws them with a search box.
    """
    shortlist = Shortlist(offered)
    rows = by_name(kept if shortlist.is_long else shortlist.rows)
    for row in rows:
        form.fields.update(fields_of(row))
    if shortlist.is_long:
        form.fields[name] = field = RowField(offered, label=label)
        field.widget = _Figures(form, field, rows, fields_of)
    return rows


def filled_keys(form: forms.BaseForm, *prefixes: str) -> set[str]:
    """Of the rows for which a figure was sent."""
    names = (name for name, text in form.data.items() if text and name.isprintable())
    return {name.removeprefix(prefix) for name in names for prefix in prefixes if name.startswith(prefix)}


class _Figures(forms.Widget):
    def __init__(
        self, form: forms.BaseForm, field: RowField, rows: Iterable[Any], fields_of: FieldsOf
    ) -> None:
        super().__init__()
        self._form, self._field, self._rows, self._fields_of = form, field, rows, fields_of

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        shortlist, blank = self._field.shortlist, forms.Form(label_suffix="")
        lines = []
        for row in dict.fromkeys([*(() if is_answering(self._form) else self._rows), *shortlist.rows]):
            blank.fields.update(fields := self._fields_of(row))
            lines.append([(self._form if one in self._form.fields else blank)[one] for one in fields])
        context = {"box": shortlist.search_box(attrs["id"], name), "id": attrs["id"], "lines": lines}
        return SafeString(render_to_string("characters/numbered.html", context))
