"""CSV as spreadsheets save it, in any country."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice

from django.utils.formats import get_format
from django.utils.translation import gettext as _

from rpgcombat.rules.text_files import decode

from . import grids
from .grids import Cell, Grid, RefusedFileError, Shown, Unreadable

SEPARATORS = ";\t,|"
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t ]*\n', re.IGNORECASE)
_FAILED_FORMULA = re.compile(
    r"#(DIV/0|NAME|NOM|NOMBRE|NULL?|NUM|REF|VALEUR|VALUE)\s?[!?]|#N/[AD]|Err\s?:5\d\d"
)
# Where Windows-1252 has these signs, MS-DOS and the old Macintosh have accented letters.
_GARBLED = re.compile(r"[A-Za-z][‚ƒˆ‡‰‹]|[‚ƒˆ‡‰‹][a-z]|[a-z][ŠŒŽ]|[A-Za-z][ŠŒŽ“”•™][a-z]|[ao]‘(?![aeiou])")


def read(content: bytes, known_headers: Callable[[Sequence[Cell]], int]) -> Grid:
    """The separator is the one that shows the most known headers."""
    text = decode(content).lstrip("\ufeff").rstrip("\x1a")
    if re.search(r"[\x00-\x08]", text):
        raise RefusedFileError(
            _("This file is neither CSV nor XLSX, or it is damaged. Save it again as one of them.")
        )
    _refuse_garbled(text, content)
    if (declared := _DECLARED.match(text)) and declared[1] in SEPARATORS:
        text, separator = text[declared.end() :], declared[1]  # Excel does not count that line
    else:
        separator = max(SEPARATORS, key=lambda one: _best_header(text, one, known_headers))
    rows = dict(islice(_rows(text, separator), grids.MAX_ROWS + grids.HEADER_WITHIN + 1))
    if len(rows) > grids.MAX_ROWS + grids.HEADER_WITHIN:
        raise grids.too_long()
    return Grid(rows, separator=separator)


def _refuse_garbled(text: str, content: bytes) -> None:
    """A few names are too little to tell code pages apart, so none is guessed. Unicode is taken as it is."""
    if (sign := _GARBLED.search(text)) and sign[0].encode("cp1252") in content:
        nearby = re.split(r'[;\t,|\n"]', text[max(sign.start() - 30, 0) : sign.end() + 30])
        message = _(
            "“{text}” has garbled accents, as in a file saved as “CSV (MS-DOS)” or “CSV (Macintosh)”. "
            "Save it as “CSV UTF-8” or as XLSX."
        )
        raise RefusedFileError(message.format(text=grids.brief(next(filter(_GARBLED.search, nearby)))))


def _best_header(text: str, separator: str, known_headers: Callable[[Sequence[Cell]], int]) -> int:
    best = 0
    with suppress(RefusedFileError):
        for _number, cells in islice(_rows(text, separator), grids.HEADER_WITHIN):
            best = max(best, known_headers(cells))
    return best


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[Cell]]]:
    number = 0
    # Strict, or a quotation mark left open would swallow the rows below it.
    records = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, record in enumerate(records, 1):
            if not "".join(record).strip():
                continue
            if "".join(record[grids.MAX_COLUMNS :]).strip():
                raise grids.too_wide(number)
            yield number, [_cell(one) for one in record[: grids.MAX_COLUMNS]]
    except csv.Error:
        message = _("A quotation mark is misplaced or never closed, or a cell is far too long.")
        raise RefusedFileError(message, number + 1) from None


def _cell(text: str) -> Cell:
    if "\ufffd" in text:
        return Unreadable(
            _("Some letters were lost when the file was saved. Save it as “CSV UTF-8” or as XLSX.")
        )
    if _FAILED_FORMULA.fullmatch(text):
        return grids.failed_formula(text)
    return grids.unguarded(text.strip())


def write(rows: Iterable[Sequence[Shown]]) -> str:
    """With semicolons and decimal commas in a language whose spreadsheets expect them."""
    point = str(get_format("DECIMAL_SEPARATOR"))

    def written(cell: Shown) -> str:
        if isinstance(cell, Decimal):
            return f"{cell:f}".replace(".", point)
        return grids.guarded(cell) if isinstance(cell, str) else str(cell)

    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if point == "," else ",")
    writer.writerows([written(cell) for cell in row] for row in rows)
    return text.getvalue()
