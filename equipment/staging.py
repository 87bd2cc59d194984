"""Rows that are changed in memory only, together with the rows that belong to them.

A staged relation is kept where `prefetch_related` would keep it, so `.all()` reads it with no query. It is a
plain list: `.filter()` and the like fail, rather than read what the database still has.

This is for imports. Only `spreadsheets.writes` stores a staged row: `save` would not store its lists. To
change a sheet in memory and then save it, see `characters.batches`.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model

Row = TypeVar("Row", bound=Model)

_provisional_keys = count(-1, -1)


def new(row: Row) -> Row:
    """Makes an unsaved row pass for a stored one with nothing in its lists. Its key is negative."""
    if row.pk is None:
        row.pk = next(_provisional_keys)
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    _lists_of(row).update(dict.fromkeys(_relations(type(row)), ()))
    return row


def hold(owner: Model, relation: str, rows: Iterable[Model]) -> None:
    """From now on, `owner` has just these rows there. What it had must have been prefetched."""
    _lists_of(owner)[relation] = list(rows)


def lists(owner: Model) -> Iterator[tuple[Any, Iterable[Model]]]:
    """Each relation that is staged or prefetched, with its rows."""
    relations = _relations(type(owner))
    return ((relations[name], rows) for name, rows in _lists_of(owner).items())


def _lists_of(row: Model) -> dict[str, Iterable[Model]]:
    return vars(row).setdefault("_prefetched_objects_cache", {})  # type: ignore[no-any-return]


@cache
def _relations(model: type[Model]) -> dict[str, Any]:
    owned = {str(link.get_accessor_name()): link for link in model._meta.related_objects if link.one_to_many}
    return owned | {field.name: field for field in model._meta.many_to_many}
