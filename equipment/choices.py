"""Form fields that offer catalogue rows: by key, in alphabetical order, under headings."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.db.models import Q, QuerySet

from rpgcombat.community.names import fold
from rpgcombat.community.searching import MultiPicker, Picker

from .rows import PUBLIC, CatalogueRow, CatalogueRowT, HeldRow, by_name


def offered(
    rows: QuerySet[CatalogueRowT], held: Iterable[int | None] = (), *, secrets: bool = False
) -> QuerySet[CatalogueRowT]:
    """A retired row is offered only to a sheet that already has it. So is a secret one, without `secrets`."""
    in_play = PUBLIC if issubclass(rows.model, HeldRow) and not secrets else Q(retired=False)
    return rows.filter(in_play | Q(pk__in=[pk for pk in held if pk]))


class _OfRows:
    def label_from_instance(self, row: CatalogueRow) -> str:
        return row.choice_label

    def under_headings(self, rows: list[CatalogueRow]) -> Iterable[tuple[str, Iterable[CatalogueRow]]]:
        return groupby(sorted(by_name(rows), key=lambda row: fold(row.heading)), lambda row: row.heading)


class RowField(_OfRows, Picker):
    def __init__(self, rows: QuerySet[CatalogueRow], **options: Any) -> None:
        super().__init__(rows, to_field_name="key", required=False, **options)


class RowsField(_OfRows, MultiPicker):
    def __init__(self, rows: QuerySet[CatalogueRow], **options: Any) -> None:
        super().__init__(rows, to_field_name="key", required=False, **options)

    def hint_from_instance(self, row: CatalogueRow) -> str:
        return " · ".join(str(part) for part in (row.heading, getattr(row, "price", ""), row.summary) if part)
