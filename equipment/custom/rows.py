"""X10: a ruleset's gear, techniques and items. They belong to no version, and are stored by id."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from secrets import token_hex
from typing import Any

from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import pgettext, pgettext_lazy

from rpgcombat.columns import JSONText
from rpgcombat.rules.custom.definitions import Listed, Move, Row
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.keys import MAXIMUM
from rpgcombat.rules.custom.ruleset import Rules

from ..rows import HeldRow
from ..rulesets import Ruleset, RulesetVersion
from .labels import row_summary

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_MOST_REMEMBERED = 12


def ids_of(version: RulesetVersion) -> Ids:
    """Its rules, with the way between their keys and what is stored."""
    return _ids(version.text, tuple(version.ids.items()))


@lru_cache(maxsize=64)
def _ids(text: str, table: tuple[tuple[str, str], ...]) -> Ids:
    return Ids(Rules.parse(text), dict(table))


class CustomRow(HeldRow):
    ruleset = models.ForeignKey(Ruleset, models.CASCADE, related_name="rows", editable=False)
    of = models.CharField(max_length=80, editable=False)
    """The id of its gear slot, or of its action."""
    cells = JSONText(default=dict, editable=False)
    """Texts by field id, for the fields that are not left to their default. A removed field's is kept."""
    unquoted = JSONText(default=list, editable=False)
    """The ids of the fields that its file gave as numbers, so that an export gives them back so."""

    class Meta:
        indexes = [models.Index(fields=["ruleset", "of"], name="rows_by_list")]
        verbose_name = pgettext_lazy("catalogue", "row")
        verbose_name_plural = pgettext_lazy("catalogue", "rows")

    def clean(self) -> None:
        """Its name is unique only within its ruleset. `editing.faults` checks that, with its formulas."""

    def _free_key(self) -> str:
        """With one look at the index, since thousands may be added at once."""
        key = self.key_stem
        return f"{key}-{token_hex(6)}" if CustomRow.objects.filter(key=key).exists() else key

    @property
    def list(self) -> "RowList | None":
        """None if the newest version has removed it."""
        return RowList.with_id(self.ruleset, self.of)

    @property
    def heading(self) -> str:
        return rows.listed.label if (rows := self.list) else ""

    @property
    def noun(self) -> str:
        return self.heading

    @property
    def summary(self) -> str:
        return self.summary_in(ids_of(self.ruleset.version))

    def summary_in(self, ids: Ids) -> str:
        key = ids.list_key(self.of)
        return key and row_summary(ids.rules, ids.rules.lists[key], self.fields_in(ids))

    def fields_in(self, ids: Ids) -> dict[str, Any]:
        """By key, as a file gives them. That version must have its list."""
        return ids.row_from_store(ids.list_key(self.of), self.cells)

    def as_in_a_file(self, ids: Ids) -> dict[str, Any]:
        fields, of = self.fields_in(ids), ids.list_key(self.of)
        for key, text in fields.items():
            if ids.field_id(of, key) in self.unquoted and _NUMBER.fullmatch(text):
                fields[key] = Decimal(text) if "." in text else int(text)
        return fields


@dataclass(frozen=True)
class RowList:
    """The rows of a gear slot, or of an action with entries, as the newest version defines them."""

    ruleset: Ruleset
    ids: Ids
    key: str

    @classmethod
    def all_of(cls, ruleset: Ruleset) -> "list[RowList]":
        ids = ids_of(ruleset.version)
        return [cls(ruleset, ids, key) for key in ids.rules.lists]

    @classmethod
    def with_id(cls, ruleset: Ruleset, list_id: str) -> "RowList | None":
        ids = ids_of(ruleset.version)
        return cls(ruleset, ids, key) if (key := ids.list_key(list_id)) else None

    @classmethod
    def named(cls, name: str) -> "RowList | None":
        slug, _dot, list_id = name.partition(".")
        ruleset = name.isprintable() and Ruleset.objects.filter(slug=slug).select_related("newest").first()
        return cls.with_id(ruleset, list_id) if ruleset else None

    @cached_property
    def id(self) -> str:
        return self.ids.list_id(self.key)

    @property
    def name(self) -> str:
        """For addresses."""
        return f"{self.ruleset.slug}.{self.id}"

    @property
    def listed(self) -> Listed:
        return self.ids.rules.lists[self.key]

    @property
    def is_known(self) -> bool:
        """Whether sheets know its rows. They carry all others."""
        return isinstance(self.listed, Move) and self.listed.entries == "known"

    @property
    def names(self) -> list[str]:
        """The main ones that its formulas may use. None if it has no formula."""
        rules, listed = self.ids.rules, self.listed
        if not any(field.kind == "formula" for field in listed.fields.values()):
            return []
        names = [
            pgettext("a formula, with its language's word", "level"),
            *rules.stats,
            *(key + end for key in rules.gauges for end in ("", MAXIMUM)),
        ]
        if isinstance(listed, Move):
            names += [listed.input.key] if listed.input else []
            names.append(
                pgettext("a formula, with its language's word", "target.{key}").format(key=rules.health)
            )
        return names

    def rows(self) -> models.QuerySet[CustomRow]:
        return self.ruleset.rows.filter(of=self.id)

    def cell(self, row: CustomRow, key: str) -> str:
        """As a file gives it, or else the field's default."""
        lasting_id = self.ids.field_id(self.key, key)
        if lasting_id not in row.cells:
            return self.listed.fields[key].default
        return str(self.ids.row_from_store(self.key, {lasting_id: row.cells[lasting_id]})[key])


def rows_in(ids: Ids, rows: Iterable[CustomRow]) -> dict[CustomRow, Row]:
    """Those whose list the version has, as its rules play them. Raises RulesetError if one does not fit."""
    listed = [row for row in rows if ids.list_key(row.of)]
    given = tuple((ids.list_key(row.of), row.name, tuple(row.fields_in(ids).items())) for row in listed)
    check = _remembered_check if len(given) <= _MOST_REMEMBERED else _check
    return dict(zip(listed, check(ids.rules, given), strict=True))


def _check(rules: Rules, given: tuple[tuple[str, str, tuple[tuple[str, Any], ...]], ...]) -> list[Row]:
    return rules.checked_rows((of, name, dict(fields)) for of, name, fields in given)


# A check goes through all the rules, and a list of sheets asks for one with each sheet's gear.
_remembered_check = lru_cache(maxsize=1024)(_check)
