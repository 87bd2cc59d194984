"""Each list of a ruleset's catalogue as a spreadsheet, with the list's fields for columns."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rpgcombat.community.models import Member
from rpgcombat.community.names import tidy
from rpgcombat.community.numbers import unambiguous
from rpgcombat.rules.custom.definitions import Field

from .. import staging
from ..rows import FreeKeys
from ..spreadsheets import cells
from ..spreadsheets.catalogue import HELD_COLUMNS, retired_caution, row_column
from ..spreadsheets.columns import Column, LeftAlone, field_column
from ..spreadsheets.grids import Shown
from ..spreadsheets.headers import with_own_columns
from ..spreadsheets.kind import Batch, SpreadsheetKind, Values
from ..spreadsheets.vocabulary import Vocabulary
from . import editing
from .addresses import list_slug, list_url
from .labels import cell_as_typed
from .row_form import typed_formula
from .rows import CustomRow, RowList

_CELL = "cell:"
"""Starts the key of a field's column, which could otherwise be `name`."""
_NUMBER = re.compile(r"[+−-]?\d[\d .,']*(e[+-]?\d+)?", re.IGNORECASE)
_PLAIN = re.compile(r"-?[0-9]+([.,][0-9]+)?")


def _read_formula(text: str) -> str | LeftAlone:
    if cells.is_nothing(text):
        return "0" if cells.says_none(text) else LeftAlone()
    cells.refuse_date(text)
    formula = typed_formula(text)
    if _NUMBER.fullmatch(formula):
        number = cells.number(formula)  # which refuses "1,200", though a formula reads it as 1.2
        return formula if _PLAIN.fullmatch(formula) else f"{number:f}"
    return formula or LeftAlone()


def read_choice(choices: dict[str, str]) -> Callable[[str], str | LeftAlone]:
    """`choices` are spellings, by folded text."""
    words = Vocabulary([(spelling, choice) for choice, spelling in choices.items()])
    return lambda text: words.get_or_none(text) or LeftAlone()


def labels_and_keys(labels: dict[str, str]) -> Vocabulary[str]:
    """Gives keys. A label that is another's key means its own."""
    taken = set(labels.values())
    return Vocabulary(
        [
            *((tidy(one), key) for key, one in labels.items()),
            *((key, key) for key in labels if key not in taken),
        ]
    )


class ListKind(SpreadsheetKind):
    limit = gettext_lazy("A ruleset has at most 5,000 rows in its catalogue, retired ones included.")

    def __init__(self, rows: RowList) -> None:
        super().__init__(rows.ruleset.system, list_slug(rows.key), tidy(rows.listed.label), rows.ruleset)
        self.list = rows

    def list_url(self) -> str:
        return list_url(self.list.ruleset, self.list.id)

    def rows(self) -> QuerySet[CustomRow]:
        return self.list.rows()

    def columns(self) -> list[Column]:
        name = replace(field_column(CustomRow, "name"), synonyms=(str(self.noun), self.list.key))
        own = [self._column(field) for field in self.list.listed.fields.values()]
        # After the list's own, which keep their headers if one is "Description" too.
        own += [row_column(CustomRow, key, key) for key in HELD_COLUMNS]
        return with_own_columns([name], own, [field_column(CustomRow, "retired")])

    def _column(self, field: Field) -> Column:
        rules = self.list.ids.rules
        read: Callable[[str], object] = _read_formula
        hint = _("A number, dice or a formula. By default: {default}.").format(default=field.default)
        if field.kind == "choice":
            read, hint = read_choice(field.choices), ", ".join(field.choices.values())
        elif field.kind == "effect":
            labels = {key: effect.label for key, effect in rules.effects.items()}
            effects = labels_and_keys(labels)
            read, hint = lambda text: effects.get_or_none(text) or "", ", ".join(labels.values())

        def show(row: CustomRow) -> Shown:
            text = tidy(cell_as_typed(rules, field, self.list.cell(row, field.key)))
            return int(text) if re.fullmatch("0|-?[1-9][0-9]{0,12}", text) else unambiguous(text)

        takes = field.kind == "formula"
        return Column(_CELL + field.key, field.label, read, show, (field.key,), hint, takes_formulas=takes)

    def caution(self, row: CustomRow) -> str:
        return retired_caution(row)

    def batch(self, author: Member | None) -> Batch:
        return _ListBatch(self, author)


class _ListBatch(Batch):
    def __init__(self, kind: ListKind, author: Member | None) -> None:
        super().__init__(kind, author)
        self.list, self._keys = kind.list, FreeKeys(CustomRow)
        self._edits: dict[int, editing.Edit] = {}
        """By line. Their rows have only a name, and a key if they are stored."""

    def stage(self, line: int, row: CustomRow | None, values: Values) -> CustomRow:
        """A cell that says what the row has already is no change, so a default goes on being followed."""
        staged = row or CustomRow(ruleset=self.list.ruleset, of=self.list.id, name=values["name"])
        given = {key.removeprefix(_CELL): text for key, text in values.items() if key.startswith(_CELL)}
        changed = {
            key: text
            for key, text in given.items()
            if text != unambiguous(typed_formula(self.list.cell(staged, key)))
        }
        for key in values.keys() & {*HELD_COLUMNS, "retired"}:
            setattr(staged, key, values[key])
        staged.clean_fields(exclude=["key", "folded_name", "ruleset", "of", "cells"])
        self._edits[line] = editing.Edit(CustomRow(pk=staged.pk, name=staged.name), changed)
        editing.fill(self.list, editing.Edit(staged, changed))
        return row or staging.new(staged)

    def keep(self, line: int, row: CustomRow) -> list[str]:
        row.key = row.key or self._keys.take(row)
        return []

    def faults(self) -> Iterator[tuple[int, ValidationError]]:
        lines = list(self._edits)
        for fault in editing.faults(self.list, list(self._edits.values())) if lines else ():
            column = _CELL + fault.field if fault.field else "name"
            yield lines[fault.edit], ValidationError({column: fault.message})

    def finish(self) -> None:
        editing.free_names(self.list, list(self._edits.values()))
