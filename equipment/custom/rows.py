"""X10: a ruleset's gear, techniques and items. They belong to no version, and are stored by id."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.db import models

from rpgcombat.columns import JSONText
from rpgcombat.rules.custom.definitions import Row
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.ruleset import Rules

from ..rows import CatalogueRow
from ..rulesets import Ruleset, RulesetVersion


def ids_of(version: RulesetVersion) -> Ids:
    """Its rules, with the way between their keys and what is stored."""
    return _ids(version.text, tuple(version.ids.items()))


@lru_cache(maxsize=64)
def _ids(text: str, table: tuple[tuple[str, str], ...]) -> Ids:
    return Ids(Rules.parse(text), dict(table))


class CustomRow(CatalogueRow):
    ruleset = models.ForeignKey(Ruleset, models.CASCADE, related_name="rows", editable=False)
    of = models.CharField(max_length=80, editable=False)
    """The id of its gear slot, or of its action."""
    cells = JSONText(default=dict, editable=False)
    """Texts by field id, for the fields that are not left to their default. A removed field's is kept."""

    class Meta:
        indexes = [models.Index(fields=["ruleset", "of"], name="rows_by_list")]

    def fields_in(self, ids: Ids) -> dict[str, Any]:
        """By key, as a file gives them. That version must have its list."""
        return ids.row_from_store(ids.list_key(self.of), self.cells)


def rows_in(ids: Ids, rows: Iterable[CustomRow]) -> dict[CustomRow, Row]:
    """Those whose list the version has, as its rules play them. Raises RulesetError if one does not fit."""
    listed = [row for row in rows if ids.list_key(row.of)]
    given = ((ids.list_key(row.of), row.name, row.fields_in(ids)) for row in listed)
    return dict(zip(listed, ids.rules.checked_rows(given), strict=True))
