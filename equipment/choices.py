"""Form fields that offer catalogue rows: by key, in alphabetical order, under headings."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.forms.models import ModelChoiceIterator

from rpgcombat.community.names import fold

from .rows import PUBLIC, CatalogueRow, CatalogueRowT, HeldRow, by_name


def offered(
    rows: QuerySet[CatalogueRowT], held: Iterable[int | None] = (), *, secrets: bool = False
) -> QuerySet[CatalogueRowT]:
    """A retired row is offered only to a sheet that already has it. So is a secret one, without `secrets`."""
    in_play = PUBLIC if issubclass(rows.model, HeldRow) and not secrets else Q(retired=False)
    return rows.filter(in_play | Q(pk__in=[pk for pk in held if pk]))


class _UnderHeadings(ModelChoiceIterator):  # type: ignore[type-arg]
    def __iter__(self) -> Iterator[Any]:
        if self.field.empty_label is not None:
            yield "", self.field.empty_label
        rows = sorted(by_name(self.queryset), key=lambda row: fold(row.heading))
        for heading, group in groupby(rows, lambda row: row.heading):
            choices = [self.choice(row) for row in group]
            yield from [(heading, choices)] if heading else choices


class RowField(forms.ModelChoiceField):  # type: ignore[type-arg]
    iterator = _UnderHeadings

    def __init__(self, rows: QuerySet[CatalogueRow], **options: Any) -> None:
        super().__init__(rows, to_field_name="key", required=False, **options)

    def label_from_instance(self, row: CatalogueRow) -> str:
        return row.choice_label


class RowsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    iterator = _UnderHeadings
    widget = forms.CheckboxSelectMultiple

    def __init__(self, rows: QuerySet[CatalogueRow], **options: Any) -> None:
        super().__init__(rows, to_field_name="key", required=False, **options)

    def label_from_instance(self, row: CatalogueRow) -> str:
        return row.choice_label
