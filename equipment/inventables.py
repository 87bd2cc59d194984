"""The kinds of row that a GM can make. Each takes its fields and its checks from its page in the admin."""

from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.contrib import admin
from django.db.models import IntegerField, Q, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst

from rpgcombat.community.models import Forum
from rpgcombat.community.numbers import NumberField

from .rows import HeldRow
from .staff_admin import BrokenSheet, CatalogueAdmin

Fieldset = tuple[object, Sequence[str]]
"""A title or None, and the names of its fields."""

_SPARE_LINES = 3


class Inventable:
    formula_names: Sequence[str] = ()
    """What its fields may use, if they take formulas."""

    def __init__(self, model: type[HeldRow]) -> None:
        self.model = model
        self.key = str(model._meta.model_name)
        self.label = str(capfirst(str(model._meta.verbose_name)))

    @property
    def _page(self) -> CatalogueAdmin:
        return cast(CatalogueAdmin, admin.site.get_model_admin(self.model))

    def rows(self) -> QuerySet[Any]:
        return self._page.get_queryset(HttpRequest())

    def inventions(self) -> QuerySet[Any]:
        """The rows that GMs may edit: all but the staff's public ones."""
        return self.rows().filter(Q(secret=True) | Q(invented=True))

    def fieldsets(self) -> list[Fieldset]:
        return [(title, options["fields"]) for title, options in self._page.get_fieldsets(HttpRequest())]

    def form_class(self) -> "type[forms.ModelForm[Any]]":
        page, names = self._page, [name for _title, names in self.fieldsets() for name in names]

        def formfield(column: Any, **options: Any) -> Any:
            if column.name in getattr(page, "required", ()):
                options["required"] = True
            if isinstance(column, IntegerField) and not column.choices:
                options["form_class"] = NumberField
            return column.formfield(**options)

        return forms.modelform_factory(self.model, page.form, names, formfield_callback=formfield)

    def formset_classes(self) -> list[Any]:
        """For the lines that a row has of its own, such as a weapon's ways to strike."""
        return [
            forms.inlineformset_factory(
                self.model,
                inline.model,
                formset=inline.formset,
                fields=inline.fields or forms.ALL_FIELDS,
                extra=_SPARE_LINES,
                max_num=inline.max_num,
                validate_max=True,
            )
            for inline in cast(Sequence[Any], self._page.inlines)
        ]

    def lock(self) -> None:
        """Other inventions wait, so that two cannot take one name."""
        Forum.locked()

    def store(self, form: "forms.ModelForm[Any]") -> None:
        form.save()

    def broken_sheets(self, row: HeldRow) -> list[BrokenSheet]:
        return self._page.broken_sheets([row])
