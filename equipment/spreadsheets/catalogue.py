"""A kind that holds one of the admin's lists, and is checked by that list's own form."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from .. import staging
from ..installing import ModelT
from ..kinds import KindedItem
from ..rows import CatalogueRow, FreeKeys, HeldRow
from ..staff_admin import StaffAdmin
from .cells import yes_or_no
from .columns import Column, field_column, optional
from .headers import gist, headers_of
from .kind import Batch, SpreadsheetKind, Values
from .vocabulary import in_every_language

HELD_COLUMNS = ("description", "secret")


def row_column(model: type[Model], key: str, *synonyms: str) -> Column:
    column = field_column(model, key, *synonyms)
    # Only a "no" publishes a row, never a cell that was left blank.
    return replace(column, read=optional(yes_or_no)) if key == "secret" else column


@lru_cache(maxsize=128)
def _form_for(model: type[Model], form_class: Any, fields: tuple[str, ...]) -> Any:
    return forms.modelform_factory(model, form=form_class, fields=fields)


def checked(
    form_class: "type[forms.ModelForm[ModelT]]",
    row: ModelT,
    fields: Sequence[str],
    values: Values,
    required: Iterable[str] = (),
) -> ModelT:
    """`row`, not saved, with `values` typed over it in a form."""
    typed = forms.model_to_dict(row, fields) | {
        key: getattr(value, "pk", value) for key, value in values.items()
    }
    form = _form_for(type(row), form_class, tuple(fields))(typed, instance=row)
    for name in required:
        form.fields[name].required = True
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return row


def broken_sheets(model: type[Model], changed: Iterable[Model]) -> list[str]:
    """The warnings that the admin's page would give for these edits."""
    page = admin.site.get_model_admin(model)
    assert isinstance(page, StaffAdmin)
    return [str(sheet) for sheet in page.broken_sheets(changed)]


def retired_caution(row: CatalogueRow) -> str:
    text = _(
        "“{name}” is a retired row of the catalogue. This row changes it, for the sheets that still "
        "have it too. To have both, rename one."
    )
    return text.format(name=row.name) if row.retired else ""


class AdminKind(SpreadsheetKind):
    """Its lines are checked one by one, by the admin's forms."""

    @abstractmethod
    def stage(self, row: Any, values: Values) -> Model:
        """As `Batch.stage` does."""

    @abstractmethod
    def consequences(self, changed: Sequence[Any]) -> list[str]:
        """Warnings about the rest of the site, if these staged rows were written."""

    def batch(self, author: Member | None) -> Batch:
        return _AdminBatch(self, author)


class _AdminBatch(Batch):
    kind: AdminKind

    def __init__(self, kind: AdminKind, author: Member | None) -> None:
        super().__init__(kind, author)
        self._changed: list[Model] = []

    @cached_property
    def _keys(self) -> FreeKeys:
        return FreeKeys(self.kind.rows().model)  # type: ignore[arg-type]

    def stage(self, line: int, row: Model | None, values: Values) -> Model:
        return self.kind.stage(row, values)

    def keep(self, line: int, row: Any) -> list[str]:
        if row.pk > 0:
            self._changed.append(row)
        else:
            row.key = self._keys.take(row)
        return []

    def consequences(self) -> list[str]:
        return self.kind.consequences(self._changed)


class CatalogueKind(AdminKind):
    def __init__(
        self, system: str, slug: str, noun: object, model: type[Model], **fields: tuple[str, ...]
    ) -> None:
        """`fields` are its columns between the name and the `last` ones, each with its synonyms."""
        super().__init__(system, slug, noun)
        self.model = model
        self.last = (*HELD_COLUMNS, "retired") if issubclass(model, HeldRow) else ("retired",)
        self.fields = {"name": (), **fields, **dict.fromkeys(self.last, ())}

    def columns(self) -> list[Column]:
        """The name may be headed by what it names: "Sort", or "Arme" for "armes, armures et accessoires"."""
        name, *others = (row_column(self.model, key, *synonyms) for key, synonyms in self.fields.items())
        taken = {gist(header) for column in others for header in headers_of(column)}
        nouns = (re.split(r",| et | and ", noun)[0] for noun in in_every_language(self.noun))
        return [replace(name, synonyms=tuple(noun for noun in nouns if gist(noun) not in taken)), *others]

    def rows(self) -> QuerySet[Model]:
        related = [name for name in self.fields if self.model._meta.get_field(name).is_relation]
        rows = admin.site.get_model_admin(self.model).get_queryset(HttpRequest())
        return rows.select_related(*related) if related else rows

    def caution(self, row: CatalogueRow) -> str:
        return retired_caution(row)

    def consequences(self, changed: Sequence[Model]) -> list[str]:
        return broken_sheets(self.model, changed)

    def stage(self, row: Model | None, values: Values) -> Model:
        page = admin.site.get_model_admin(self.model)
        required = getattr(page, "required", ())
        staged = checked(page.form, row or self.model(), list(self.fields), values, required)
        if isinstance(staged, KindedItem):
            staged.kind = staged.kind or staged.KIND
        return row or staging.new(staged)
