"""What a file holds, whatever its format, and what can be wrong with it."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from rpgcombat.community.names import tidy

MAX_ROWS = 10_000
MAX_BYTES = 10 * 1024 * 1024
MAX_COLUMNS = 256
HEADER_WITHIN = 50
"""How many filled rows are searched for the header."""

Shown = str | int | Decimal
"""A cell as it is exported."""


@dataclass(frozen=True)
class Unreadable:
    """A cell that holds no usable value. It is an error only in a column that is read."""

    reason: str
    formula: str = ""
    """What the spreadsheet did not work out, if it is known."""


Cell = str | Unreadable


@dataclass
class Grid:
    rows: dict[int, list[Cell]] = field(default_factory=dict)
    """Those that are not blank, by the number that a spreadsheet gives them."""
    tab: str = ""
    separator: str = ""


@dataclass(frozen=True)
class Remark:
    """An error or a warning, and where it applies."""

    text: str
    row: int | None = None
    column: int | None = None
    header: str = ""

    @property
    def place(self) -> str:
        if self.column is None:
            return _("Row {row}").format(row=self.row) if self.row else ""
        place = _("Row {row}, column {letter}").format(row=self.row, letter=column_letter(self.column))
        return f"{place} ({brief(self.header)})" if self.header else place

    def __str__(self) -> str:
        return f"{self.place}. {self.text}" if self.place else self.text


class RefusedFileError(Exception):
    """No row of the file can be read."""

    def __init__(self, text: str, row: int | None = None, tabs: tuple[str, ...] = ()) -> None:
        super().__init__(text)
        self.remark = Remark(text, row)
        self.tabs = tabs
        """Those among which to choose."""


def too_large() -> RefusedFileError:
    return RefusedFileError(
        _(
            "This file is over 10 MB, as it is or once unpacked. "
            "Remove its pictures and other tabs, or split it."
        )
    )


def too_long() -> RefusedFileError:
    return RefusedFileError(_("This file has more than 10,000 rows. Split it."))


def too_wide(row: int) -> RefusedFileError:
    return RefusedFileError(_("This row has more than {limit} columns.").format(limit=MAX_COLUMNS), row)


def failed_formula(error: str) -> Unreadable:
    return Unreadable(_("This cell holds the error {error}.").format(error=brief(error)))


def column_letter(place: int) -> str:
    """As a spreadsheet names the column: A for 0."""
    from openpyxl.utils import get_column_letter  # slow to import, and every command loads this module

    return get_column_letter(place + 1)


def brief(text: str) -> str:
    """A cell's text, to be quoted in a message."""
    return Truncator(tidy(text[:200])).chars(60)


def guarded(text: str) -> str:
    """With an apostrophe before what would be taken for a formula, or be stripped by `unguarded`."""
    return f"'{text}" if re.match(r"'*[=+\-@]", text) else text


def unguarded(text: str) -> str:
    return text[1:] if re.match(r"'+[=+\-@]", text) else text
