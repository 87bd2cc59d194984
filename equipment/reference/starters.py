"""Starter values: figures that we made up because the original rules give none."""

from collections.abc import Mapping

from ..rows import CatalogueRow

_NOT_FIGURES = {"id", "key", "name", "folded_name", "kind", "retired", "description"}


def is_starter(row: CatalogueRow, shipped: Mapping[str, Mapping[str, object]]) -> bool:
    """Once staff change a figure, the row is the forum's own. `shipped` names related rows by their keys."""
    if row.key not in shipped:
        return False
    columns = shipped[row.key]
    for field in row._meta.fields:
        if field.name in _NOT_FIGURES:
            continue
        value, wanted = getattr(row, field.name), columns.get(field.name, field.get_default())
        if field.is_relation:
            value, wanted = (value.key if value else None), (wanted or None)
        else:
            wanted = field.to_python(wanted)
        if value != wanted:
            return False
    return True
