"""Each list of a ruleset's catalogue as a spreadsheet, with the list's fields for columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member
from rpgcombat.community.names import tidy
from rpgcombat.community.numbers import unambiguous
from rpgcombat.rules.custom.definitions import Field

from ..spreadsheets import cells
from ..spreadsheets.catalogue import HELD_COLUMNS, retired_caution, row_column
from ..spreadsheets.columns import Column, LeftAlone, field_column
from ..spreadsheets.grids import Shown
from ..spreadsheets.headers import with_own_columns
from ..spreadsheets.kind import Line, SpreadsheetKind, Values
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

    def _edit(self, row: CustomRow | None, values: Values) -> editing.Edit:
        """A cell that says what the row has already is no change, so a default goes on being followed."""
        row = row or CustomRow(ruleset=self.list.ruleset, of=self.list.id, name=values["name"])
        given = {key.removeprefix(_CELL): text for key, text in values.items() if key.startswith(_CELL)}
        changed = {
            key: text
            for key, text in given.items()
            if text != unambiguous(typed_formula(self.list.cell(row, key)))
        }
        return editing.Edit(row, changed)

    def prepare(self, row: CustomRow | None, values: Values, author: Member | None) -> Callable[[], int]:
        edit = self._edit(row, values)
        given = {key: values[key] for key in (*HELD_COLUMNS, "retired") if key in values}
        edit.row.description = given.get("description", edit.row.description)
        edit.row.clean_fields(exclude=["key", "ruleset", "of", "cells"])

        def write() -> int:
            if row:  # as it is now that it is locked
                row.refresh_from_db(fields=["name", "retired", "cells", *HELD_COLUMNS])
            for key, value in given.items():
                setattr(edit.row, key, value)
            editing.store(self.list, edit)
            return edit.row.pk

        return write

    def check_together(self, lines: Sequence[Line]) -> Iterator[tuple[int, ValidationError]]:
        edits = [self._edit(row, values) for row, values in lines]
        try:
            editing.lock(self.list)
        except ValidationError as error:
            yield 0, error
            return
        editing.free_names(self.list, edits)
        for fault in editing.faults(self.list, edits):
            yield fault.edit, ValidationError({_CELL + fault.field if fault.field else "name": fault.message})
