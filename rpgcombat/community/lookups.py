"""A value that no column can hold matches no row, on either database.

Django sees to that only when it compares one integer with a plain column. Otherwise SQLite's driver
raises for an integer of more than 64 bits, and PostgreSQL's for a NUL character.
"""

from typing import Any

from django.core.exceptions import EmptyResultSet, FullResultSet
from django.db.models import CharField, ForeignKey, IntegerField, Lookup, TextField

_COMPARISONS = ("exact", "in", "lt", "lte", "gt", "gte")
_SEARCHES = ("iexact", "contains", "icontains", "startswith", "istartswith", "endswith", "iendswith")


def _fits(value: object) -> bool:
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    return not isinstance(value, str) or "\0" not in value


class _Guarded(Lookup):
    def get_prep_lookup(self) -> Any:
        value = super().get_prep_lookup()
        return list(filter(_fits, value)) if self.lookup_name == "in" and isinstance(value, list) else value

    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        if _fits(self.rhs):
            return super().process_rhs(compiler, connection)
        always = ("lt", "lte") if isinstance(self.rhs, int) and self.rhs > 0 else ("gt", "gte")
        raise FullResultSet if self.lookup_name in always else EmptyResultSet


def guard_lookups() -> None:
    texts = (*_COMPARISONS, *_SEARCHES)
    guarded: dict[Any, tuple[str, ...]] = {
        IntegerField: ("in",),
        ForeignKey: _COMPARISONS,
        CharField: texts,
        TextField: texts,
    }
    for field, names in guarded.items():
        for name in names:
            lookup = field.get_lookups()[name]
            guard = type(f"{field.__name__}_{name}", (_Guarded, lookup), {})
            globals()[guard.__name__] = field.register_lookup(guard)  # so that a query can be pickled
