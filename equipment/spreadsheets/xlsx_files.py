"""XLSX workbooks. They are streamed, so that a small file cannot claim a billion cells."""

import io
import re
import unicodedata
import warnings
import zipfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, Any
from xml.etree.ElementTree import Element

import openpyxl
from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles import Alignment, Font
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.constants import SHEET_MAIN_NS

from . import grids
from .cells import made_a_date
from .grids import Cell, Grid, RefusedFileError, Shown, Unreadable

_ROW, _MERGE, _FORMULA, _VALUE = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "mergeCell", "f", "v"))
_LAST_ROW = 1_048_576
_TEXT = "@"
_MAX_TABS_BYTES = 3 * grids.MAX_BYTES
"""Tabs are wordy: 10,000 Memtis sheets unpack to over 10 MB. The rest of a workbook is not streamed."""


def read(content: bytes) -> list[Grid]:
    """Its visible tabs."""
    try:
        _check_archive(content)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            return list(_visible_tabs(content))
    except RefusedFileError:
        raise
    except Exception as error:  # openpyxl lets every kind through, from zlib's to its own TypeError
        raise RefusedFileError(
            _("This XLSX file is damaged or incomplete. Open it and save it again.")
        ) from error


def _visible_tabs(content: bytes) -> Iterator[Grid]:
    """As `load_workbook` reads them, but its reader also tells where each tab's XML is."""
    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    reader.read()
    paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    for tab in reader.wb.worksheets:
        if tab.sheet_state == "visible":
            with reader.archive.open(paths[tab.title]) as source:
                survey = _survey(source)
            yield _grid(tab, survey)


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile never unpacks more than the size that a member declares.
        members = archive.infolist()
        tabs = sum(one.file_size for one in members if one.filename.startswith("xl/worksheets/"))
        if tabs > _MAX_TABS_BYTES or sum(one.file_size for one in members) - tabs > grids.MAX_BYTES:
            raise grids.too_large()
        names = set(archive.namelist())
    if {"mimetype", "content.xml"} <= names:
        raise RefusedFileError(_("This is an OpenDocument file (.ods). Save it as XLSX or CSV."))
    if not any(name.startswith("xl/") and name.endswith("workbook.xml") for name in names):
        raise RefusedFileError(_("This archive is not an XLSX workbook. Save the table as XLSX or CSV."))


@dataclass
class _Survey:
    """What openpyxl does not tell when it streams."""

    height: int = 0
    width: int = 0
    merges: list[str] = field(default_factory=list)
    uncomputed: set[tuple[int, int]] = field(default_factory=set)
    formulas: dict[tuple[int, int], str] = field(default_factory=dict)


def _survey(source: IO[bytes]) -> _Survey:
    survey, number, filled = _Survey(), 0, 0
    for _event, element in iterparse(source):
        if element.tag == _MERGE:
            survey.merges.append(element.attrib["ref"])
        elif element.tag == _ROW:
            number = int(element.get("r", number + 1))
            filled += _survey_row(survey, element, number)
            element.clear()
            if filled > grids.MAX_ROWS + grids.HEADER_WITHIN or number > _LAST_ROW:
                raise grids.too_long()
    return survey


def _survey_row(survey: _Survey, row: Element, number: int) -> bool:
    column, filled = 0, False
    for cell in row:
        column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
        if formula := cell.findtext(_FORMULA):
            survey.formulas[number, column] = formula
        if cell.find(_FORMULA) is not None and not cell.findtext(_VALUE):
            if cell.get("t") == "str":  # it gave the empty text
                continue
            survey.uncomputed.add((number, column))
        elif not any(cell.itertext()):
            continue
        if column > grids.MAX_COLUMNS:
            raise grids.too_wide(number)
        survey.height, survey.width, filled = max(survey.height, number), max(survey.width, column), True
    return filled


def _grid(tab: Worksheet, survey: _Survey) -> Grid:
    grid = Grid(tab=tab.title)
    if not survey.height:
        return grid
    uncomputed = Unreadable(
        _("This formula was saved without its result. Open the file in a spreadsheet and save it again.")
    )
    for number, row in enumerate(tab.iter_rows(max_row=survey.height, max_col=survey.width), 1):
        cells = [
            uncomputed if (number, column) in survey.uncomputed else _cell(cell)
            for column, cell in enumerate(row, 1)
        ]
        for place, cell in enumerate(cells):
            if isinstance(cell, Unreadable):
                cells[place] = replace(cell, formula=survey.formulas.get((number, place + 1), ""))
        if any(cells):
            grid.rows[number] = cells
    _fill_down(grid, survey.merges)
    return grid


def _cell(cell: openpyxl.cell.Cell | openpyxl.cell.MergedCell) -> Cell:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return grids.failed_formula(str(value))
    if isinstance(value, date | time | timedelta):
        return Unreadable(made_a_date())
    if isinstance(value, int | float) and not isinstance(value, bool):
        percent = "%" in cell.number_format
        number = Decimal(f"{value:.15g}") * (100 if percent else 1)  # the digits that Excel shows
        return f"{number.normalize():f}" + "%" * percent
    return grids.unguarded(unicodedata.normalize("NFC", str(value)).replace("_x000D_", "").strip())


def _fill_down(grid: Grid, merges: list[str]) -> None:
    """A cell merged over several rows counts for each. One merged across columns counts for the first."""
    numbers = list(grid.rows)
    for merge in merges:
        left, top, _right, bottom = range_boundaries(merge)
        if not (left and top and bottom) or not any(grid.rows.get(top, [])[left - 1 : left]):
            continue
        for place in range(bisect_right(numbers, top), bisect_right(numbers, bottom)):
            cells = grid.rows[numbers[place]]
            if cells[left - 1]:
                break
            cells[left - 1] = grid.rows[top][left - 1]


def write(rows: Sequence[Sequence[Shown]], title: str) -> bytes:
    book = openpyxl.Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = re.sub(r"[\\/*?:\[\]]", " ", title)[:31].strip(" '") or "-", "B2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if value != "":
                _put(tab.cell(number, column), value)
    for column, values in enumerate(zip(*rows, strict=True), 1):
        tab.cell(1, column).font = Font(bold=True)
        dimension = tab.column_dimensions[get_column_letter(column)]
        dimension.width = min(max(len(str(value)) for value in values) + 3, 50)
        dimension.number_format = _TEXT  # so that a gauge typed as 3/4 does not become a date
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _put(cell: Any, value: Shown) -> None:
    if not isinstance(value, str):
        cell.value = value
        return
    cell.value = grids.guarded(value) if value.startswith("'") else value
    cell.data_type, cell.number_format = "s", _TEXT
    if "\n" in value:
        cell.alignment = Alignment(wrap_text=True)
