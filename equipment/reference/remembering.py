"""A catalogue's entries, kept from one request to the next, since a search reads the words of them all."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Aggregate, QuerySet, TextField
from django.utils.translation import get_language

from .sections import Section
from .system import Reference

_kept: dict[tuple[str, str | None], tuple[object, Sequence[Section]]] = {}


def sections_of(system: Reference) -> Sequence[Section]:
    """They are written again whenever a row differs, whichever process changed it, and however."""
    key, version = (system.rulebook.key, get_language()), system.version
    sources = [version and (version.text, version.ids), *map(_as_stored, system.tables())]
    known, sections = _kept.get(key, (None, ()))
    if known != sources:
        sections = system.sections()
        _kept[key] = sources, sections
    return sections


class _Cells(Aggregate):
    """A text that differs if any cell does. The database makes it in a small part of the entries' time."""

    template = "json_group_array(json_array(%(expressions)s))"
    name = "Cells"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **options: Any) -> Any:
        return self.as_sql(compiler, connection, template="md5(array_agg(ROW(%(expressions)s))::text)")


def _as_stored(rows: QuerySet[Any]) -> object:
    return rows.aggregate(cells=_Cells(*(field.attname for field in rows.model._meta.concrete_fields)))
